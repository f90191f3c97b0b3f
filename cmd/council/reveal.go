package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"council/internal/agent"
	"council/internal/inert"
	"council/internal/runs"
)

func revealCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "reveal RUN", Short: "Show which agent had which pseudonym", Example: "  council reveal last"}
	asJSON := cmd.Flags().Bool("json", false, "print a JSON array")
	return onRead(cmd, func(r *runs.Run, _ []string) error {
		l, err := r.Launch()
		if err != nil {
			return failed(err)
		}
		type seat struct {
			Pseudonym string `json:"pseudonym"`
			Kind      string `json:"kind"`
			Model     string `json:"model,omitempty"`
			Session   string `json:"session,omitempty"`
		}
		seats, rows := []seat{}, [][]string{{"PSEUDONYM", "KIND", "MODEL", "SESSION"}}
		l.Seats = append(l.Seats, slices.DeleteFunc(l.Authors, func(a agent.Spec) bool { return !slices.Contains(r.Seats(), a.Name) })...)
		slices.SortFunc(l.Seats, func(a, b agent.Spec) int { return strings.Compare(a.Name, b.Name) })
		for _, spec := range l.Seats {
			var state agent.State
			if err := r.State(inert.Slug(spec.Name), &state); err != nil {
				return failed(err)
			}
			s := seat{spec.Name, spec.Kind.Name, cmp.Or(state.Model, spec.Model), state.Session}
			seats, rows = append(seats, s), append(rows, []string{s.Pseudonym, s.Kind, cmp.Or(s.Model, "unknown"), s.Session})
		}
		if *asJSON {
			return printJSON(seats)
		}
		stdout().Columns(rows)
		return nil
	})
}
