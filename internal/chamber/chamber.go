// Package chamber gives every pattern what it needs: journaled steps, asking
// seats in parallel, retries, drops, checkpoints and anonymity.
//
// A pattern is straight-line code. Each step is recorded with its result, and
// running the pattern again returns recorded results until it reaches new work.
// That is resume, pause and crash recovery in one, and it holds only if a
// pattern branches on nothing but its settings and the results of its steps.
package chamber

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"council/herdr"
	"council/internal/agent"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/report"
	"council/internal/textfile"
)

// Launch is the private half of a run's settings.
type Launch struct {
	Seats   []agent.Spec `json:"seats"`  // the first is the architect or lead, where there is one
	Agents  []string     `json:"agents"` // as the user gave them
	Seed    uint64       `json:"seed"`
	Cwd     string       `json:"cwd"`
	Scratch string       `json:"scratch"`
	Output  string       `json:"output,omitempty"`
}

// An Event is progress, for display. It has one of Phase, Seat, Count and Notice.
type Event struct {
	Phase  string
	Seat   string
	State  string // of Seat
	Busy   bool
	Tokens int // Seat's total so far
	Count  *record.Count
	Notice string
}

// ErrNobody is a User's reply when there is nobody to ask.
var ErrNobody = errors.New("nobody to ask")

// A User watches a run and answers its checkpoints.
type User interface {
	Show(Event)
	Ask(ctx context.Context, q record.Question) (record.Answer, error)
}

// Options are what one driver brings to a run.
type Options struct {
	// Launch, if set, stands in for the stored one, whose seats' MCP servers may be out of date.
	Launch *Launch
	User   User
	Herdr  *herdr.Client // nil to run headless
	// Timeout, if set, replaces the run's. No pattern branches on it, so a replay cannot differ.
	Timeout time.Duration
	// NewSeat and Append, if set, stand in for the workspace's and the journal's own.
	NewSeat func(agent.Spec, agent.State) agent.Seat
	Append  func(kind, step string, data any, files journal.Files) (journal.Event, error)
}

// A Chamber is a run in progress.
type Chamber struct {
	record.Start
	Task string
	Cwd  string

	ctx       context.Context //nolint:containedctx // it lives as long as the run, and patterns should not carry it
	opts      Options
	journal   *journal.Journal
	launch    Launch
	workspace *agent.Workspace
	seats     []*Seat // in launch order
	style     string
	shared    []Block // attachments
	asking    sync.Mutex
	refining  sync.Mutex
	tidying   sync.WaitGroup

	mu       sync.Mutex
	run      *record.Run
	phases   map[string]string // round to folder
	criteria []string
	drained  map[string]bool
	cutOff   map[string]bool // rounds that the last driver left unfinished
	halted   *halt
	preview  *string // set for a dry run
}

// A halt unwinds a pattern when the run cannot go on. It is a panic, as in
// text/template, so that patterns need no error check after every step; Run and
// Parallel recover it, and it never leaves this package.
type halt struct {
	status   record.Status
	question string
	err      error
}

func (c *Chamber) stop(h *halt) {
	c.mu.Lock()
	if c.halted == nil {
		c.halted = h
	}
	c.mu.Unlock()
	panic(h)
}

// Must stops the run, resumably, if err is not nil.
func (c *Chamber) Must(err error) {
	switch {
	case err == nil:
	case c.ctx.Err() != nil:
		c.stop(&halt{status: record.Interrupted})
	default:
		c.stop(&halt{status: record.Failed, err: err})
	}
}

// proceed is called before new work, and unwinds if the run is stopping.
func (c *Chamber) proceed() {
	c.Must(c.ctx.Err())
	if h := locked(c, func() *halt { return c.halted }); h != nil {
		panic(h)
	}
}

func catch(work func()) (halted bool) {
	defer func() {
		if r := recover(); r != nil {
			if _, halted = r.(*halt); !halted {
				panic(r)
			}
		}
	}()
	work()
	return false
}

func locked[T any](c *Chamber, read func() T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return read()
}

// Parallel runs work for every item at once, and returns the results in order.
// If one has to stop the run, the others first finish the turns they are in.
func Parallel[In, Out any](c *Chamber, items []In, work func(int, In) Out) []Out {
	results := make([]Out, len(items))
	halted := make([]bool, len(items))
	var wg sync.WaitGroup
	for i, item := range items {
		wg.Go(func() { halted[i] = catch(func() { results[i] = work(i, item) }) })
	}
	wg.Wait()
	for _, h := range halted {
		if h {
			c.proceed()
		}
	}
	return results
}

// Run drives a run until it finishes or stops. The record says which; the
// error is the cause of a failure.
func Run(ctx context.Context, j *journal.Journal, run *record.Run, pattern func(*Chamber) record.Outcome, o Options) error {
	c := &Chamber{ctx: ctx, opts: o, journal: j, run: run}
	defer c.tidying.Wait()
	if !catch(func() { c.convene(); c.finish(pattern) }) {
		return nil
	}
	stop, files := record.Stop{Status: c.halted.status, Question: c.halted.question}, journal.Files{}
	if c.halted.err != nil {
		stop.Detail = private(files, "errors", c.halted.err.Error())
	}
	if err := c.append(record.Stopped, "", stop, files); err != nil {
		run.Stop = &record.Stop{Status: record.Failed} // the disk is full, say; resume will find the journal as it is
		return cmp.Or(c.halted.err, err)
	}
	return c.halted.err
}

// Preview returns the first prompt that a pattern would send, and sends nothing.
func Preview(ctx context.Context, j *journal.Journal, run *record.Run, pattern func(*Chamber) record.Outcome) (string, error) {
	c := &Chamber{ctx: ctx, journal: j, run: run, preview: new(string)}
	if catch(func() { c.convene(); pattern(c) }) {
		return *c.preview, c.halted.err
	}
	return "", nil
}

func (c *Chamber) convene() {
	c.Start, c.phases, c.drained, c.cutOff = c.run.Start, map[string]string{}, map[string]bool{}, map[string]bool{}
	c.Settings.Timeout = cmp.Or(max(c.opts.Timeout, 0), c.Settings.Timeout)
	if c.opts.Launch != nil {
		c.launch = *c.opts.Launch
	} else {
		c.Must(json.Unmarshal([]byte(c.Load(record.LaunchFile)), &c.launch))
	}
	c.Task, c.Cwd, c.style = c.Text(record.TaskFile), c.launch.Cwd, c.Load(record.ContractFile)
	if c.Settings.Criteria != "" {
		c.criteria = []string{c.Settings.Criteria}
	}
	for _, a := range c.Attachments {
		c.shared = append(c.shared, Block{a.Path, Material(a.Name, c.Text(a.Path))})
	}
	for _, t := range c.run.Turns {
		c.phases[roundOf(t.ID)] = t.Phase
		c.cutOff[roundOf(t.ID)] = c.cutOff[roundOf(t.ID)] || t.Result == nil
	}
	c.workspace = &agent.Workspace{Herdr: c.opts.Herdr, Topic: c.Topic, RunDir: c.journal.Dir, Scratch: c.launch.Scratch}
	c.workspace.Save = func(key string, state any) error {
		return c.append(record.Saved, "", nil, StateFile(key, state))
	}
	c.restore(agent.WorkspaceKey, &c.workspace.State)
	for _, spec := range c.launch.Seats {
		c.seats = append(c.seats, c.seat(spec))
	}
	c.consent()
}

func (c *Chamber) finish(pattern func(*Chamber) record.Outcome) {
	outcome := pattern(c)
	outcome.Criteria = c.Criteria()
	for _, late := range c.inbox() {
		c.Note("late/"+late.Name, "The user's words came after the last round began, and were not used; council followup can take them: "+late.Text)
	}
	n := len(c.run.Reports) + 1
	id, path := fmt.Sprintf("outcome-%d", n), fmt.Sprintf("reports/report-%d.md", n)
	outcome = Step(c, id, func() record.Outcome { return outcome })
	text := report.Markdown(c.run, outcome, c.Load)
	// The event comes last: a run that says it has finished has its copies, and has tidied up.
	c.sweep()
	c.Must(c.journal.Write(record.ReportFile, text))
	if c.launch.Output != "" {
		if err := os.WriteFile(c.launch.Output, []byte(text), 0o600); err != nil {
			c.show(Event{Notice: "The report could not be copied: " + err.Error()})
		}
	}
	c.Must(c.append(record.Finished, id, record.Finish{Status: outcome.Status, Report: path}, journal.Files{path: text}))
	c.announce(outcome.Status.Words())
}

// sweep removes what only a run in progress needs. Whatever stays, `council close` removes.
func (c *Chamber) sweep() {
	if c.workspace.State.ID == "" {
		_ = os.RemoveAll(c.launch.Scratch)
	}
	entries, _ := os.ReadDir(c.Spool(""))
	for _, e := range entries {
		if e.Name() != DriverLog {
			_ = os.RemoveAll(c.Spool(e.Name()))
		}
	}
}

// DriverLog is the spool file that holds a background driver's output.
const DriverLog = "driver.log"

// Spool is a path for work in flight, which lasts until the run finishes.
func (c *Chamber) Spool(name string) string {
	return filepath.Join(c.journal.Dir, journal.Spool, name)
}

// Load returns a recorded file, or "" if the run has none of that name.
func (c *Chamber) Load(path string) string {
	hash := locked(c, func() string { return c.run.Files[path] })
	if hash == "" {
		return ""
	}
	content, err := c.journal.Load(path, hash)
	c.Must(err)
	return content
}

// Text is Load for a file of the user's, which is stored as it was saved.
func (c *Chamber) Text(path string) string {
	text, err := textfile.Decode(path, []byte(c.Load(path)))
	c.Must(err)
	return text
}

// Rand returns randomness that depends only on the seed and a step's id.
func (c *Chamber) Rand(step string) *rand.Rand { return Rand(c.launch.Seed, step) }

// Rand is Chamber.Rand, before there is a chamber.
func Rand(seed uint64, step string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d/%s", seed, step))))
}

func (c *Chamber) show(e Event) {
	if c.preview == nil {
		c.opts.User.Show(e)
	}
}

// Announce tells the user something that is no deviation.
func (c *Chamber) Announce(text string) { c.show(Event{Notice: text}) }

// announce puts the phase and the last votes in Herdr's sidebar.
func (c *Chamber) announce(phase string) {
	if c.opts.Herdr == nil {
		return
	}
	tokens := map[string]string{"council_phase": phase}
	if counts := locked(c, func() []record.Count { return c.run.Counts }); len(counts) > 0 {
		last := counts[len(counts)-1].Tally
		approved, questioning, rejected := report.Marks(last)
		tokens["council_votes"] = fmt.Sprint("round ", last.Round, " ", approved, questioning, rejected)
	}
	c.workspace.Post(c.ctx, tokens)
}
