package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"council/internal/hint"
	"council/internal/record"
	"council/internal/runs"
)

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show RUN", Short: "Show a run's report, or one of its turns",
		Example: "  council show last\n  council show last --turns\n  council show last --turn vote/cache-goblin",
	}
	asJSON := cmd.Flags().Bool("json", false, "print one result object")
	list := cmd.Flags().Bool("turns", false, "list the turns")
	turn := cmd.Flags().String("turn", "", "show one prompt and reply, by the turn's `number`, id or file, or a part of one")
	cmd.MarkFlagsMutuallyExclusive("json", "turns", "turn")
	return onRead(cmd, func(r *runs.Run, _ []string) error {
		switch out := stdout(); {
		case *asJSON:
			return printJSON(r.Result())
		case *list:
			var rows [][]string
			for i, t := range r.Ordered() {
				rows = append(rows, []string{strconv.Itoa(i + 1), t.ID, t.Words()})
			}
			out.Columns(rows)
		case *turn != "":
			t, err := findTurn(r.Ordered(), *turn)
			if err != nil {
				return hint.With(err, "council show "+r.Run.Run+" --turns lists them")
			}
			out.Paged(func() { out.Turn(r, t) })
		default:
			out.Paged(func() { out.Report(r) })
		}
		return nil
	})
}

func findTurn(turns []*record.Turn, name string) (*record.Turn, error) {
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(turns) {
		return turns[n-1], nil
	}
	part := strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(name, "reply.md"), "prompt.md"), " ", "-"))
	if i := slices.IndexFunc(turns, func(t *record.Turn) bool { return t.ID == name || t.Prompt == part+"prompt.md" }); i >= 0 {
		return turns[i], nil
	}
	turns = slices.DeleteFunc(turns, func(t *record.Turn) bool { return !strings.Contains(t.ID, part) && !strings.Contains(t.Prompt, part) })
	if len(turns) != 1 {
		return nil, fmt.Errorf("%q fits %d turns, not one", name, len(turns))
	}
	return turns[0], nil
}
