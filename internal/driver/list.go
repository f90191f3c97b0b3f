package driver

import (
	"context"
	"fmt"
	"slices"

	"council/herdr"
	"council/internal/prose"
	"council/internal/runs"
)

// List returns the runs that have all of words, the latest first; with here, only those of the caller's project.
func (d Driver) List(ctx context.Context, here bool, words []string) []runs.Summary {
	all := runs.List()
	if here {
		project := runs.Project(d.Dir)
		all = slices.DeleteFunc(all, func(s runs.Summary) bool { return !s.From(project) })
	}
	runs.Describe(all)
	all = slices.DeleteFunc(all, func(s runs.Summary) bool { return !s.Matches(words) })
	addWorkspaces(ctx, all)
	return all
}

func addWorkspaces(ctx context.Context, all []runs.Summary) {
	client, _ := herdr.FromEnv() // nil outside Herdr
	runs.Survey(ctx, client, all)
}

// Idle says how many agents the finished runs among all have left running, or is empty if none.
func Idle(all []runs.Summary) string {
	agents, workspaces := 0, 0
	for _, s := range all {
		if s.Status.Over() && s.Agents > 0 {
			agents, workspaces = agents+s.Agents, workspaces+1
		}
	}
	if agents == 0 {
		return ""
	}
	return fmt.Sprintf("%s left %s running, which can hold some 300 MB apiece. To end them:\n  council close --all",
		prose.Plural(workspaces, "finished run"), prose.Plural(agents, "idle agent"))
}

func (d Driver) mentionIdle(ctx context.Context) {
	all := runs.List()
	addWorkspaces(ctx, all)
	if idle := Idle(all); idle != "" {
		d.terminal().Warn(idle)
	}
}
