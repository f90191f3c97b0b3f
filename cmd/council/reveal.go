package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"council/internal/agent"
	"council/internal/chamber"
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
			Newcomer  int    `json:"newcomer,omitempty"` // it is the nth to take over the pseudonym
		}
		seats, rows := []seat{}, [][]string{{"PSEUDONYM", "KIND", "MODEL", "SESSION"}}
		l.Seats = append(l.Seats, slices.DeleteFunc(l.Authors, func(a agent.Spec) bool { return !slices.Contains(r.Seats(), a.Name) })...)
		slices.SortFunc(l.Seats, func(a, b agent.Spec) int { return strings.Compare(a.Name, b.Name) })
		for _, spec := range l.Seats {
			name, key := spec.Name, inert.Slug(spec.Name)
			for n := 0; ; n++ {
				var state agent.State
				if err := r.State(key, &state); err != nil {
					return failed(err)
				}
				s := seat{name, spec.Kind.Name, cmp.Or(state.Model, spec.Model), state.Session, n}
				label := name
				if n > 0 {
					label += fmt.Sprintf(" (newcomer %d)", n)
				}
				seats, rows = append(seats, s), append(rows, []string{label, s.Kind, cmp.Or(s.Model, "unknown"), s.Session})
				var specKey string
				if key, specKey = chamber.Newcomer(name, n+1); r.States[specKey] == "" {
					break
				}
				spec = agent.Spec{}
				if err := r.State(specKey, &spec); err != nil {
					return failed(err)
				}
			}
		}
		if *asJSON {
			return printJSON(seats)
		}
		stdout().Columns(rows)
		return nil
	})
}
