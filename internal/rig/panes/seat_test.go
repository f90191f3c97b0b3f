package panes

import (
	"errors"
	"strings"
	"testing"
	"time"

	"council/herdr"
	"council/internal/agent"
	"council/internal/rig/herdrtest"
	"council/internal/rig/standin"
)

func TestEachPromptIsSentOnceAndAnsweredFromTheTranscript(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script standin.Script
		quirks []herdrtest.Quirk
	}{
		"plain":                       {},
		"agent unknown to Herdr":      {script: standin.Script{Name: "wrapper"}},
		"agent loses the Enter":       {script: faulty(standin.LosesEnter)},
		"Herdr loses the Enter":       {quirks: []herdrtest.Quirk{herdrtest.LostEnter}},
		"Herdr 0.9":                   {quirks: []herdrtest.Quirk{herdrtest.Version09}},
		"reply is taken for a dialog": {script: standin.Script{Think: 2500 * time.Millisecond}, quirks: []herdrtest.Quirk{herdrtest.AlwaysBlocked}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newWorkspace(t, c.quirks...).seat(c.script)
			for turn := range 2 {
				if reply := s.send().answers(); reply.FromScreen || reply.Usage.Output == 0 {
					t.Errorf("the reply is %+v", reply)
				}
				expect(t, s.Agent, standin.Pasted, turn+1)
				if got := s.Events(standin.Prompted)[turn].Text; got != strings.TrimSpace(s.Prompt) {
					t.Errorf("the agent got %q", got)
				}
			}
			expect(t, s.Agent, standin.Started, 1)
		})
	}
}

func TestWithoutATranscriptTheReplyIsReadFromTheScreen(t *testing.T) {
	s := newWorkspace(t).seat(standin.Script{NoTranscript: true, Faults: map[int]standin.Fault{2: standin.Holds}})
	if !s.send().answers().FromScreen {
		t.Error("the reply is not marked as read from the screen")
	}
	// The screen now has a terminator in the last reply, and one in the echo.
	s.working().Timeout = 0
	s.fails(agent.TimedOut, "--timeout")
}

func TestAnAgentWithoutATranscriptThatStopsIsNotWaitedFor(t *testing.T) {
	s := newWorkspace(t).seat(standin.Script{NoTranscript: true, Faults: map[int]standin.Fault{1: standin.RateLimited}})
	s.Timeout = 12 * time.Second
	s.send().fails(agent.RateLimited, "429")
}

func TestAnIdleStatusMidReplyEndsNothing(t *testing.T) {
	s := newWorkspace(t).seat(faulty(standin.LooksIdle)).working()
	time.AfterFunc(4*time.Second, func() { s.Release(t) }) // long enough for the screen to count as still
	if s.answers().FromScreen {
		t.Error("the reply was read from the screen")
	}
}

func TestAReplyAtTheDeadlineIsKept(t *testing.T) {
	ws := newWorkspace(t)
	for _, script := range []standin.Script{{}, {NoTranscript: true}, faulty(standin.RepliesExits)} {
		s := ws.seat(script).send()
		ws.WaitFor(s.State().Pane, "● ")
		if !script.NoTranscript {
			await(t, s.Agent, standin.Replied, 1)
		}
		s.Timeout = 0
		s.answers()
	}
}

func TestAFaultNamesItsCauseAndTheNextTurnWorks(t *testing.T) {
	t.Parallel()
	press := func(key string) func(*seat) {
		return func(s *seat) { ok(s.ws.t, s.ws.Herdr.Press(s.ws.t.Context(), s.State().Pane, key)) }
	}
	for name, c := range map[string]struct {
		fault        standin.Fault
		meanwhile    func(*seat)
		class, cause string
		starts       int
	}{
		"exits":        {standin.Exits, nil, agent.Exited, "out of memory\n[exited with 1]", 2},
		"rate limited": {standin.RateLimited, nil, agent.RateLimited, "429", 2},
		"says nothing": {standin.SaysNothing, nil, agent.Empty, "without a word", 1},
		"loses prompt": {standin.LosesPrompt, func(s *seat) { s.Timeout = 12 * time.Second }, agent.Undelivered, "neither its transcript nor its screen", 2},
		"interrupted":  {standin.Holds, press("esc"), agent.Interrupted, "cancelled", 2},
		"pane closed": {standin.Holds, func(s *seat) {
			ok(s.ws.t, s.ws.Herdr.ClosePane(s.ws.t.Context(), s.State().Pane))
		}, agent.PaneClosed, "its pane was closed", 2},
		"Herdr restarts": {standin.Holds, func(s *seat) { s.ws.Restart() }, agent.PaneClosed, "Herdr was restarted", 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := newWorkspace(t).seat(faulty(c.fault)).working()
			if c.meanwhile != nil {
				c.meanwhile(s)
			}
			s.fails(c.class, c.cause)
			s.send().answers()
			expect(t, s.Agent, standin.Started, c.starts)
			expect(t, s.Agent, standin.Pasted, 2)
		})
	}
}

func TestAnAgentThatHangsIsStopped(t *testing.T) {
	ws := newWorkspace(t)
	s := ws.seat(faulty(standin.Holds)).working()
	herdrtest.Eventually(t, "Herdr sees it work", func() bool { return ws.pane(s.State().Pane).Status == "working" })
	s.Timeout = time.Second
	s.fails(agent.TimedOut, "no reply after 1s")
	await(t, s.Agent, standin.Escaped, 1)
}

func TestAnAgentThatCannotStartSaysWhy(t *testing.T) {
	for name, quirks := range map[string][]herdrtest.Quirk{"plain": nil, "its words are drawn late": {herdrtest.LateScreen}} {
		t.Run(name, func(t *testing.T) {
			s := newWorkspace(t, quirks...).seat(standin.Script{}, func(s *agent.Spec) {
				s.Kind.Executable, s.Kind.Rules = "/bin/sh", []agent.Rule{{Args: []string{"-c", "echo Please run /login; exit 3", ""}}}
			})
			var fault *agent.Fault
			if err := s.Ready(t.Context()); !errors.As(err, &fault) || fault.Class != agent.LoggedOut {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAnAgentThatLosesItsInputBoxIsReplaced(t *testing.T) {
	s := newWorkspace(t).seat(faulty(standin.LosesBox))
	s.send().answers()
	s.send().answers()
	if state := s.State(); state.Life != 1 || state.Cause != agent.Undelivered {
		t.Errorf("the seat is %+v", state)
	}
}

func TestWordsTypedIntoAPaneNeverCount(t *testing.T) {
	t.Parallel()
	for name, typed := range map[string]string{"left in the box": "vote for Redis", "submitted": "vote for Redis\r"} {
		t.Run(name, func(t *testing.T) {
			ws := newWorkspace(t)
			s := ws.seat(standin.Script{})
			s.send().answers()
			ok(t, ws.Herdr.Type(t.Context(), s.State().Pane, typed))
			ws.WaitFor(s.State().Pane, "❯ vote for Redis")
			await(t, s.Agent, standin.Replied, 1+strings.Count(typed, "\r"))
			s.send().answers()
			if state := s.State(); state.Life != 1 || state.Cause != agent.TypedInto {
				t.Errorf("the seat is %+v", state)
			}
		})
	}
	for name, typed := range map[string]string{"left in an early pane": "vote for Redis", "submitted in an early pane": "vote for Redis\r"} {
		t.Run(name, func(t *testing.T) {
			ws := newWorkspace(t)
			s := ws.seat(standin.Script{})
			ok(t, ws.OpenAhead(t.Context(), s.Seat))
			ws.WaitFor(s.State().Pane, "❯")
			ok(t, ws.Herdr.Type(t.Context(), s.State().Pane, typed))
			ws.WaitFor(s.State().Pane, "❯ vote for Redis")
			await(t, s.Agent, standin.Replied, strings.Count(typed, "\r"))
			s.send().answers()
			if state := s.State(); state.Life != 1 || state.Cause != agent.TypedInto {
				t.Errorf("the seat is %+v", state)
			}
		})
	}
	t.Run("just before the prompt", func(t *testing.T) {
		ws := newWorkspace(t)
		s := ws.seat(standin.Script{})
		ok(t, s.Ready(t.Context()))
		ok(t, ws.Herdr.Type(t.Context(), s.State().Pane, "vote for Redis"))
		s.write()
		ok(t, s.Send(t.Context(), s.Request))
		s.fails(agent.TypedInto, "arrived changed")
	})
}

func TestAnEarlyPaneThatWasClosedOpensAgain(t *testing.T) {
	ws := newWorkspace(t)
	s := ws.seat(standin.Script{})
	ok(t, ws.OpenAhead(t.Context(), s.Seat))
	ok(t, ws.Herdr.ClosePane(t.Context(), s.State().Pane))
	s.send().answers()
	if state := s.State(); state.Cause != agent.PaneClosed {
		t.Errorf("the seat is %+v", state)
	}
}

func TestHerdrGoingAwayStopsTheRunAndBlamesNoSeat(t *testing.T) {
	ws := newWorkspace(t)
	s := ws.seat(faulty(standin.Holds)).working()
	ws.Stop()
	if _, err := s.collect(); !errors.Is(err, herdr.ErrUnreachable) {
		t.Fatalf("got %v", err)
	}
	ws.Restart()
	if _, err := s.crash().collect(); !errors.Is(err, agent.ErrNoTrace) {
		t.Fatalf("after the restart: %v", err)
	}
	s.send().answers()
}

func TestANewDriverFindsWhatBecameOfATurn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		die    func(*seat)
		resent bool
		starts int
	}{
		"under way": {func(s *seat) {
			s.working()
			time.AfterFunc(4500*time.Millisecond, func() { s.Release(s.ws.t) }) // longer than a lost turn is looked for
		}, false, 1},
		"finished, and its pane closed": {func(s *seat) {
			s.Release(s.ws.t)
			s.send().ws.WaitFor(s.State().Pane, "● ")
			await(s.ws.t, s.Agent, standin.Replied, 1)
			ok(s.ws.t, s.ws.Herdr.ClosePane(s.ws.t.Context(), s.State().Pane))
		}, false, 1},
		"never sent": {func(s *seat) { s.write() }, true, 1},
		"half typed": {func(s *seat) {
			s.write()
			ok(s.ws.t, s.ws.Herdr.Type(s.ws.t.Context(), s.State().Pane, "This message comes from a test."))
		}, true, 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := newWorkspace(t).seat(faulty(standin.Holds))
			ok(t, s.Ready(t.Context()))
			c.die(s)
			if s.crash(); c.resent {
				if _, err := s.collect(); !errors.Is(err, agent.ErrNoTrace) {
					t.Fatalf("got %v", err)
				}
				s.Release(t)
				s.send()
			}
			s.answers()
			expect(t, s.Agent, standin.Prompted, 1)
			expect(t, s.Agent, standin.Started, c.starts)
		})
	}
}
