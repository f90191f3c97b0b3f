package driver

import (
	"context"
	"errors"

	"council/herdr"
	"council/internal/agent"
	"council/internal/config"
	"council/internal/launch"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/report"
	"council/internal/runs"
)

// A Request asks for a new run.
type Request struct {
	// Options are config.Defaults, with what the user gave Set. The Driver supplies their Dir and Stdin.
	Options  config.Options
	Task     []byte // if nil, and there is no TaskFile, a person is asked for it
	TaskFile string
	Config   string // a file to read in place of the user's config
	DryRun   bool   // start nothing, and return a Preview

	// AttachPiped says that what waits on the Driver's In is material for the task.
	AttachPiped bool

	stored func() // if set, is called once the run is in the list
	reuse  bool   // a stored review of the same change stands for a new one

	replaces []*runs.Run // their idle panes are closed once the run is stored
}

// A Preview is what a dry run shows, with the questions that a person would be asked.
// The prompt comes last in its JSON, since an agent CLI shows its model only the start of a long output.
type Preview struct {
	Questions []launch.Question `json:"questions"`
	launch.Preview
}

// A start is a Request that is being turned into a run.
type start struct {
	Driver
	Request
	herdr *herdr.Client // nil for a headless run
}

func (d Driver) newStart(ctx context.Context, r Request) *start {
	files := d.files(ctx)
	r.Options.Dir, r.Options.Stdin = files.Dir, files.Stdin
	return &start{Driver: d, Request: r}
}

// Start makes a run and drives it until it ends or pauses. At a terminal, it first asks for the options that r leaves unset.
func (d Driver) Start(ctx context.Context, r Request) (_ State, err error) {
	s, person := d.newStart(ctx, r), d.terminal()
	asking := d.present() && !d.Yes && !r.DryRun
	if err := s.load(); err != nil {
		return State{}, err
	}
	asking = asking && !s.reviews()
	if err := s.findHerdr(ctx); err != nil {
		return State{}, err
	}
	task, err := s.task()
	if asking && r.Task == nil && r.TaskFile == "" {
		var typed string
		typed, err = person.Task(ctx)
		task = []byte(typed)
		defer func() {
			if err != nil && !errors.As(err, new(Exit)) && typed != "" {
				person.Printf("Nothing was started. Your task, to use again:\n%s", typed)
			}
		}()
	}
	if err != nil {
		return State{}, err
	}
	text, err := launch.Text(task)
	if err == nil && asking {
		err = person.Configure(ctx, &s.Options, text, launch.Installed(s.Options.Kinds))
	}
	if err != nil {
		return State{}, err
	}
	return s.launch(ctx, launch.Request{Task: task, Unasked: d.Yes})
}

// Followup starts a run from an earlier one's answer, with its seats and settings where r gives none.
func (d Driver) Followup(ctx context.Context, run string, r Request) (State, error) {
	earlier, err := d.origin(run)
	if err != nil {
		return State{}, err
	}
	r.replaces = d.replaced(run, earlier)
	return d.startFrom(ctx, earlier, r, launch.Request{Follows: earlier})
}

// replaced lists the runs that a follow-up or a fix takes over from: the origin, and the run that was named, if that is another.
func (d Driver) replaced(run string, origin *runs.Run) []*runs.Run {
	if named, err := d.Read(run); err == nil && named.Dir != origin.Dir {
		return []*runs.Run{origin, named}
	}
	return []*runs.Run{origin}
}

// startFrom starts next with the seats and settings of an earlier run, where r gives none.
func (d Driver) startFrom(ctx context.Context, earlier *runs.Run, r Request, next launch.Request) (State, error) {
	l, err := earlier.Launch()
	if err != nil {
		return State{}, err
	}
	s := d.newStart(ctx, r)
	if err := s.load(); err != nil {
		return State{}, err
	}
	settings := earlier.Settings
	if earlier.Outcome != nil {
		settings.Criteria = earlier.Outcome.Criteria
	}
	sameProject := earlier.Project == runs.Project(d.Dir)
	if l.Snapshot != "" && sameProject { // its researchers may have asked for one
		settings.Context = record.Repo
	}
	if launch.WantedExperiments(earlier) {
		settings.Experiments = "on"
	}
	s.Options.Inherit(settings, l.Agents, len(l.Seats))
	if !sameProject && next.Follows != nil {
		s.withholdProject()
	}
	if o := &s.Options; s.reviews() && !o.Given("diff") && !o.Given("staged") && !o.Given("pr") {
		o.Diff, o.Staged, o.PR, o.Branch = l.Change.Range, l.Change.Staged, l.Change.PR, l.Change.Branch
		config.Default(o, "path", &o.Paths, l.Change.Paths)
	}
	if !s.Options.Given("author") && !s.Options.Given("agents") {
		s.Options.Author = l.Author
	}
	l.Lend(s.Options.Kinds)
	for _, spec := range l.WithBackup() {
		// Here the same name may stand for another server, which was never meant to see the run.
		if (r.Config == "" || next.Continues != nil) && spec.Kind.Sort == agent.APIModel {
			s.Options.Kinds[spec.Kind.Name] = spec.Kind
		}
	}
	next.Task, err = s.task()
	if err == nil {
		err = s.findHerdr(ctx)
	}
	if err != nil {
		return State{}, err
	}
	if earlier.Scripted && !s.Options.Given("agents") {
		return s.launchScripted(ctx, next)
	}
	return s.launch(ctx, next)
}

// withholdProject keeps a follow-up from sharing this project because the user shared another one with the earlier run.
// A review and a fix check for themselves that this is the same repository.
func (s *start) withholdProject() {
	o := &s.Options
	if o.Given("context") || o.Context == record.Neutral || s.reviews() || o.Pattern == "fix" {
		return
	}
	o.Context = record.Neutral
	s.warn("That run was started in another project, so the researchers do not get this one's files. To share them: --context repo")
}

func (s *start) load() error {
	if err := s.Options.Load(s.Config); err != nil {
		return err
	}
	if _, err := pattern.Find(s.Options.Pattern); err != nil {
		return err
	}
	return s.Options.Validate()
}

func (s *start) reviews() bool {
	p, _ := pattern.Find(s.Options.Pattern) // load has refused an unknown one
	return p.Reviews
}

// task returns the task as it was given.
func (s *start) task() ([]byte, error) {
	switch {
	case s.TaskFile == "" && s.Task == nil && s.reviews():
		return []byte(record.ReviewTask), nil
	case s.TaskFile == "":
		return s.Task, nil
	case s.Task != nil:
		return nil, errors.New("give the task as text or with --task-file, not both")
	}
	return s.Options.Files().Bytes(s.TaskFile, launch.MaxTask)
}

// findHerdr connects, unless the run needs no Herdr.
func (s *start) findHerdr(ctx context.Context) (err error) {
	if !s.Options.Headless && !s.DryRun {
		s.herdr, err = connect(ctx)
	}
	if _, outside := herdr.FromEnv(); outside != nil && (s.reviews() || s.Options.Pattern == "fix") {
		s.Options.Headless = true
		return nil
	}
	return err
}

func (s *start) launch(ctx context.Context, r launch.Request) (_ State, err error) {
	r.Options, r.ByModel = &s.Options, s.ByModel
	if r.Piped, err = s.piped(ctx); err != nil {
		return State{}, err
	}
	if s.DryRun {
		return preview(ctx, r)
	}
	plan, err := launch.Prepare(ctx, r)
	if err != nil {
		return State{}, err
	}
	out := s.terminal()
	if plan.Check != "" {
		out.Say("Running the check: " + plan.Check)
		if err := plan.AttachCheck(ctx); err != nil {
			return State{}, err
		}
	}
	if r.Scripted {
		out.Warn(report.Scripted(plan.Start))
	}
	for _, warning := range plan.Warnings {
		s.warn(warning)
	}
	if s.reuse {
		found, unlock, err := s.reviewed(ctx, plan)
		if unlock == nil {
			return found, err
		}
		defer unlock()
		if !s.Detach { // a detached run looks interrupted until its own driver has started
			s.stored = unlock
		}
	}
	out.Say(plan.Summary())
	if !r.Scripted {
		out.Say(plan.Estimate().String())
	}
	run, err := plan.Create()
	if err != nil {
		return State{}, err
	}
	if s.stored != nil {
		s.stored()
	}
	for _, earlier := range s.replaces {
		s.closeIdle(ctx, earlier)
	}
	if s.herdr != nil {
		s.mentionIdle(ctx)
	}
	return s.drive(ctx, lockedRun{run: run, launch: plan.Launch, herdr: s.herdr})
}

func preview(ctx context.Context, r launch.Request) (State, error) {
	// The questions come first, since preparing fills in defaults.
	v := &Preview{Questions: launch.Questions(r.Options, string(r.Task), launch.Installed(r.Options.Kinds))}
	plan, err := launch.Prepare(ctx, r)
	if err != nil {
		return State{}, err
	}
	if v.Preview, err = plan.Preview(ctx); err != nil {
		return State{}, Failed(err)
	}
	if plan.Check != "" {
		v.Notices = append(v.Notices, "A dry run does not run the check. The run itself attaches its output.")
	}
	if !r.Options.Headless {
		if _, outside := connect(ctx); outside != nil {
			v.Notices = append(v.Notices, "This is not inside Herdr, so the run itself needs --headless.")
		}
	}
	return State{Preview: v}, nil
}
