package agent

import (
	"context"
	"fmt"
	"os"
	"unicode/utf8"

	"council/herdr"
	"council/internal/inert"
)

// A mirrored seat is a subprocess whose pane shows what it is asked and answers.
type mirrored struct {
	*subprocess
}

func (s *mirrored) name() string { return s.spec.Name }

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
	s.show(ctx, s.state, text+"\n")
}

func (s *mirrored) show(ctx context.Context, state State, text string) {
	if _, ours, _ := s.workspace.find(ctx, state); ours {
		_ = s.workspace.Herdr.Type(ctx, state.Pane, inert.Text(text)) // the turn does not depend on its display
	}
}

// follow shows a reply as it grows, until stop is called. That returns how many bytes were shown.
func (s *mirrored) follow(ctx context.Context, r Request) (stop func() int) {
	state, ended, total := s.state, make(chan struct{}), make(chan int)
	go func() {
		for shown := 0; ; {
			select {
			case <-ended:
				total <- shown
				return
			case <-nextTick(2 * tick):
			}
			// A read may end inside a character, which the next one has whole.
			if text, _ := os.ReadFile(s.spool(r, ".out")); len(text) > shown && utf8.Valid(text[shown:]) {
				s.show(ctx, state, string(text[shown:]))
				shown = len(text)
			}
		}
	}()
	return func() int { close(ended); return <-total }
}

func (s *mirrored) Send(ctx context.Context, r Request) error {
	err := s.subprocess.Send(ctx, r)
	s.print(ctx, fmt.Sprintf("\n── asked (%d bytes) ──", len(r.Prompt)))
	return err
}

func (s *mirrored) Collect(ctx context.Context, r Request) (Reply, error) {
	stop := func() int { return 0 }
	if s.spec.Transport == API { // a command's output is a reply only once it has been cleaned
		stop = s.follow(ctx, r)
	}
	reply, err := s.subprocess.Collect(ctx, r)
	if shown := stop(); err != nil {
		s.print(ctx, pick(shown > 0, "\n", "")+err.Error())
	} else {
		s.print(ctx, reply.Text[min(shown, len(reply.Text)):])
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
