package agent

import (
	"cmp"
	"context"
	"errors"
	"regexp"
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
	hall                *Hall
	spec                Spec
	state               State
	ready, empty, trust *regexp.Regexp // nil where the kind has none
	fresh               bool           // launched by this driver, and not yet prompted
	seen                bool           // by this driver
	readers             map[string]*transcript.Reader
}

func newPane(h *Hall, spec Spec, state State) *pane {
	compile := func(pattern string) *regexp.Regexp {
		if pattern == "" {
			return nil
		}
		return regexp.MustCompile(pattern)
	}
	if state.Command == nil && state.Remembers { // it ran headless before
		state = State{Life: state.Life + 1}
	}
	k := spec.Kind
	return &pane{hall: h, spec: spec, state: state, ready: compile(k.Ready), empty: compile(k.Empty), trust: compile(k.Trust)}
}

func (p *pane) State() State { return p.state }

func (p *pane) wants(ctx context.Context) (*herdr.Launch, error) {
	// A pane from an earlier driver is looked at now, so that those that are gone come back as one grid.
	if p.state.Pane != "" && !p.fresh && !p.seen {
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
	launch, err := p.spec.prepare(p.hall.Scratch, session, false, "")
	if err != nil {
		return nil, err
	}
	if slices.Contains(launch.Argv, session) {
		p.state.Session = session
	}
	// Without these variables a researcher is not handed Herdr's socket, and
	// Herdr learns no session that it could bring back without its flags.
	p.state.Command = held("unset HERDR_ENV HERDR_SOCKET_PATH HERDR_BIN_PATH HERDR_PANE_ID HERDR_TAB_ID HERDR_WORKSPACE_ID; ", launch.Argv)
	p.state.Launched = time.Now()
	return &herdr.Launch{Label: paneLabel(p.spec), Dir: p.spec.Dir, Command: p.state.Command, Env: paneEnv(p.spec.Dir, launch.Env)}, nil
}

func (p *pane) moveIn(at herdr.Pane) error {
	p.state.Pane, p.state.Terminal, p.state.Remembers, p.fresh = at.ID, at.TerminalID, true, true
	return p.hall.Save(p.spec.Key, p.state)
}

func (p *pane) Retire(ctx context.Context, why string) {
	switch at, ours, _ := p.hall.find(ctx, p.state); {
	case ours && p.spec.Edit:
		_ = p.hall.Herdr.ClosePane(ctx, at.ID) // no agent keeps edit flags past its task
	case ours && at.Status == "working":
		_ = p.press(ctx, []string{"esc", "esc"}) // stop paying for a reply that nobody will read
	}
	p.hall.relabel(ctx, p.spec, p.state, why)
	p.state, p.readers = State{Life: p.state.Life + 1, Model: p.state.Model}, nil
}

func (p *pane) replace(ctx context.Context, cause *Fault) {
	p.Retire(ctx, "replaced")
	p.state.Cause = cause.Class
}

func (p *pane) Dismiss(ctx context.Context, keys []string) error {
	v, err := p.look(ctx)
	if err != nil {
		return nil //nolint:nilerr // the next look at the pane reports it
	}
	if len(keys) > 0 {
		return p.press(ctx, keys)
	}
	if !p.composer(v) && !v.asks() {
		p.ready, p.empty = nil, nil // the user vouches for a screen that this version does not know
	}
	return nil
}

// press sends keys one by one, since an interface may drop those that arrive together.
func (p *pane) press(ctx context.Context, keys []string) error {
	for _, key := range keys {
		if err := p.hall.Herdr.Press(ctx, p.state.Pane, key); err != nil {
			return err
		}
		time.Sleep(4 * tick)
	}
	return nil
}

// A view is a pane at one moment.
type view struct {
	herdr.Pane
	screen string
}

// look returns a Fault unless the pane still runs the very command that the run started.
func (p *pane) look(ctx context.Context) (view, error) {
	at, ours, err := p.hall.find(ctx, p.state)
	v := view{Pane: at}
	var running [][]string
	if ours {
		if running, err = p.hall.Herdr.Foreground(ctx, at.ID); err == nil {
			v.screen, err = p.hall.Herdr.Screen(ctx, at.ID)
		}
	}
	switch {
	case err != nil && !herdr.HasCode(err, "pane_not_found"):
		return v, err
	case at.ID != "" && !ours:
		return v, &Fault{PaneClosed, "Herdr was restarted, and the pane lost its agent or that agent's flags"}
	case !ours || err != nil:
		return v, &Fault{PaneClosed, "its pane was closed"}
	case slices.ContainsFunc(running, func(argv []string) bool { return slices.Equal(argv, p.state.Command) }):
		return v, nil
	case time.Since(p.state.Launched) < time.Second:
		return view{Pane: at}, nil // not started yet
	}
	return v, Classify(v.tail(12), Exited)
}

func (v view) tail(n int) string {
	lines := slices.DeleteFunc(strings.Split(v.screen, "\n"), func(l string) bool { return strings.TrimSpace(l) == "" })
	return strings.Join(lines[max(len(lines)-n, 0):], "\n")
}

var (
	dialogFooter = regexp.MustCompile(`(?i)enter(/esc)? (to )?(confirm|continue|select)|tab to amend|esc (to )?(back|skip|dismiss)`)
	dialogChoice = regexp.MustCompile(`(?m)^[\s│]*[❯›●] *\d\. `)
)

// asks reports whether the screen looks like a question.
func (v view) asks() bool {
	return v.Status == "blocked" || dialogFooter.MatchString(v.tail(3)) || dialogChoice.MatchString(v.tail(8))
}

// composer reports whether the kind's input box is showing. Only the foot of the
// screen counts, so that a reply cannot pass for the box or for a dialog.
func (p *pane) composer(v view) bool {
	return p.ready != nil && p.ready.MatchString(v.tail(12)) && !dialogFooter.MatchString(v.tail(1))
}

func (p *pane) inDialog(v view) bool { return !p.composer(v) && v.asks() }

const (
	settle   = 2 * time.Second // for a screen to count as still
	patience = time.Minute     // for an agent to start, or a prompt to arrive
)

func (p *pane) Ready(ctx context.Context) error {
	var last view
	since, start, trusted := time.Now(), time.Now(), false
	for {
		if err := p.hall.Assemble(ctx, []Seat{p}); err != nil {
			return err
		}
		v, err := p.look(ctx)
		if v.screen != last.screen {
			last, since = v, time.Now()
		}
		still := time.Since(since)
		if err == nil && !p.fresh && p.composer(v) && p.empty != nil && !p.empty.MatchString(v.tail(12)+"\n") && still > settle {
			err = &Fault{TypedInto, "text was left in its input box"}
		}
		var fault *Fault
		switch isFault := errors.As(err, &fault); {
		case isFault && !p.fresh:
			p.replace(ctx, fault)
			start = time.Now()
			continue
		case isFault:
			p.Retire(ctx, "failed")
			return err
		case err != nil:
			return err
		case p.takesPrompt(v, still):
			return nil
		case !p.composer(v) && !trusted && p.spec.OwnDir && p.state.Transcript == "" && p.trust != nil && p.trust.MatchString(v.screen):
			if still > 8*tick {
				trusted, err = true, p.press(ctx, p.spec.Kind.TrustKeys)
			}
		case p.inDialog(v) && still > settle, time.Since(start) > patience:
			return &Dialog{v.tail(25)}
		}
		if err = cmp.Or(err, sleep(ctx)); err != nil {
			return err
		}
	}
}

func (p *pane) takesPrompt(v view, still time.Duration) bool {
	if p.ready == nil {
		atTrust := p.fresh && p.trust != nil && p.trust.MatchString(v.screen)
		return v.Agent != "" && v.Status != "working" && !v.asks() && !atTrust && (!p.fresh || still > settle && v.tail(1) != "")
	}
	// Some interfaces draw their box before a dialog, or before they listen.
	started := !p.fresh || v.Agent != "" && (still > 8*tick || time.Since(p.state.Launched) > 10*time.Second)
	return p.composer(v) && started && (p.empty == nil || p.empty.MatchString(v.tail(12)+"\n"))
}

func (p *pane) Send(ctx context.Context, r Request) error {
	ctx = context.WithoutCancel(ctx) // half a prompt is worse than a whole one
	h, text := p.hall.Herdr, strings.TrimSpace(p.spec.Kind.Escape(r.Prompt))
	p.fresh = false
	var err error
	if first, rest, _ := strings.Cut(text, "\n"); p.spec.Kind.LeadIn {
		err, text = h.Type(ctx, p.state.Pane, first), "\n"+rest
	}
	if err == nil {
		err = h.Prompt(ctx, p.state.Pane, text)
	}
	// Herdr 0.8 takes "[y/n]" in a reply for a dialog. Ready saw the input box,
	// so paste anyway; Collect presses the Enter.
	if herdr.HasCode(err, "agent_blocked", "agent_not_ready") && p.ready != nil {
		err = h.Type(ctx, p.state.Pane, "\x1b[200~"+text+"\x1b[201~")
	}
	if herdr.HasCode(err, "agent_blocked", "agent_not_ready", "agent_not_found", "pane_not_found") {
		p.Retire(ctx, "replaced")
		return &Fault{Undelivered, err.Error()}
	}
	return err
}
