package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"council/internal/agent"
	"council/internal/chamber"
	"council/internal/config"
	"council/internal/git"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/runs"
)

// Both lists name what is allowed, so that a new pattern or checkpoint is the user's until it is added.
var (
	// patterns write nothing to the project, as collaborate and consult do.
	patterns = []string{"council", "opinion", "debate", "panel", "lead", "tracks"}
	// checkpoints ask about the subject, and give no permission that a start does not.
	checkpoints = []string{"needs", "round-limit", "decide", "dropped", "refinement", "revision", "clarify", "tracks", "disagreement"}
)

// checkPlace refuses to serve a researcher, or where the project could supply the config or the runs.
func (s Server) checkPlace() error {
	if info, err := os.Stat(s.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no directory %s", s.Dir)
	}
	for _, path := range []string{config.Path(), journal.Runs()} {
		if !filepath.IsAbs(path) {
			return hint.With(fmt.Errorf("%s would be read from the project", path), "give the server an absolute HOME, and absolute XDG_ directories if any")
		}
	}
	if os.Getenv(agent.InsideVariable) != "" || inSeatDirectory() {
		return errors.New("a researcher inside a council cannot hold another")
	}
	return nil
}

// inSeatDirectory knows a seat whose CLI passes no variables to its servers.
func inSeatDirectory() bool {
	return slices.ContainsFunc(runs.List(), func(s runs.Summary) bool {
		if s.Status != record.Running {
			return false
		}
		r, err := runs.Read(s.Dir)
		if err != nil {
			return false
		}
		l, _ := r.Launch() // without one, no seat sits
		here, _ := os.Getwd()
		return within(l.Scratch, here) || within(l.Snapshot, here)
	})
}

// within reports whether path, with its links followed, is dir or lies below it.
func within(dir, path string) bool {
	if dir == "" {
		return false
	}
	dir, err := filepath.EvalSymlinks(dir)
	path, err2 := filepath.EvalSymlinks(path)
	rel, err3 := filepath.Rel(dir, path)
	return errors.Join(err, err2, err3) == nil && filepath.IsLocal(rel)
}

// find opens one of this project's filed runs. Any other directory could be forged, and a run names its seats' commands.
func (s Server) find(name string) (*runs.Run, error) {
	if strings.ContainsAny(name, "/.") {
		return nil, fmt.Errorf("%q is a path: give a run's id, or last", name)
	}
	r, err := s.driver(io.Discard).Read(name)
	if err != nil {
		return nil, err
	}
	return r, s.checkOurs(r, name)
}

func (s Server) checkOurs(r *runs.Run, name string) error {
	if _, filed := runs.Filed(r.Dir); !filed || r.Project != runs.Project(s.Dir) {
		return fmt.Errorf("%q is not one of this project's runs", name)
	}
	return nil
}

func checkPattern(name string) error {
	if !slices.Contains(patterns, name) {
		return hint.With(fmt.Errorf("the pattern %q is not offered here: choose %s", name, strings.Join(patterns, ", ")),
			"a change has the review tool, and the user starts whatever writes with council run")
	}
	return nil
}

// checkContext refuses live, where a CLI would run the hooks and servers of the project's own settings.
func checkContext(name string) error {
	if name != "" && name != record.Neutral && name != record.Repo {
		return fmt.Errorf("the context is neutral or repo here, not %q", name)
	}
	return nil
}

// configuredLive reports whether the user's config asks for the context that checkContext refuses.
// The start itself reports a config that cannot be read.
func (s Server) configuredLive() bool {
	o := config.Defaults()
	o.Dir = s.Dir
	return o.Load("") == nil && strings.EqualFold(strings.TrimSpace(o.Context), record.Live)
}

// agentName admits nothing that a flag parser, a path or a custom command's shell would read as more than a name.
const agentName = `^\w[\w.-]*(:\w[\w-]*([./:]\w[\w-]*)*(\[\w+\])?)?$`

func checkAgents(agents []string) error {
	for _, given := range agents {
		if !regexp.MustCompile(agentName).MatchString(given) {
			return fmt.Errorf("%q is not a kind or kind:model", given)
		}
	}
	return nil
}

func checkNoFlags(words ...string) error {
	for _, word := range words {
		if strings.HasPrefix(strings.TrimSpace(word), "-") {
			return fmt.Errorf("%q starts with a dash", word)
		}
	}
	return nil
}

func checkRange(text string) error {
	if len(strings.Fields(text)) > 1 {
		return fmt.Errorf("%q is more than one range", text)
	}
	return checkNoFlags(strings.Split(text, ".")...) // either end, too
}

// isForeign reports whether an end of a range is anything but a commit that a ref here leads to. A review of a pull request
// leaves its commits and trees here, and naming one must not get its code the experiments that the pull request is denied.
func (s Server) isForeign(revisions string) bool {
	for end := range strings.SplitSeq(strings.Replace(strings.TrimSpace(revisions), "...", "..", 1), "..") {
		if end == "" {
			continue
		}
		ids, err := git.At(s.Dir).Text("rev-parse", "--revs-only", "--end-of-options", end)
		if err != nil || ids == "" {
			return true
		}
		for id := range strings.FieldsSeq(ids) { // HEAD^! is a commit and, each after a ^, its parents
			loose, err := git.At(s.Dir).Text("rev-list", "-1", strings.TrimPrefix(id, "^")+"^{commit}", "--not", "--all", "--")
			if err != nil || loose != "" {
				return true
			}
		}
	}
	return false
}

// checkInside keeps a caller from sending the vendors a file that its host would not let it read.
func (s Server) checkInside(path string) error {
	if err := cmp.Or(checkProject(s.Dir), checkNoFlags(path)); err != nil {
		return err
	}
	o := config.Options{Dir: s.Dir}
	if !within(s.Dir, o.Files().Path(path)) {
		return fmt.Errorf("there is no %q inside the project", path)
	}
	return nil
}

// whyOnlyTheUsers is empty unless a run writes, is live, is of a pattern that no tool starts, or lies where the caller may edit it.
func whyOnlyTheUsers(r *runs.Run) string {
	switch name := r.Settings.Pattern; {
	case r.Settings.Mode == record.Edit:
		return "go on with a run that writes"
	case name != "review" && name != "explain" && checkPattern(name) != nil:
		return "go on with a run of the pattern " + name
	case r.Settings.Context == record.Live:
		return "go on with a run that has --context live"
	case !within(journal.Runs(), r.Dir):
		return "go on with a run that has its own --run-dir"
	}
	return ""
}

func leftToUser(what, command string, r *runs.Run) error {
	return hint.With(errors.New("only the user can "+what), "ask them to run, in their own terminal: council "+command+" "+r.Run.Run)
}

// checkResumable leaves those runs to the user, and any question of permission.
func checkResumable(r *runs.Run) error {
	if why := whyOnlyTheUsers(r); why != "" {
		return leftToUser(why, "resume", r)
	}
	if q, paused := r.Pending(); paused && !slices.Contains(checkpoints, q.ID) {
		return leftToUser("answer the "+q.ID+" checkpoint", "resume", r)
	}
	return nil
}

// checkRelaunch is for a run of an earlier protocol. It goes on as a new run, which reads the project and the change again.
func checkRelaunch(r *runs.Run) error {
	if _, current := pattern.ProtocolOf(r.Start); current {
		return nil
	}
	l, err := r.Launch()
	if err != nil || r.Settings.Context == record.Neutral && l.Snapshot == "" {
		return err
	}
	began := Server{Dir: l.Cwd}
	if began.isForeign(l.Change.Range) {
		return leftToUser("go on with a run of an earlier protocol on a commit that no ref leads to", "resume", r)
	}
	return began.checkRepository()
}

// checkAnswer wants the choice by name, and among this question's: the run may reach another before it is held.
func checkAnswer(r *runs.Run, a answerArgs) error {
	if err := cmp.Or(checkResumable(r), checkRelaunch(r)); err != nil {
		return err
	}
	q, paused := r.Pending()
	switch choice, _ := q.Choice(a.Choice); {
	case choice == chamber.Replace:
		return checkAgents([]string{a.Text})
	case q.ID == "needs" && a.Choice == record.ChoiceProject:
		l, err := r.Launch()
		if err == nil {
			err = Server{Dir: l.Cwd}.checkRepository() // the snapshot is taken where the run began
		}
		return cmp.Or(err, chamber.Check(q, record.Answer{Choice: a.Choice, Text: a.Text}))
	case paused:
		return chamber.Check(q, record.Answer{Choice: a.Choice, Text: a.Text})
	case a.Choice == chamber.More.Name, a.Choice == "" && a.Text == "":
		return nil
	}
	return errors.New("the run is not paused at a checkpoint")
}
