package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"council/internal/hint"
	"council/internal/journal"
	"council/transcript"
)

var remedies = map[string]string{
	LoggedOut:   "start it yourself, and log in",
	OutOfQuota:  "wait for its quota, or raise it",
	RateLimited: "try again in a while",
	Usage:       "it refuses one of its flags; council run --dry-run shows them",
}

// Try spends one tiny headless turn in an empty directory, and then finds the
// reply in the CLI's transcript, as a seat in a pane would have to.
func (s Spec) Try(ctx context.Context, timeout time.Duration) error {
	dir, err := os.MkdirTemp("", "council-try-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s.Transport, s.Key, s.Dir, s.OwnDir, s.Neutral = s.Kind.Transport(false), "seat", filepath.Join(dir, "seat"), true, true
	s.Servers, err = s.Kind.Servers(ctx)
	if err = errors.Join(err, os.Mkdir(s.Dir, 0o700), os.MkdirAll(filepath.Join(dir, journal.Spool), 0o700)); err != nil {
		return err
	}
	seat, began := (&Workspace{RunDir: dir, Scratch: dir}).Seat(s, State{}), time.Now()
	r := Request{Nonce: uuid.NewString(), Terminator: "END-OF-TEST", Timeout: timeout}
	r.Prompt = fmt.Sprintf("This is test %s of council's connection to you. Reply with this line alone:\n%s\n", r.Nonce, r.Terminator)
	if err = seat.Send(ctx, r); err == nil {
		_, err = seat.Collect(ctx, r)
	}
	var fault *Fault
	if errors.As(err, &fault) {
		if s.Transport == API && fault.Class != RateLimited && fault.Class != OutOfQuota {
			return hint.With(err, "check its key, the model's name, and that a server runs at "+s.Kind.Address)
		}
		return hint.With(err, remedies[fault.Class])
	}
	if err != nil || s.Kind.Sort != AgentCLI {
		return err
	}
	paths, err := transcript.Files(s.Kind.Format, seat.State().Session, began.Add(-2*time.Second))
	for _, path := range paths {
		if turn, err := transcript.Find(s.Kind.Format, path, seat.State().Session, r.Nonce); err == nil && turn.Reply != "" {
			return nil
		}
	}
	err = errors.Join(errors.New("it answered, but the reply was not found in its transcript"), err)
	return hint.With(err, "use --headless; in a pane its replies would be read from the screen")
}
