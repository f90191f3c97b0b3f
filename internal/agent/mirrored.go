package agent

import (
	"context"
	"fmt"

	"council/herdr"
	"council/internal/inert"
)

// A mirrored seat is a subprocess whose pane shows what it is asked and answers.
type mirrored struct {
	*subprocess
}

func (s *mirrored) wants(ctx context.Context) (*herdr.Launch, error) {
	if _, ours, err := s.workspace.find(ctx, s.state); ours || err != nil {
		return nil, err
	}
	// The pane prints what is typed into it, and nothing in it can run.
	command := []string{"/bin/sh", "-c", `stty -echo -icanon -isig; exec cat`}
	return &herdr.Launch{Label: paneLabel(s.spec), Dir: s.spec.Dir, Command: command}, nil
}

func (s *mirrored) moveIn(p herdr.Pane) error {
	s.state.Pane, s.state.Terminal = p.ID, p.TerminalID
	return s.workspace.Save(s.spec.Key, s.state)
}

func (s *mirrored) print(ctx context.Context, text string) {
	if _, ours, _ := s.workspace.find(ctx, s.state); ours {
		_ = s.workspace.Herdr.Type(ctx, s.state.Pane, inert.Text(text)+"\n") // the turn does not depend on its display
	}
}

func (s *mirrored) Send(ctx context.Context, r Request) error {
	err := s.subprocess.Send(ctx, r)
	s.print(ctx, fmt.Sprintf("\n── asked (%d bytes) ──", len(r.Prompt)))
	return err
}

func (s *mirrored) Collect(ctx context.Context, r Request) (Reply, error) {
	reply, err := s.subprocess.Collect(ctx, r)
	if err != nil {
		s.print(ctx, err.Error())
	} else {
		s.print(ctx, reply.Text)
	}
	return reply, err
}

func (s *mirrored) Retire(ctx context.Context, why string) {
	if why != "" { // otherwise only its session ends, and the next one uses the pane
		s.workspace.relabel(ctx, s.spec, s.state, why)
		s.state.Pane = ""
	}
	s.subprocess.Retire(ctx, why)
}
