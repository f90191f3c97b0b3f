package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"council/ballot"
	"council/internal/agent"
	"council/internal/inert"
	"council/internal/textfile"
)

func ballotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "ballot FILE", Short: "Read one saved ballot",
		Long:    "Read a ballot as the engine would, and say how it counts. In a run, the writer of one with doubts is asked what it meant.\nExit 1 if it is no vote. FILE may be - for standard input.",
		Example: "  council ballot reply.md --json", Args: cobra.ExactArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print the reading as JSON")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		text, err := textfile.Read(args[0], stdin(cmd.Context()), agent.MaxReply)
		if err != nil {
			return err
		}
		b, err := ballot.Parse(text)
		if err != nil {
			return failed(fmt.Errorf("%s is no vote: %w", args[0], err))
		}
		vote, reasons := b.Normalise()
		doubts := append([]string{}, b.Doubts...)
		if *asJSON {
			return printJSON(struct {
				ballot.Ballot
				Vote    ballot.Vote `json:"vote"`
				Reasons []string    `json:"reasons,omitempty"`
				Doubts  []string    `json:"doubts"`
			}{b, vote, reasons, doubts})
		}
		out := stdout()
		if out.Printf("%s", vote); vote != b.Stated {
			out.Printf("Written as %s, but it %s.", b.Stated, strings.Join(reasons, ", and "))
		}
		for _, c := range b.Concerns {
			out.Printf("%s concern: %s", either(c.Blocking, "blocking", "minor"), inert.Line(c.Text))
		}
		for _, p := range b.Picks {
			out.Printf("%s: %s", p.Row, inert.Line(p.Words))
		}
		for _, d := range doubts {
			out.Printf("doubt: %s", inert.Line(d))
		}
		return nil
	}
	return cmd
}
