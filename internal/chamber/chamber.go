// Package chamber gives every protocol what it needs: journaled steps, asking
// seats in parallel, retries, drops, checkpoints and anonymity. It knows no protocol.
//
// A protocol is straight-line code. Each step is recorded with its result, and
// running the protocol again returns recorded results until it reaches new work.
// That is resume, pause and crash recovery in one, and it holds only if a
// protocol branches on nothing but its settings and the results of its steps.
package chamber

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"sync"
	"time"

	"council/internal/agent"
	"council/internal/change"
	"council/internal/git"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/textfile"
	"council/internal/worktree"
)

// Launch is the private half of a run's settings.
type Launch struct {
	Seats   []agent.Spec   `json:"seats"`             // the first is the architect or lead, where there is one
	Authors []agent.Spec   `json:"authors,omitempty"` // they have no vote; each stands in for the one before
	Agents  []string       `json:"agents"`            // as the user gave them
	Author  string         `json:"author,omitempty"`
	Change  change.Request `json:"change,omitzero"`  // as it was asked for
	Backup  *agent.Spec    `json:"backup,omitempty"` // replaces a seat that fails; it has no name
	Config  string         `json:"config,omitempty"` // the file that --config named, where newcomers are looked up
	Origin  string         `json:"origin,omitempty"` // the directory of the run that this one follows
	Seed    uint64         `json:"seed"`
	Cwd     string         `json:"cwd"`
	Scratch string         `json:"scratch"`
	Output  string         `json:"output,omitempty"`
	Tree    git.Tree       `json:"tree,omitzero"` // what the seats' snapshot is of: the head of the diff, if there is one

	Earlier worktree.Lineage `json:"earlier,omitzero"` // the builds that this run continues

	// ReviewedBase is the base of the review or pull request that this run descends from. Instructions that differ from it are inert.
	ReviewedBase string `json:"reviewed_base,omitempty"`

	// WantsExperiments is set if they are on, or off only because the pattern takes none or there is no sandbox.
	WantsExperiments bool `json:"wants_experiments,omitempty"`

	// Snapshot is the root of the run's copy of the project, if it has one. snapshot.Remove removes it.
	Snapshot string `json:"snapshot,omitempty"`
	Folder   string `json:"folder,omitempty"` // where Cwd is in it, unless at the top
}

// Everyone returns the seats and then the authors, to be changed in place.
func (l Launch) Everyone() (all []*agent.Spec) {
	for _, specs := range [][]agent.Spec{l.Seats, l.Authors} {
		for i := range specs {
			all = append(all, &specs[i])
		}
	}
	return all
}

// WithBackup is Everyone, and then the backup if there is one.
func (l Launch) WithBackup() []*agent.Spec {
	if l.Backup == nil {
		return l.Everyone()
	}
	return append(l.Everyone(), l.Backup)
}

// Lend adds to kinds those of the launch that it lacks: they came from another config, or the demo.
func (l Launch) Lend(kinds map[string]agent.Kind) {
	for _, spec := range l.WithBackup() {
		if _, known := kinds[spec.Kind.Name]; !known {
			kinds[spec.Kind.Name] = spec.Kind
		}
	}
}

// Setup is what a driver brings to a run.
type Setup struct {
	Log       *record.Log
	Launch    Launch
	Workspace *agent.Workspace
	User      User
	Recruiter Recruiter // needed only if a seat is replaced
	// TakeSnapshot is needed only if the seats ask for the project. It has the snapshot recorded by store.
	TakeSnapshot func(store func(Project) error) error
	// Timeout, if set, replaces the run's. No protocol branches on it, so a replay cannot differ.
	Timeout time.Duration
	// Seated, if set, is called when the seats of a round are in their places.
	Seated func(phase string)
	// NewSeat, if set, stands in for the workspace's own.
	NewSeat func(agent.Spec, agent.State) agent.Seat
}

// Steps are a protocol's straight-line code.
type Steps func(*Chamber) record.Outcome

// A mode says what a chamber does when it comes to new work.
type mode int

const (
	live      mode = iota // does it
	rehearsal             // stops that branch, and lets the others replay on
	preview               // goes on as far as the first prompt
)

// A Chamber is a run in progress.
type Chamber struct {
	record.Start
	Task string
	Cwd  string

	ctx      context.Context //nolint:containedctx // it lives as long as the run, and protocols should not carry it
	mode     mode
	setup    Setup
	seats    []*Seat // in launch order
	authors  []*Seat
	style    string
	shared   []Block // attachments
	asking   sync.Mutex
	refining sync.Mutex
	tidying  sync.WaitGroup
	lab      *lab

	log         *record.Log       // its lock also guards what follows
	phases      map[string]string // round to folder
	refinements map[string]refinement
	cutOff      map[string]bool // rounds that the last driver left unfinished
	reached     map[string]bool // steps and turns
	halted      *halt
	firstPrompt string // of a preview

	handing sync.Mutex // held while files are put in a directory that seats may share
}

func newChamber(ctx context.Context, s Setup, m mode) *Chamber {
	c := &Chamber{
		ctx: ctx, mode: m, setup: s, log: s.Log,
		phases: map[string]string{}, refinements: map[string]refinement{}, cutOff: map[string]bool{}, reached: map[string]bool{},
	}
	c.lab = c.newLab()
	return c
}

// Run drives a run until it stops, or until finish has taken the outcome, which
// is recorded as the given step. The record says which; the error is the cause of a failure.
func Run(ctx context.Context, s Setup, steps Steps, finish func(step string, o record.Outcome) error) error {
	c := newChamber(ctx, s, live)
	defer c.tidying.Wait()
	defer c.lab.close()
	halted := catch(func() {
		c.rehearse(steps)
		c.convene()
		c.Must(finish(c.conclude(steps(c))))
	})
	if !halted {
		return nil
	}
	stop, files := record.Stop{Status: c.halted.status, Question: c.halted.question}, journal.Files{}
	if c.halted.err != nil {
		stop.Detail = private(files, "errors", c.halted.err.Error())
	}
	if err := c.log.Append(record.Stopped, "", stop, files); err != nil {
		c.log.Stop = &record.Stop{Status: record.Failed} // the disk is full, say; resume will find the journal as it is
		return cmp.Or(c.halted.err, err)
	}
	return c.halted.err
}

// Preview returns the first prompt that steps would send, and sends nothing.
func Preview(ctx context.Context, s Setup, steps Steps) (string, error) {
	c := newChamber(ctx, s, preview)
	if catch(func() { c.convene(); steps(c) }) {
		return c.firstPrompt, c.halted.err
	}
	return "", nil
}

func (c *Chamber) convene() {
	c.Start = c.log.Start
	c.Settings.Timeout = cmp.Or(max(c.setup.Timeout, 0), c.Settings.Timeout)
	c.Task, c.Cwd, c.style = c.Text(record.TaskFile), c.setup.Launch.Cwd, c.Load(record.ContractFile)
	for _, a := range c.Attachments {
		c.shared = append(c.shared, Block{a.Path, Material(a.Name, c.Text(a.Path))})
	}
	for _, t := range c.log.Turns {
		c.phases[roundOf(t.ID)] = t.Phase
		c.cutOff[roundOf(t.ID)] = c.cutOff[roundOf(t.ID)] || t.State() == record.InFlight
	}
	for _, spec := range c.setup.Launch.Seats {
		c.seats = append(c.seats, c.seat(spec))
	}
	for _, spec := range c.setup.Launch.Authors {
		c.authors = append(c.authors, c.seat(spec))
	}
	c.consent()
}

// conclude records the outcome, and returns its step.
func (c *Chamber) conclude(o record.Outcome) (string, record.Outcome) {
	o.Version, o.Criteria = record.OutcomeVersion, c.Criteria()
	for _, late := range c.inbox() {
		c.Note(lateStep+late.Name, "The user's words came after the last round began, and were not used; council followup can take them: "+late.Text)
	}
	id := fmt.Sprint(outcomeStep, len(c.log.Reports)+1)
	return id, c.log.Upgraded(Step(c, id, func() record.Outcome { return o })) // a release may have recorded the step, and then crashed
}

// Earlier returns the builds that this run continues.
func (c *Chamber) Earlier() worktree.Lineage { return c.setup.Launch.Earlier }

// Spool is a path for work in flight, which lasts until the run finishes.
func (c *Chamber) Spool(name string) string {
	return filepath.Join(c.log.Journal.Dir, journal.Spool, name)
}

// Load returns a recorded file, or "" if the run has none of that name.
func (c *Chamber) Load(path string) string {
	hash := locked(c, func() string { return c.log.Files[path] })
	if hash == "" {
		return ""
	}
	content, err := c.log.Journal.Load(path, hash)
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
func (c *Chamber) Rand(step string) *rand.Rand { return Rand(c.setup.Launch.Seed, step) }

// Rand is Chamber.Rand, before there is a chamber.
func Rand(seed uint64, step string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d/%s", seed, step))))
}
