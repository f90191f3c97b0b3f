package panes

import (
	"errors"
	"strings"
	"testing"

	"council/internal/agent"
	"council/internal/rig/herdrtest"
	"council/internal/rig/standin"
)

func wantDialog(t *testing.T, err error, words string) {
	t.Helper()
	var dialog *agent.Dialog
	if !errors.As(err, &dialog) || !strings.Contains(dialog.Screen, words) {
		t.Fatalf("got %v, want a dialog with %q", err, words)
	}
}

func TestTrustIsGivenForADirectoryThatTheRunMade(t *testing.T) {
	s := newWorkspace(t).seat(standin.Script{Dialog: standin.Trust})
	s.send().answers()
	expect(t, s.Agent, standin.InDialog, 2)
}

func TestTrustIsGivenAgainIfItsKeysWereDiscarded(t *testing.T) {
	s := newWorkspace(t).seat(standin.Script{Dialog: standin.Trust, Deaf: 2})
	s.send().answers()
	expect(t, s.Agent, standin.InDialog, 2)
}

func TestTrustIsGivenIfItIsAskedAfterThePaste(t *testing.T) {
	s := newWorkspace(t).seat(faulty(standin.AsksTrust))
	s.send().answers()
	expect(t, s.Agent, standin.InDialog, 2)
}

func TestEveryOtherDialogIsTheUsers(t *testing.T) {
	t.Parallel()
	const bare = "Yes, I trust this folder" // with nothing that marks it as a question
	for name, c := range map[string]struct {
		dialog string
		change func(*agent.Spec)
		quirks []herdrtest.Quirk
	}{
		"trust in the user's directory": {standin.Trust, func(s *agent.Spec) { s.OwnDir = false }, nil},
		"trust that looks idle":         {standin.Trust, func(s *agent.Spec) { s.OwnDir = false }, []herdrtest.Quirk{herdrtest.AlwaysIdle}},
		"trust in an unknown interface": {bare, func(s *agent.Spec) { s.OwnDir, s.Kind.Ready = false, "" }, nil},
		"billing":                       {standin.Billing, func(*agent.Spec) {}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := newWorkspace(t, c.quirks...).seat(standin.Script{Dialog: c.dialog}, c.change)
			first, _, _ := strings.Cut(c.dialog, "\n")
			wantDialog(t, s.Ready(t.Context()), first)
			ok(t, s.crash().Dismiss(t.Context(), nil))
			wantDialog(t, s.Ready(t.Context()), first)
			expect(t, s.Agent, standin.InDialog, 0)

			ok(t, s.Dismiss(t.Context(), []string{"down", "enter"}))
			s.send().answers()
			expect(t, s.Agent, standin.InDialog, 2)
		})
	}
}

func TestADialogMidTurnWaitsForTheUser(t *testing.T) {
	s := newWorkspace(t).seat(faulty(standin.Asks)).send()
	_, err := s.collect()
	wantDialog(t, err, "Billing has changed")
	expect(t, s.Agent, standin.InDialog, 0)

	ok(t, s.Dismiss(t.Context(), []string{"down", "enter"}))
	s.answers()
	if err := s.Dismiss(t.Context(), []string{"y"}); err == nil {
		t.Error("a key was pressed after the dialog had gone")
	}
	expect(t, s.Agent, standin.Prompted, 1)
}
