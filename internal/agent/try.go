package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"council/herdr"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/journal"
	"council/transcript"
)

var remedies = map[string]string{
	LoggedOut:   "start it yourself, and log in",
	OutOfQuota:  "wait for its quota, or raise it",
	RateLimited: "try again in a while",
	Usage:       "it refuses one of its flags; council run --dry-run shows them",
}

// Try spends one tiny turn in an empty directory. With Herdr, a CLI takes it in a pane, as in a run.
// Without, its transcript is then held to what a pane would ask of it.
func (s Spec) Try(ctx context.Context, client *herdr.Client, timeout time.Duration) error {
	dir, err := os.MkdirTemp("", "council-try-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	scratch, err := filepath.EvalSymlinks(dir) // the CLIs and Herdr report real paths
	if err != nil {
		return err
	}
	s.Transport, s.Name, s.Key, s.Dir, s.OwnDir, s.Neutral = s.Kind.Transport(client != nil), "test", "seat", filepath.Join(scratch, "seat"), true, true
	s.Servers, err = s.Kind.Servers(ctx)
	if err = errors.Join(err, os.Mkdir(s.Dir, 0o700), os.MkdirAll(filepath.Join(dir, journal.Spool), 0o700)); err != nil {
		return err
	}
	workspace := &Workspace{Topic: "doctor-" + inert.Slug(s.Kind.Name), RunDir: dir, Scratch: scratch, Save: func(string, any) error { return nil }}
	if s.Transport == Pane {
		workspace.Herdr = client
		defer workspace.Close(context.WithoutCancel(ctx))
	}
	seat, began := workspace.Seat(s, State{}), time.Now()
	r := Request{Nonce: uuid.NewString(), Terminator: "END-OF-TEST", Timeout: timeout}
	r.Prompt = fmt.Sprintf("This is a test of council's connection to you.\nReply with this line alone:\n%s\n\nEnd of the council message. Turn %s.\n", r.Terminator, r.Nonce)
	reply, err := takeTurn(ctx, seat, r)
	var fault *Fault
	var dialog *Dialog
	switch {
	case errors.As(err, &fault) && s.Transport == API && fault.Class != RateLimited && fault.Class != OutOfQuota:
		return hint.With(err, "check its key, the model's name, and that a server runs at "+s.Kind.Address)
	case errors.As(err, &fault):
		return hint.With(err, remedies[fault.Class])
	case errors.As(err, &dialog):
		return hint.With(err, "start it yourself, and answer that")
	case reply.FromScreen:
		return notInTranscript(nil)
	case err != nil || s.Kind.Sort != AgentCLI || s.Transport == Pane:
		return err
	}
	return s.checkTranscript(seat.State().Session, began, r)
}

func takeTurn(ctx context.Context, seat Seat, r Request) (Reply, error) {
	if err := seat.Ready(ctx); err != nil {
		return Reply{}, err
	}
	if err := seat.Send(ctx, r); err != nil {
		return Reply{}, err
	}
	return seat.Collect(ctx, r)
}

// checkTranscript fails unless a seat in a pane would have found r, as it was sent, and its reply.
func (s Spec) checkTranscript(session string, began time.Time, r Request) error {
	paths, err := transcript.Files(s.Kind.Format, session, began.Add(-2*time.Second))
	for _, path := range paths {
		reader, _ := transcript.Open(s.Kind.Format, path, session) // the format was checked with the kind
		turn, found, _ := reader.Turn(r.Nonce)
		if found && !s.arrived(r.Prompt, turn) {
			return hint.With(fmt.Errorf("it answered, but recorded another prompt than was sent: %q", turn.Prompt), "use --headless; in a pane every turn would fail as typed into")
		}
		if found && turn.Reply != "" {
			return nil
		}
	}
	return notInTranscript(err)
}

func notInTranscript(cause error) error {
	err := errors.Join(errors.New("it answered, but the reply was not found in its transcript"), cause)
	return hint.With(err, "use --headless; in a pane its replies would be read from the screen")
}
