package launch

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"unicode/utf8"

	"council/internal/chamber"
	"council/internal/config"
	"council/internal/git"
	"council/internal/hint"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/secret"
	"council/internal/worktree"
)

// continueBuild starts a follow-up from the earlier run's build, unless the project already has it.
func (p *Plan) continueBuild(o *config.Options, earlier *runs.Run) error {
	if p.Start.Project != earlier.Project {
		return p.followElsewhere(o, earlier)
	}
	target, built := earlier.Target()
	changes, err := earlier.Changes()
	if err != nil || len(changes) == 0 || built && target.Branch == "" {
		return err
	}
	l, err := earlier.Launch()
	if err != nil {
		return err
	}
	top, _ := git.Top(p.Launch.Cwd)
	writes, conflict := o.Mode == record.Edit, worktree.Fits(top, changes)
	switch {
	case conflict != nil && needsEdits(writes, earlier) && !errors.As(conflict, new(worktree.ConflictError)):
		return fmt.Errorf("the earlier build could not be compared with your files: %w", conflict)
	case earlier.Applied():
		if committed, err := worktree.Committed(top, changes); committed || o.InPlace || conflict != nil || err != nil {
			return err // the user has gone on from it
		}
	}
	p.Launch.Earlier = worktree.Lineage{Changes: changes}
	if conflict != nil {
		p.Launch.Earlier.Commit = cmp.Or(target.Tip(top), l.Earlier.Commit, "HEAD")
	}
	if conflict != nil && writes {
		if o.InPlace {
			return hint.With(conflict, "leave out --in-place, to continue in a worktree")
		}
		p.warn("The build of "+changes[len(changes)-1].Run+" conflicts with what you changed since, so this one continues from it alone.", "")
	}
	if needsEdits(writes, earlier) {
		p.earlierEdits = changes
	}
	if earlier.WorkedOn() {
		p.warn("The earlier build's worktree was worked on since. A follow-up leaves its uncommitted edits behind, "+
			"and council apply brings over neither those nor its commits.", "")
	}
	p.attachBuilds(changes)
	return nil
}

// followElsewhere is continueBuild in another project. That gets neither the earlier build nor its edit mode.
func (p *Plan) followElsewhere(o *config.Options, earlier *runs.Run) error {
	changes, err := earlier.Changes()
	l, err2 := earlier.Launch()
	if err = cmp.Or(err, err2); err != nil {
		return err
	}
	asked := o.Given("mode") || o.Given("pattern") && p.Pattern.Writes
	if o.Mode == record.Edit && (len(changes) > 0 || !asked) {
		return hint.With(errors.New("that build belongs to another project"), "follow it up from "+l.Cwd)
	}
	if !earlier.Applied() {
		p.attachBuilds(changes)
	}
	return nil
}

func (p *Plan) attachBuilds(changes []worktree.Edit) {
	for i, c := range changes {
		text := secret.MaskedPatch(string(c.Patch))
		if !utf8.ValidString(text) || len(text) > MaxTask {
			text = "It is too long to show, or not text."
		}
		p.attach(fmt.Sprintf("what earlier build %d changed; the next build starts with it, though your files may lack it", i+1),
			fmt.Sprintf("earlier/changes-%d.diff", i+1), text)
	}
}

// needsEdits reports whether the snapshot of a follow-up is to have the earlier run's build.
func needsEdits(writes bool, earlier *runs.Run) bool { return writes || !earlier.Applied() }

// editsOf returns the earlier builds that a snapshot for a stored run needs.
func editsOf(run record.Start, l chamber.Launch) []worktree.Edit {
	followed, err := runs.Read(filepath.Join(journal.Runs(), run.Follows)) // it may have been removed
	if err != nil || run.Project == followed.Project && needsEdits(run.Settings.Mode == record.Edit, followed) {
		return l.Earlier.Changes
	}
	return nil
}

// checkTarget refuses a build that could not start, and names the user's files that its worktree will lack.
func (p *Plan) checkTarget(inPlace bool) error {
	if err := worktree.Writable(p.Launch.Cwd, inPlace); err != nil {
		return err
	}
	top, isGit := git.Top(p.Launch.Cwd)
	if !isGit || inPlace || p.Launch.Earlier.Commit != "" {
		return nil
	}
	lacks, err := worktree.LeftOut(top)
	p.noteFiles("Not in the build's worktree, being untracked and hidden, secret, unreadable, a repository or a link that leads out",
		lacks, " To include a file, git add it.")
	return err
}
