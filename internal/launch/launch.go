// Package launch turns a task and its options into a run that is ready to
// start. It recommends values for unset options, and refuses a bad request before anything is spent.
package launch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"council/internal/chamber"
	"council/internal/config"
	"council/internal/demo"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/journal"
	"council/internal/names"
	"council/internal/pattern"
	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/snapshot"
	"council/internal/textfile"
	"council/internal/worktree"
)

// MaxTask is the longest task that is taken.
const MaxTask = 256 << 10

// A Request is what the user asks for.
type Request struct {
	Options   *config.Options
	Task      []byte           // as saved
	Piped     []byte           // what came on standard input beside the task
	Follows   *runs.Run        // the run that this one follows up, if any
	Continues *runs.Run        // the unfinished run of an earlier protocol that this one goes on with, if any
	Findings  []record.Finding // those of that run that this one is about, if not all
	Scripted  bool
	Unasked   bool   // the recommended context is taken without being shown to the user
	ByModel   bool   // a model named the files, so a secret among them is refused
	From      string // the directory that the run is listed under, if not Options.Dir
}

// A Plan is a run that has not been started.
type Plan struct {
	Pattern  pattern.Pattern
	Protocol protocol.Protocol
	Start    record.Start
	Launch   chamber.Launch
	// Warnings are for the user alone. Unlike Start.Notices, they may name kinds.
	Warnings []string
	// Check is the command whose output a question is about, for AttachCheck to run.
	Check string

	files   journal.Files
	byModel bool
	runDir  string

	projectSettings []string
	named           []string          // untracked files of the diff that the user named
	extras          map[string]string // for a review's snapshot, by path in snapshot.Extras
	earlierEdits    []worktree.Edit   // earlier builds that the snapshot needs and the user's files may lack
	pending         *snapshot.Pending // marks the snapshot until the run is stored
}

// Text decodes a task, and refuses one that is empty or too long.
func Text(task []byte) (string, error) {
	if len(task) > MaxTask {
		return "", hint.With(fmt.Errorf("the task is over the limit of %d KiB", MaxTask>>10),
			"shorten it, and attach long material with --artifact")
	}
	text, err := textfile.Decode("the task", task)
	if err == nil && inert.Line(text) == "" {
		err = errors.New("the task is empty")
	}
	return text, hint.With(err, `give it as text, as in: council run "Which cache should we use?"`)
}

// Prepare checks a request against the pattern and the installed CLIs.
func Prepare(ctx context.Context, r Request) (*Plan, error) {
	o := r.Options
	task, err := Text(r.Task)
	if err != nil {
		return nil, err
	}
	if r.Unasked {
		takeContext(o, task, len(bytes.TrimSpace(r.Piped)) > 0)
	}
	p := &Plan{byModel: r.ByModel, runDir: o.Files().Path(o.RunDir), files: journal.Files{record.TaskFile: string(r.Task)}}
	p.Start = record.Start{Title: inert.Clip(task[:min(len(task), 2000)], 100), Scripted: r.Scripted}
	p.Start.Recorded = r.Scripted && task == demo.RecordedTask()
	if p.Start.Topic, err = topic(r, task); err != nil {
		return nil, err
	}
	if p.Launch.Seed = o.Seed; !o.Given("seed") {
		p.Launch.Seed = rand.Uint64()
	}
	if p.Launch.Cwd = o.Dir; !filepath.IsAbs(o.Dir) {
		return nil, fmt.Errorf("a run needs the absolute path of a directory to start in, not %q", o.Dir)
	}
	p.Start.Project = runs.Project(cmp.Or(r.From, p.Launch.Cwd))
	if p.Pattern, err = pattern.Find(o.Pattern); err != nil {
		return nil, err
	}
	if err := o.Validate(); err != nil {
		return nil, err
	}
	if p.Protocol = p.Pattern.Protocol; p.Pattern.Linked && r.Follows == nil {
		return nil, hint.With(fmt.Errorf("%s goes on from another run", o.Pattern), "use: council "+o.Pattern+" RUN")
	}
	o.Web = webFor(o, p.Pattern.Reviews || p.aboutPullRequest(r) || p.Pattern.Linked && r.Follows.Verdict != nil)
	if err := p.fillSeats(ctx, o, task); err != nil {
		return nil, err
	}
	defer p.settleExperiments(ctx, r)()
	if r.Follows != nil {
		if err := p.follow(r, task); err != nil {
			return nil, err
		}
	}
	if r.Continues != nil {
		if err := p.carry(r.Continues); err != nil {
			return nil, err
		}
	}
	if o.Mode == record.Edit {
		if err := p.checkTarget(o.InPlace); err != nil {
			return nil, err
		}
	}
	p.Start.Settings, p.Start.Protocol, p.projectSettings = o.Settings, p.Protocol.ID, projectSettings(o.Kinds)
	if o.Mode != record.Edit && o.Given("check") { // it is not stored, so that no later run repeats it unasked
		p.Check, p.Start.Settings.Check = o.Check, ""
	}
	for _, earlier := range []*runs.Run{r.Follows, r.Continues} {
		if earlier != nil {
			if err := cmp.Or(p.handOutAgain(earlier), p.inheritBase(earlier)); err != nil {
				return nil, err
			}
		}
	}
	if len(bytes.TrimSpace(r.Piped)) > 0 {
		if err := p.attachAny(textFile{Name: standardInput, Data: r.Piped}); err != nil {
			return nil, err
		}
		p.warn("Standard input is attached.", "")
	}
	if err := errors.Join(p.gather(o, task), p.setOutput(o.Files(), o.Output)); err != nil {
		return nil, err
	}
	if r.Follows != nil && r.Follows.Outcome.Review != nil && !p.Pattern.Reviews {
		if err := p.attachParts(r.Follows, r.Findings); err != nil {
			return nil, err
		}
	}
	p.warnOfChange(o, task, cmp.Or(r.Follows, r.Continues))
	return p, p.checkSameChange(o, cmp.Or(r.Follows, r.Continues))
}

// warn shows told to the user. public, if not empty, goes into the report, so it must name no kind.
func (p *Plan) warn(told, public string) {
	p.Warnings = append(p.Warnings, told)
	if public != "" {
		p.Start.Notices = append(p.Start.Notices, public)
	}
}

// topic is the one that the user gave, or else the earlier run's, or else the task's domain.
func topic(r Request, task string) (string, error) {
	given := r.Options.Topic
	switch slug := inert.Slug(given); {
	case slug != "":
		return slug, nil
	case given != "":
		return "", hint.With(fmt.Errorf("the topic %q has no letter or digit", given), "give a word or two, as in: --topic cache")
	case r.Continues != nil:
		return cmp.Or(inert.Slug(r.Continues.Topic), names.Topic(task)), nil
	case r.Follows != nil && r.Follows.Format == 1: // its topic is only the first word of its brief
		brief, err := r.Follows.Text(record.TaskFile)
		return names.Topic(brief), err
	case r.Follows != nil:
		return cmp.Or(inert.Slug(r.Follows.Topic), names.Topic(task)), nil
	}
	return names.Topic(task), nil
}

func (p *Plan) setOutput(from textfile.Source, path string) error {
	if path == "" {
		return nil
	}
	if info, err := os.Stat(from.Path(path)); err == nil && info.IsDir() {
		path = filepath.Join(path, record.ReportFile)
	}
	if info, err := os.Stat(from.Path(filepath.Dir(path))); err != nil || !info.IsDir() {
		return fmt.Errorf("--output: there is no directory %s", filepath.Dir(path))
	}
	p.Launch.Output = filepath.Clean(from.Path(path))
	return nil
}

// Calls is the most model calls that the run can take, retries aside.
func (p *Plan) Calls() int { return max(len(p.parts()), 1) * p.callsPerPart() }

func (p *Plan) callsPerPart() int { return p.Protocol.Turns(p.Start.Settings, len(p.Launch.Seats)) }

// parts are the files with the patch of a review that takes its change in several.
func (p *Plan) parts() []string {
	if p.Start.Change == nil {
		return nil
	}
	return p.Start.Change.Parts
}

// seatNames lists the seats, each as kind or kind:model.
func (p *Plan) seatNames() (seats []string) {
	for _, spec := range p.Launch.Seats {
		seats = append(seats, strings.TrimSuffix(spec.Kind.Name+":"+spec.Model, ":"))
	}
	return seats
}

// seatList joins seats for a line of text. Of many, it names each kind once.
func seatList(seats []string) string {
	if n := len(seats); n > 5 {
		return fmt.Sprintf("up to %d seats of %s", n, strings.Join(slices.Compact(slices.Sorted(slices.Values(seats))), ", "))
	}
	return cmp.Or(strings.Join(seats, ", "), "no seats")
}

// Summary says in one line what is about to start.
func (p *Plan) Summary() string {
	s := p.Start.Settings
	calls := prose.Plural(p.Calls(), "model call")
	if p.Start.Scripted {
		calls = prose.Plural(p.Calls(), "scripted turn")
	}
	if n := len(p.parts()); n > 0 {
		calls += fmt.Sprintf(" for %d parts", n)
	}
	aside := "retries"
	if s.Experiments == "on" {
		aside += " and experiments"
	}
	reads := s.Context
	if s.Pattern == "fix" { // its context is neutral only because every session works where the fix is made
		reads = map[bool]string{true: "in place", false: "worktree"}[s.InPlace]
	}
	return fmt.Sprintf("%s · %s · %s · %s · web %s · at most %s, %s aside",
		s.Pattern, seatList(p.seatNames()), s.Mode, reads, s.Web, calls, aside)
}

func (p *Plan) id() string {
	return "council-" + p.Start.Topic + time.Now().Format("-20060102-1504")
}

// Create makes the run's directory, and returns the run locked.
func (p *Plan) Create() (_ *runs.Run, err error) {
	defer func() { p.pending.End() }()
	if err := p.snapshot(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = snapshot.Remove(p.Launch.Snapshot) // the first error is the one to tell
		}
	}()
	scratch, err := os.MkdirTemp("", "council-")
	if err == nil {
		p.Launch.Scratch, err = filepath.EvalSymlinks(scratch) // the CLIs and Herdr report real paths
	}
	if err != nil {
		return nil, err
	}
	var dir string
	if p.Start.Run, dir, err = journal.Claim(p.id(), p.runDir); err != nil {
		return nil, errors.Join(err, os.Remove(scratch))
	}
	return p.createIn(dir)
}

func (p *Plan) createIn(dir string) (*runs.Run, error) {
	private, err := json.MarshalIndent(p.Launch, "", "  ")
	if err != nil {
		return nil, err
	}
	p.files[record.LaunchFile] = string(private)
	if err := p.pending.Expect(filepath.Join(dir, record.LaunchFile)); err != nil {
		return nil, err
	}
	return runs.Create(dir, p.Start, p.files)
}
