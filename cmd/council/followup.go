package main

import (
	"github.com/spf13/cobra"

	"council/internal/launch"
	"council/internal/runs"
)

func followupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "followup RUN TEXT", Short: "Start a linked run from an earlier one's answer",
		Long:    "Start a new run from an earlier one's brief, artifacts, answer and dissents.\nIt has the same seats and settings, unless flags say otherwise.",
		Example: `  council followup last "we also have 2 TB of cold data"`, Args: cobra.MinimumNArgs(1),
	}
	s := newStarter(cmd)
	return onRead(cmd, func(earlier *runs.Run, words []string) error {
		l, err := earlier.Launch()
		if err != nil {
			return err
		}
		if err := s.load(); err != nil {
			return err
		}
		settings := earlier.Settings
		if earlier.Outcome != nil {
			settings.Criteria = earlier.Outcome.Criteria
		}
		s.options.Inherit(settings, l.Agents, len(l.Seats))
		for _, seat := range l.Seats {
			if _, known := s.options.Kinds[seat.Kind.Name]; !known { // it came from another config, or the demo
				s.options.Kinds[seat.Kind.Name] = seat.Kind
			}
		}
		task, err := s.readTask(cmd.Context(), words)
		if err != nil {
			return err
		}
		if err := s.findHerdr(cmd.Context()); err != nil {
			return err
		}
		r := launch.Request{Task: task, Follows: earlier}
		if earlier.Scripted && !s.options.Given("agents") {
			return s.startScripted(cmd.Context(), r)
		}
		return s.start(cmd.Context(), r)
	})
}
