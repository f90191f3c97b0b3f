package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"council/internal/chamber"
	"council/internal/hint"
	"council/internal/launch"
	"council/internal/runs"
	"council/internal/textfile"
)

func refineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "refine RUN TEXT", Short: "Add to a run's criteria while it is under way",
		Long:    "Pass your words, verbatim, to every researcher as criteria from the next round on. TEXT may be - for standard input.",
		Example: `  council refine last "It must run on one small VM"`, Args: cobra.MinimumNArgs(2),
	}
	replace := cmd.Flags().Bool("replace", false, "make these the only criteria")
	return onRead(cmd, func(r *runs.Run, words []string) (err error) {
		text := strings.Join(words, " ")
		if text == "-" {
			text, err = textfile.Read(text, stdin(cmd.Context()), launch.MaxTask)
		}
		switch {
		case err != nil:
			return err
		case strings.TrimSpace(text) == "":
			return errors.New("the text is empty")
		case r.Outcome != nil && r.Outcome.Extend == "":
			return hint.With(errors.New("the run has finished"), "start a linked one: council followup "+r.Run.Run+" TEXT")
		}
		if err := chamber.Refine(r.Dir, text, *replace); err != nil {
			return failed(err)
		}
		stdout().Printf("Your words go to the researchers from the next round on. If there is none, the report says so.")
		if r.Outcome != nil {
			stdout().Printf("Start it with: council resume %s --rounds 1", r.Run.Run)
		}
		return nil
	})
}
