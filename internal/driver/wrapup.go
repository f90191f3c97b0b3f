package driver

import (
	"context"

	"council/internal/agent"
	"council/internal/pattern"
	"council/internal/record"
)

// WrapUp says what the run leaves behind; call it after showing s. After a report it asks one last
// question, which is not journaled, so that the head hash that was shown stays true.
func (d Driver) WrapUp(ctx context.Context, s State) {
	if !s.driven {
		return
	}
	r, out := s.Run, d.terminal()
	if !s.Result.Status.Over() {
		out.Printf("To give it up, and remove its workspace and temporary directory:\n  council close %s", r.Run.Run)
		return
	}
	var workspace agent.WorkspaceState
	err := r.State(agent.WorkspaceKey, &workspace)
	open := workspace.ID != ""
	q := record.Question{ID: "wrap-up", Text: "The report is written."}
	q.Choices = []record.Choice{{Name: "keep", Means: "leave everything as it is"}}
	if open {
		q.Choices = append(q.Choices, record.Choice{Name: "close", Means: "close this run's workspace"})
	}
	q.Choices = append(q.Choices, record.Choice{Name: "publish", Means: "export one HTML page that is safe to send"},
		record.Choice{Name: "read", Means: "read the whole report, with the plans and the votes"})
	var a record.Answer
	// What follows a review is another command, or the push that waits for it.
	p, _ := pattern.Find(r.Settings.Pattern) // it has just run
	if !p.Reviews && !p.Linked && d.present() && !d.Yes && (open || !r.Scripted) {
		a, _ = out.Checkpoint(ctx, q) // leaving the question keeps everything
	}
	for a.Choice == "read" {
		out.Paged(func() { out.Report(r) })
		a, _ = out.Checkpoint(ctx, q)
	}
	var said string
	switch a.Choice {
	case "close":
		open = false
		said, err = closeRun(ctx, r, false)
	case "publish":
		said, err = d.Export(r, HTML, "")
	}
	if said != "" {
		out.Printf("%s", said)
	}
	if err != nil {
		out.Warn(err.Error())
	}
	if open {
		out.Printf("The workspace and its temporary directory stay until:\n  council close %s", r.Run.Run)
		d.mentionIdle(ctx)
	}
}
