package launch

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/agent"
	"council/internal/chamber"
	"council/internal/change"
	"council/internal/deps"
	"council/internal/git"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/snapshot"
	"council/internal/worktree"
)

// projectSettings names the settings files of every kind. Naming only those in use would reveal which kinds fill the seats.
func projectSettings(kinds map[string]agent.Kind) (names []string) {
	for _, k := range kinds {
		names = append(names, k.ProjectSettings...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// project returns the top of what a snapshot holds, and the folder in it that the run starts from, unless that is the top.
func (p *Plan) project() (top, folder string) {
	top, _ = git.Top(p.Launch.Cwd)
	return top, strings.Trim(strings.TrimPrefix(p.Launch.Cwd, top), "/")
}

// snapshot copies the project, if the run is to read a copy.
func (p *Plan) snapshot() (err error) {
	if p.Start.Settings.Context != record.Repo {
		return nil
	}
	s := snapshot.Spec{Tree: p.Launch.Tree, Named: p.named, Settings: p.projectSettings, Except: filepath.Dir(journal.Runs())}
	s.Project, p.Launch.Folder = p.project()
	if change := p.Start.Change; change != nil {
		s.OldNames = map[string]string{}
		for _, f := range slices.Concat(change.Files, change.LeftOut) {
			s.Changed, s.OldNames[f.Path] = append(s.Changed, f.Path), f.From
		}
	}
	if p.pending, err = snapshot.BeginLaunch(); err != nil {
		return fmt.Errorf("no snapshot of the project could be made: %w", err)
	}
	s.Launch = p.pending.ID
	var lacks []string
	if s.Tree == (git.Tree{}) { // a diff's head stays as it is
		s.Changes = p.earlierEdits
	}
	p.Launch.Snapshot, lacks, err = s.Take()
	if errors.As(err, new(worktree.ConflictError)) {
		p.Start.Notices = append(p.Start.Notices,
			"The snapshot is of the earlier build without your later changes, since "+inert.Clip(err.Error(), 400)+".")
		s.Tree.Commit = cmp.Or(p.Launch.Earlier.Commit, "HEAD")
		p.Launch.Snapshot, lacks, err = s.Take()
	}
	if err == nil {
		switch {
		case p.Pattern.Reviews:
			err = cmp.Or(p.disarmInstructions(s.Project, p.Start.Change.Base), p.addExtras(s))
		case p.Launch.Change.PR != "":
			err = p.disarmInstructions(s.Project, p.Start.Change.Base)
		case p.Launch.ReviewedBase != "":
			err = p.disarmInstructions(s.Project, p.Launch.ReviewedBase)
		}
		if err = cmp.Or(err, addHistory(p.Launch.Snapshot, s)); err != nil {
			err = errors.Join(err, snapshot.Remove(p.Launch.Snapshot))
		}
	}
	if err != nil {
		err = fmt.Errorf("no snapshot of the project could be made: %w", err)
		if p.Pattern.Reviews {
			return err
		}
		return hint.With(err, "--context live needs none")
	}
	if len(lacks) > 0 {
		const why = "being untracked and hidden or secret, unreadable, absent or a link that leads out"
		p.Start.Notices = append(p.Start.Notices, "Not in the snapshot, "+why+": "+inert.Clip(strings.Join(lacks, ", "), 400))
	}
	return nil
}

// addExtras gives a review's snapshot the old version of each changed file, and the source of the dependencies.
func (p *Plan) addExtras(s snapshot.Spec) error {
	c, root := p.Start.Change, p.Launch.Snapshot
	var old []string
	for _, f := range slices.Concat(c.Files, c.LeftOut) {
		old = append(old, cmp.Or(f.From, f.Path))
	}
	before, err := change.BaseFiles(s.Project, c.Base, old)
	if err != nil {
		return err
	}
	for name, text := range before {
		p.extras[snapshot.Before+"/"+name] = text
	}
	search := deps.Search{Project: s.Project, Head: root, Changed: s.Changed, OldNames: s.OldNames, Pull: p.Launch.Change.PR != ""}
	if search.Base, err = change.LinkedBaseFiles(s.Project, c.Base, search.BaseFiles()); err != nil {
		return err
	}
	err = snapshot.AddExtras(root, p.extras, search.Sources(deps.Budget{Bytes: 12 << 20, Files: 2000}))
	for _, name := range s.Settings {
		err = cmp.Or(err, snapshot.MakeInert(root, filepath.Join(snapshot.Extras, snapshot.Before, filepath.Base(name))))
	}
	return err
}

// LateSnapshot returns what takes the snapshot of a run that began without one.
func LateSnapshot(l chamber.Launch, r *runs.Run) func(store func(chamber.Project) error) error {
	return func(store func(chamber.Project) error) error {
		o, err := configOf(l)
		if err != nil {
			return err
		}
		p := Plan{Launch: l, projectSettings: projectSettings(o.Kinds), earlierEdits: editsOf(r.Start, l)}
		p.Start.Settings.Context, p.Start.Change = record.Repo, r.Change
		defer func() { p.pending.End() }()
		if err = p.snapshot(); err == nil {
			err = p.pending.Expect(filepath.Join(r.Dir, record.ProjectFile))
		}
		if err == nil {
			err = store(chamber.Project{Snapshot: p.Launch.Snapshot, Folder: p.Launch.Folder, Notices: p.Start.Notices})
		}
		if err != nil {
			_ = snapshot.Remove(p.Launch.Snapshot) // the first error is the one to tell
		}
		return err
	}
}
