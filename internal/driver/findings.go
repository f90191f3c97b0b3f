package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"council/internal/change"
	"council/internal/dismissal"
	"council/internal/hint"
	"council/internal/launch"
	"council/internal/lazy"
	"council/internal/pattern"
	reviewing "council/internal/protocol/findings"
	"council/internal/record"
	"council/internal/runs"
)

// origin reads a run. For a fix or an explanation it reads the run that they are about, so that "last" goes on working after them.
func (d Driver) origin(run string) (*runs.Run, error) {
	r, err := d.Read(run)
	if err != nil {
		return nil, err
	}
	for err == nil && isLinked(r) {
		r, err = r.Origin()
	}
	return r, Failed(err)
}

func isLinked(r *runs.Run) bool {
	p, _ := pattern.Find(r.Settings.Pattern) // one that is unknown is not
	return p.Linked
}

// findingsOf returns the findings of a finished review that ids name, each once.
func findingsOf(r *runs.Run, ids []string) (named []record.Finding, err error) {
	if r.Outcome == nil || r.Outcome.Review == nil {
		return nil, hint.With(fmt.Errorf("%s is no finished review", r.Run.Run), "council list review finds one")
	}
	all := slices.Concat(r.Outcome.Review.Findings, r.Outcome.Review.Fixed)
	for _, id := range ids {
		at := slices.IndexFunc(all, func(f record.Finding) bool { return strings.EqualFold(f.ID, id) })
		if at < 0 {
			return nil, hint.With(fmt.Errorf("%s has no finding %q", r.Run.Run, id), "council show "+r.Run.Run+" lists them")
		}
		if !slices.ContainsFunc(named, func(f record.Finding) bool { return f.ID == all[at].ID }) {
			named = append(named, all[at])
		}
	}
	return named, nil
}

// Fix starts a build that mends the named findings of a review, or else all that fail it.
func (d Driver) Fix(ctx context.Context, run string, ids []string, r Request) (State, error) {
	review, err := d.origin(run)
	if err != nil {
		return State{}, err
	}
	named, err := findingsOf(review, ids)
	if len(ids) == 0 && err == nil {
		named, err = d.failing(review)
	}
	if err != nil {
		return State{}, err
	}
	var listed []string
	for i, f := range named {
		named[i].Status, listed = record.Unconfirmed, append(listed, f.ID) // the user wants it mended, whatever was said of it
		if f.Stands() {
			named[i].Status = f.Status
		}
	}
	r.Task = []byte("Mend " + strings.Join(listed, ", ") + " of the review, and change nothing else.")
	if err := r.Options.Set("pattern", "fix"); err != nil {
		return State{}, err
	}
	r.replaces = d.replaced(run, review)
	return d.startFrom(ctx, review, r, launch.Request{Follows: review, Findings: named})
}

// failing returns the findings that fail a review, less those that the user has dismissed since.
func (d Driver) failing(review *runs.Run) ([]record.Finding, error) {
	dismissed, err := dismissal.Of(d.Dir).List()
	all := slices.DeleteFunc(slices.Clone(review.Outcome.Review.Findings), func(f record.Finding) bool {
		return !f.Fails(review.Settings.FailOn) || isDismissed(dismissed, f, review.Outcome.Review)
	})
	if len(all) == 0 && err == nil {
		err = hint.With(fmt.Errorf("no finding fails %s", review.Run.Run), "name those to mend, as in: council fix "+review.Run.Run+" F1")
	}
	return all, err
}

// isDismissed reports whether one of the dismissals holds for a finding of the review.
func isDismissed(all []dismissal.Dismissal, f record.Finding, review *record.Review) bool {
	return slices.ContainsFunc(all, func(d dismissal.Dismissal) bool { return reviewing.Dismisses(d.Finding, f, review.Findings) })
}

// IsFinding reports whether a word is a finding's id.
func IsFinding(word string) bool { return findingID().MatchString(word) }

var findingID = lazy.Regexp(`^[Ff]\d+$`)

// Explain puts r's task to one seat, as a question about a run or one of its findings. It opens no workspace.
func (d Driver) Explain(ctx context.Context, run, id string, r Request) (State, error) {
	earlier, err := d.Read(run)
	if err != nil {
		return State{}, err
	}
	for isLinked(earlier) && (id != "" || earlier.Settings.Pattern != "fix") { // without a finding, a fix is itself the subject
		if earlier, err = earlier.Origin(); err != nil {
			return State{}, Failed(err)
		}
	}
	next := launch.Request{Follows: earlier}
	if id != "" {
		if next.Findings, err = findingsOf(earlier, []string{id}); err != nil {
			return State{}, err
		}
		if r.TaskFile == "" {
			r.Task = []byte("About the finding " + next.Findings[0].ID + ": " + cmp.Or(string(r.Task), "explain it."))
		}
	}
	if err := errors.Join(r.Options.Set("pattern", "explain"), r.Options.Set("headless", "true")); err != nil {
		return State{}, err
	}
	return d.startFrom(ctx, earlier, r, next)
}

// dismissable finds a finding of a review of this project.
func (d Driver) dismissable(run, id string) (*runs.Run, record.Finding, error) {
	r, err := d.origin(run)
	if err != nil {
		return nil, record.Finding{}, err
	}
	named, err := findingsOf(r, []string{id})
	if err != nil {
		return nil, record.Finding{}, err
	}
	return r, named[0], d.checkProject(r)
}

// checkProject refuses a review that is of none of this repository's commits.
func (d Driver) checkProject(review *runs.Run) error {
	if review.Project != runs.Project(d.Dir) && !change.HasCommit(d.Dir, review.Change.Base) {
		return hint.With(errors.New("that review was of another project"), "run this there")
	}
	return nil
}

// Dismiss records the user's word that a finding is to fail no review of this project, for as long as its code stays the same.
func (d Driver) Dismiss(run, id, reason string) (record.Finding, error) {
	r, f, err := d.dismissable(run, id)
	if err == nil && strings.TrimSpace(reason) == "" {
		err = hint.With(errors.New("a dismissal needs a reason, which later reviewers are told"), `as in: council dismiss last F2 "refunds are negative"`)
	}
	if err != nil {
		return f, err
	}
	return f, Failed(dismissal.Of(d.Dir).Add(r.Run.Run, f, strings.TrimSpace(reason)))
}

// Undismiss takes that word back. The run may be the one that it was given on, even if that is removed, or a later one.
func (d Driver) Undismiss(run, id string) (f record.Finding, err error) {
	store := dismissal.Of(d.Dir)
	all, err := store.List()
	if err != nil {
		return f, Failed(err)
	}
	var among []record.Finding // those of which a dismissal holds for one
	if at := slices.IndexFunc(all, func(x dismissal.Dismissal) bool { return x.Run == run && strings.EqualFold(x.ID, id) }); at >= 0 {
		f = all[at].Finding
		for _, x := range all {
			among = append(among, x.Finding)
		}
	} else {
		var r *runs.Run
		if r, f, err = d.dismissable(run, id); err != nil {
			return f, err
		}
		among = r.Outcome.Review.Findings
	}
	if all = slices.DeleteFunc(all, func(x dismissal.Dismissal) bool { return !reviewing.Dismisses(x.Finding, f, among) }); len(all) == 0 {
		return f, hint.With(fmt.Errorf("%s is not dismissed", f.ID), "council dismiss --list shows those that are")
	}
	for _, x := range all {
		err = errors.Join(err, store.Remove(x))
	}
	return f, Failed(err)
}
