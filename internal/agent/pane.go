package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"council/herdr"
	"council/transcript"
)

// A pane seat is an agent's own interface in a Herdr pane. Herdr's status is a
// hint at most: what is on the screen decides whether a prompt may be pasted,
// and the transcript decides what became of it.
type pane struct {
	face
	workspace *Workspace
	spec      Spec
	state     State
	fresh     bool // launched by this driver for the round at hand, and not yet prompted
	seen      bool // by this driver
	answers   trustAnswers
	readers   map[string]*transcript.Reader
}

func newPane(w *Workspace, spec Spec, state State) Seat {
	return &pane{face: faceOf(spec.Kind), workspace: w, spec: spec, state: state}
}

func (p *pane) State() State { return p.state }

func (p *pane) name() string { return p.spec.Name }

func (p *pane) wants(ctx context.Context) (*herdr.Launch, error) {
	// A pane from an earlier driver is looked at now, so that those that are gone come back as one grid.
	if p.state.Pane != "" && !p.seen {
		var fault *Fault
		if _, err := p.look(ctx); errors.As(err, &fault) {
			p.replace(ctx, fault)
		}
	}
	p.seen = true
	if p.state.Pane != "" {
		return nil, nil
	}
	session := uuid.NewString()
	launch, err := p.spec.prepare(p.workspace.Scratch, session, false, "")
	if err != nil {
		return nil, err
	}
	if slices.Contains(launch.Argv, session) {
		p.state.Session = session
	}
	// Without Herdr's variables a researcher is not handed its socket, and Herdr
	// learns no session that it could bring back without its flags.
	l := wrappedLaunch(paneLabel(p.spec), p.spec.Dir, launch, nil)
	p.state.Command, p.state.Launched = l.Command, time.Now()
	return &l, nil
}

func (p *pane) moveIn(at herdr.Pane) error {
	p.state.Pane, p.state.Terminal, p.state.Remembers, p.fresh = at.ID, at.TerminalID, true, true
	return p.workspace.Save(p.spec.Key, p.state)
}

func (p *pane) Retire(ctx context.Context, why string) {
	ctx = context.WithoutCancel(ctx) // after this, nothing knows of the pane
	switch at, ours, _ := p.workspace.find(ctx, p.state); {
	case ours && p.spec.Edit:
		_ = p.workspace.Herdr.ClosePane(ctx, at.ID) // no agent keeps edit flags past its task
	case ours && at.Status == "working":
		_ = p.press(ctx, "esc", "esc") // stop paying for a reply that nobody will read
	}
	p.workspace.relabel(ctx, p.spec, p.state, why)
	p.state, p.readers, p.face, p.answers = p.state.nextLife(), nil, faceOf(p.spec.Kind), trustAnswers{}
}

func (p *pane) replace(ctx context.Context, cause *Fault) {
	p.Retire(ctx, "replaced")
	p.state.Cause = cause.Class
}

func (p *pane) Dismiss(ctx context.Context, keys []string) error {
	switch v, err := p.look(ctx); {
	case len(keys) > 0 && err != nil:
		return err
	case len(keys) > 0 && p.box(v):
		return errors.New("the dialog is gone")
	case len(keys) > 0:
		return p.press(ctx, keys...)
	case err == nil && !p.box(v) && !v.asks() && time.Since(p.state.Launched) > patience:
		p.ready, p.empty = nil, nil // the user vouches for a screen that this version does not know
	}
	return nil
}

// press sends keys one by one, since an interface may drop those that arrive together.
func (p *pane) press(ctx context.Context, keys ...string) error {
	for _, key := range keys {
		if err := p.workspace.Herdr.Press(ctx, p.state.Pane, key); err != nil {
			return err
		}
		time.Sleep(4 * tick)
	}
	return nil
}

// look returns a Fault unless the pane still runs the very command that the run started.
func (p *pane) look(ctx context.Context) (view, error) {
	at, ours, err := p.workspace.find(ctx, p.state)
	v := view{Pane: at}
	var running [][]string
	if ours {
		running, err = p.workspace.Herdr.Foreground(ctx, at.ID)
		if err == nil {
			v.screen, err = p.workspace.Herdr.Screen(ctx, at.ID)
		}
	}
	switch {
	case err != nil && !herdr.HasCode(err, "pane_not_found"):
		return v, err
	case at.ID != "" && !ours:
		return v, &Fault{Class: PaneClosed, Detail: "Herdr was restarted, and the pane lost its agent or that agent's flags"}
	case !ours || err != nil:
		return v, &Fault{Class: PaneClosed, Detail: "its pane was closed"}
	case len(running) == 0: // a process is starting or ending; a blank view takes no prompt
		return view{}, nil
	case slices.ContainsFunc(running, p.launched):
		return v, nil
	}
	if v = p.lastWords(ctx, v); p.fresh { // no model has spoken yet
		return v, Classify(v.tail(12), Exited)
	}
	return v, v.fault("", Exited)
}

// lastWords waits for the screen of a program that has ended. Herdr reads processes and output apart,
// so the program can be gone before what it printed is drawn. The wrapper's line comes after all of that.
func (p *pane) lastWords(ctx context.Context, v view) view {
	for began := time.Now(); !strings.Contains(unwrapped(v.tail(3)), exitLine) && time.Since(began) < settle && sleep(ctx) == nil; {
		screen, err := p.workspace.Herdr.Screen(ctx, v.ID)
		if err != nil {
			break
		}
		v.screen = screen
	}
	return v
}

// launched reports whether argv is the seat's command. Herdr leaves out empty
// arguments, and /bin/sh may hand over to another shell.
func (p *pane) launched(argv []string) bool {
	return slices.Equal(argv[1:], slices.DeleteFunc(slices.Clone(p.state.Command[1:]), func(arg string) bool { return arg == "" }))
}

const (
	glance   = 8 * tick        // for a screen to be fully drawn
	settle   = 2 * time.Second // for a screen to count as still
	patience = time.Minute     // for an agent to start, or a prompt to arrive
)

func (p *pane) Ready(ctx context.Context) error {
	var last view
	since, start := time.Now(), time.Now()
	for {
		if err := p.workspace.Assemble(ctx, []Seat{p}); err != nil {
			return err
		}
		v, err := p.look(ctx)
		if err == nil && v.screen != last.screen {
			p.workspace.makeRoom(ctx, p.state.Pane, p.spec.Name)
		}
		if v.screen != last.screen {
			last, since = v, time.Now()
		}
		still := time.Since(since)
		if err == nil {
			err = p.meddled(v, still)
		}
		var fault *Fault
		switch isFault := errors.As(err, &fault); {
		case isFault && !p.fresh:
			p.replace(ctx, fault)
			start = time.Now()
		case isFault:
			p.Retire(ctx, "failed")
			return err
		case err != nil:
			return err
		case p.takesPrompt(v, still):
			return nil
		case p.mayTrust(v) && (still > settle || still > glance && p.answers.count == 0):
			err = p.giveTrust(ctx, v)
			since = time.Now()
		case (p.dialog(v) || p.asksTrust(v)) && still > settle, time.Since(start) > patience:
			return &Dialog{v.tail(25)}
		default:
			err = sleep(ctx)
		}
		if err != nil && fault == nil {
			return err
		}
	}
}

// meddled returns a Fault if the session has, or would get, words that are not in the run's record, or can take none.
func (p *pane) meddled(v view, still time.Duration) error {
	if !p.fresh && p.draft(v) && still > settle {
		return &Fault{Class: TypedInto, Detail: "text was left in its input box"}
	}
	// Some CLIs print their model's escape sequences raw, which can wipe the box.
	if p.state.proven() && p.ready != nil && !p.box(v) && !p.draft(v) && !v.asks() && v.Status != "working" && still > 5*settle {
		return &Fault{Class: Undelivered, Detail: "its input box is gone, and it asks nothing"}
	}
	if p.wasPromptedByAnother() {
		return &Fault{Class: TypedInto, Detail: "it was given another prompt between turns"}
	}
	return nil
}

func (p *pane) wasPromptedByAnother() bool {
	if p.state.Transcript != "" {
		last, found, _ := p.reader(p.state.Transcript).Turn("")
		return found && !strings.Contains(last.Prompt, p.state.Answered)
	}
	if p.fresh || p.state.proven() || p.state.Session == "" { // without its id, a session is found only by a prompt of the run's
		return false
	}
	paths, _ := transcript.Files(p.spec.Kind.Format, p.state.Session, p.state.Launched.Add(-2*time.Second))
	return slices.ContainsFunc(paths, func(path string) bool {
		last, _, _ := p.reader(path).Turn("")
		return last.Reply != "" // Gemini CLI opens a session with a message of its own, which gets no reply
	})
}

func (p *pane) takesPrompt(v view, still time.Duration) bool {
	proven := p.state.proven()
	if p.ready == nil {
		return v.Agent != "" && v.Status != "working" && !v.asks() && (proven || !p.asksTrust(v) && still > settle && v.tail(1) != "")
	}
	// Some interfaces draw their box before a dialog, or before they listen.
	return p.box(v) && !p.draft(v) && (proven || still > glance || time.Since(p.state.Launched) > 10*time.Second)
}

func (p *pane) Send(ctx context.Context, r Request) error {
	ctx = context.WithoutCancel(ctx) // half a prompt is worse than a whole one
	client, text := p.workspace.Herdr, strings.TrimSpace(p.spec.Escape(r.Prompt))
	p.fresh = false
	var err error
	if first, rest, _ := strings.Cut(text, "\n"); p.spec.Kind.LeadIn {
		err, text = client.Type(ctx, p.state.Pane, first), "\n"+rest
	}
	submit := client.Prompt
	if p.spec.Kind.Bracket {
		submit = client.Paste
	}
	if err == nil {
		err = submit(ctx, p.state.Pane, text)
	}
	if !herdr.HasCode(err, "agent_blocked", "agent_not_ready", "agent_not_found", "pane_not_found") {
		return err
	}
	// Herdr knows no agent behind a wrapper, and 0.8 takes "[y/n]" in a reply for a dialog.
	v, lookErr := p.look(ctx)
	for began := time.Now(); lookErr == nil && !p.box(v) && time.Since(began) < settle; { // the screen may be half drawn
		_ = sleep(ctx) // ctx is never cancelled
		v, lookErr = p.look(ctx)
	}
	if lookErr == nil && p.box(v) {
		return client.Paste(ctx, p.state.Pane, text)
	}
	fault := &Fault{Class: Undelivered, Detail: err.Error()}
	if lookErr != nil && !errors.As(lookErr, &fault) {
		return lookErr
	}
	p.replace(ctx, fault)
	return fault
}

func (p *pane) reader(path string) *transcript.Reader {
	if p.readers == nil {
		p.readers = map[string]*transcript.Reader{}
	}
	if p.readers[path] == nil {
		p.readers[path], _ = transcript.Open(p.spec.Kind.Format, path, p.state.Session) // the format was checked with the kind
	}
	return p.readers[path]
}
