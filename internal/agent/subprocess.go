package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/google/uuid"

	"council/internal/journal"
	"council/transcript"
)

// maxStream bounds a CLI's event stream, which also holds its tools' output.
const maxStream = 64 << 20

// A subprocess seat runs its CLI once for each turn. The child writes straight
// to a spool file and inherits a lock on it, so it can outlive a killed driver,
// and the next driver can tell when it is done.
type subprocess struct {
	workspace *Workspace
	spec      Spec
	state     State
	exited    chan error // of the child that this driver started
	pid       int
}

func newSubprocess(w *Workspace, spec Spec, state State) Seat {
	s := &subprocess{workspace: w, spec: spec, state: state}
	if w.Herdr != nil {
		return &mirrored{s}
	}
	return s
}

func (s *subprocess) State() State                            { return s.state }
func (s *subprocess) Ready(context.Context) error             { return nil }
func (s *subprocess) Dismiss(context.Context, []string) error { return nil }

func (s *subprocess) Retire(context.Context, string) {
	next := s.state.nextLife()
	next.Pane, next.Terminal = s.state.Pane, s.state.Terminal
	s.state = next
}

func (s *subprocess) spool(r Request, suffix string) string {
	return filepath.Join(s.workspace.RunDir, journal.Spool, r.Nonce+suffix)
}

func (s *subprocess) Send(ctx context.Context, r Request) error {
	prompt := s.spec.Escape(r.Prompt)
	launch, err := s.spec.prepare(s.workspace.Scratch, cmp.Or(s.state.Session, uuid.NewString()), s.state.Remembers, prompt)
	if err != nil {
		return err
	}
	if s.spec.Transport == API {
		if _, err := s.spec.Kind.locateAPI(); err != nil { // a resumed run may not have checked
			return &Fault{Class: LoggedOut, Detail: err.Error()}
		}
		stable := len(s.spec.Kind.Escape(r.Prompt[:r.Stable]))
		launch.Argv = append(launch.Argv, "--timeout", r.Timeout.String(), "--stable", strconv.Itoa(stable))
		for _, file := range r.Images {
			launch.Argv = append(launch.Argv, "--image", file)
		}
	}
	var files [3]*os.File
	for i, suffix := range []string{".in", ".out", ".err"} {
		if files[i], err = os.OpenFile(s.spool(r, suffix), os.O_CREATE|os.O_RDWR|os.O_TRUNC, 0o600); err != nil {
			return err
		}
		defer files[i].Close()
	}
	if _, err := files[0].WriteAt([]byte(launch.Stdin), 0); err != nil {
		return err
	}
	if err := syscall.Flock(int(files[1].Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	// Collect decides when the child is stopped, so that a complete reply is read first.
	// The child notes its own id: this driver could be killed before it did.
	noted := []string{"/bin/sh", "-c", `echo $$ >"$1" && shift && exec "$@"`, "council", s.spool(r, ".pid")}
	cmd := Command(context.WithoutCancel(ctx), append(noted, launch.Argv...))
	cmd.Dir, cmd.Env = s.spec.Dir, environ(Environment(s.spec.Dir, launch.Env))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = files[0], files[1], files[2]
	if err := cmd.Start(); err != nil {
		return &Fault{Class: Exited, Detail: err.Error()}
	}
	exited := make(chan error, 1)
	s.pid, s.exited = cmd.Process.Pid, exited
	go func() { exited <- cmd.Wait() }()
	return nil
}

func (s *subprocess) Collect(ctx context.Context, r Request) (Reply, error) {
	if r.Recovering {
		s.pid, s.exited = 0, nil
		for s.pid == 0 && s.writing(r) && sleep(ctx) == nil {
			pid, _ := os.ReadFile(s.spool(r, ".pid")) // the child may not have got that far
			s.pid, _ = strconv.Atoi(strings.TrimSpace(string(pid)))
		}
	}
	exit, stopped := s.wait(ctx, r)
	if errors.Is(stopped, ErrHangUp) {
		return Reply{}, ctx.Err()
	}
	StopGroup(s.pid) // and whatever it left behind
	var fault *Fault
	if errors.As(stopped, &fault) && fault.Class == Flooded {
		s.Retire(ctx, "")
		return Reply{}, stopped
	}

	if s.spec.Transport == API {
		return s.collectAPI(ctx, r, exit, stopped)
	}
	turn, complete := s.read(r)
	stderr, _ := os.ReadFile(s.spool(r, ".err"))
	var reply Reply
	var err error
	switch {
	case ctx.Err() != nil && !complete:
		return reply, ctx.Err()
	case stopped != nil && !complete:
		err = stopped
	case r.Recovering && !complete:
		return reply, ErrNoTrace
	case exit != nil && complete && r.answeredBy(turn.Reply):
		if reply, err = judge(s.account(turn), r); err == nil {
			reply.Abnormal, reply.Detail = true, Classify(fmt.Sprintf("%s\n%v", stderr, exit), Exited).Detail
			s.Retire(ctx, "") // it may not have saved its session
		}
	case turn.State != transcript.Failed && exit != nil:
		err = s.spec.exitFault(r, turn.Reply, string(stderr), exit)
	case turn.State == transcript.Working, turn.Reply == "" && turn.State == transcript.Done && len(stderr) > 0:
		stdout, _ := os.ReadFile(s.spool(r, ".out"))
		words := fmt.Sprintf("%.600s\n%s", outsideEvents(string(stdout)), ownLines(string(stderr), s.spec.Escape(r.Prompt), turn.Reply))
		err = Classify(words+"\nit exited without a reply", Empty)
	default:
		reply, err = judge(s.account(turn), r)
	}
	if err != nil {
		reply.Partial = partial(turn.Reply)
		if full := s.diskFull(r); full != nil {
			return reply, full
		}
		s.Retire(ctx, "")
	}
	return reply, err
}

// diskFull finds a full disk, which fails the child but is no fault of the seat's.
func (s *subprocess) diskFull(r Request) error {
	return os.WriteFile(s.spool(r, ".in"), make([]byte, 8<<10), 0o600)
}

// wait returns the child's exit error, or why it has to be stopped.
func (s *subprocess) wait(ctx context.Context, r Request) (exit, stopped error) {
	limit := int64(maxStream)
	if s.spec.Kind.Format == "" {
		limit = MaxReply
	}
	deadline, cancel := WithAwakeTimeout(context.WithoutCancel(ctx), s.spec.patience(r.Timeout))
	defer cancel()
	sent := s.spec.Escape(r.Prompt)
	var stdout, stderr, quietFrom int64 // sizes at the last look, and that of stderr when stdout last grew
	for s.pid != 0 {
		select {
		case exit = <-s.exited:
			if size(s.spool(r, ".out")) > limit {
				return nil, flooded()
			}
			return exit, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-deadline.Done():
			return nil, cmp.Or(quotaComplaint(s.spool(r, ".err"), quietFrom, sent, 1), timedOut(r.Timeout))
		case <-nextTick(5 * tick): // only a flood, a complaint or a child of an earlier driver, has to be looked for
		}
		said, complained := size(s.spool(r, ".out")), size(s.spool(r, ".err"))
		switch {
		case said > limit || complained > maxStream:
			return nil, flooded()
		case said > stdout: // it is getting somewhere, whatever it complained of before
			stdout, quietFrom = said, stderr
		case complained > stderr:
			stderr = complained
			if fault := quotaComplaint(s.spool(r, ".err"), quietFrom, sent, 3); fault != nil {
				return nil, fault
			}
		}
		if r.Recovering && !s.writing(r) {
			break
		}
	}
	return nil, nil
}

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// writing reports whether a child still has the spool file open.
func (s *subprocess) writing(r Request) bool {
	file, err := os.Open(s.spool(r, ".out"))
	if err != nil {
		return false
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}

// read parses the spool. A turn is complete if it can be kept without knowing how the child exited.
func (s *subprocess) read(r Request) (turn transcript.Turn, complete bool) {
	if size(s.spool(r, ".out")) > maxStream {
		return turn, false
	}
	stdout, _ := os.ReadFile(s.spool(r, ".out")) // absent if the driver died before starting the child
	turn, err := transcript.Output(s.spec.Kind.Format, string(stdout))
	if err != nil { // a custom command has no format
		reply := withoutWordWrap(string(stdout))
		return transcript.Turn{Reply: reply, State: transcript.Done}, r.answeredBy(reply)
	}
	return turn, turn.State == transcript.Done && strings.TrimSpace(turn.Reply) != ""
}

// account keeps the session, and makes usage that the CLI counts over the session the turn's own.
func (s *subprocess) account(turn transcript.Turn) transcript.Turn {
	before := s.state.Total
	s.state.Total, s.state.Model = turn.Usage, cmp.Or(turn.Model, s.state.Model)
	switch u := &turn.Usage; s.spec.Kind.Cumulative {
	case "cost":
		u.Cost = max(u.Cost-before.Cost, 0)
	case "tokens":
		u.Input, u.Cached, u.Output = max(u.Input-before.Input, 0), max(u.Cached-before.Cached, 0), max(u.Output-before.Output, 0)
	}
	s.state.Remembers = s.spec.Can().KeepSession && turn.Session != ""
	if s.state.Remembers {
		s.state.Session = turn.Session
	} else {
		s.state.Total = transcript.Usage{}
	}
	return turn
}
