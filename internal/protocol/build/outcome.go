package build

import (
	"cmp"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/lazy"
	"council/internal/record"
	"council/internal/secret"
)

var binaryContent = lazy.Regexp(`(?m)^GIT binary patch\n(?:(?:literal|delta) \d+\n(?:\S+\n)*\n?)+`)

// Review has the seats that did not build review all that was built so far, and reports whether anything was.
// If every seat has built, they all review, since each gets a new session.
func (b *Builder) Review(name string) bool {
	now := b.snapshot(name)
	if now == b.start {
		return false
	}
	reviewers := slices.DeleteFunc(b.Live(), func(s *chamber.Seat) bool { return slices.Contains(b.wrote, s.Name) })
	if len(reviewers) == 0 {
		reviewers = b.Live()
	}
	b.Inspect(b.Chamber, reviewers, b.target, func() string {
		patch, err := b.history.Diff(b.start, now)
		b.Must(err)
		return strings.ToValidUTF8(secret.MaskedPatch(binaryContent().ReplaceAllString(patch, "It is binary.\n")), "\ufffd")
	})
	return true
}

// Conclude adds the build's diff and its review to o. guarded is the snapshot since which no builder should have changed the check, if there is one.
func (b *Builder) Conclude(o *record.Outcome, checks record.Section, check, guarded string) {
	end := b.lastSnapshot(b.start)
	if touched := b.touchedCheck(check, b.start, cmp.Or(guarded, b.start), end); len(touched) > 0 {
		o.Check = cmp.Or(o.Check, record.CheckDoubtful)
		o.Note("A builder changed the check itself: " + strings.Join(touched, ", ") + ".")
	}
	if b.skipped {
		o.Short = true
		o.Note("A task did not finish; see the deviations.")
	}
	diff := b.Capture(record.DiffFile, func() string {
		patch, err := b.history.Diff(b.start, end)
		b.Must(err)
		return patch
	})
	changes := record.Section{Title: "The changes", Blocks: []record.Block{{File: diff.Path}}}
	place := "The changes are in " + b.where + "; nothing was committed."
	if diff.Text == "" {
		changes.Blocks, o.Short, place = nil, true, "No file was changed in "+b.where+"."
	}
	if b.Last.Verdict != "" && diff.Text != "" { // a later attempt may have undone all that was reviewed
		o.Unfinished = o.Short
		o.Inspection, o.Short = &b.Last, o.Short || b.Last.Verdict != record.Pass
		o.Headline = append(o.Headline, "The review of what was built: "+b.Last.Verdict+".")
	}
	o.Headline = append(o.Headline, place)
	o.Locate(place, b.Run, diff.Text != "", b.target.Branch == "", b.onTop)
	o.Sections = append(o.Sections, changes, checks, b.reports)
}
