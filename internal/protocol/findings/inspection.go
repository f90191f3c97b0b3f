package findings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"council/internal/chamber"
	"council/internal/diff"
	"council/internal/protocol"
	"council/internal/record"
	"council/internal/worktree"
)

// Inspections are the reviews of a build's diff, one for each attempt. Each is quick, has no clerk, and follows up the one before.
type Inspections struct {
	Last record.Review // before the first: the findings that the build is to mend, if any
	n    int
	// demanded are the ids of those findings. Each fails the build until it is fixed, whatever its severity.
	demanded  []string
	dismissed []record.Finding // by the user, and not among those
}

// NewInspections starts with the findings that the run was given.
func NewInspections(load func(string) string) (*Inspections, error) {
	given, err := stored(load, record.EarlierFindingsFile)
	dismissed, err2 := stored(load, record.DismissedFile)
	in := &Inspections{Last: given, dismissed: dismissed.Findings}
	for _, f := range given.Findings {
		in.demanded = append(in.demanded, f.ID)
		in.dismissed = slices.DeleteFunc(in.dismissed, func(d record.Finding) bool {
			return Dismisses(d, f, nil) && (f.Status == record.Dismissed || f.Line == d.Line) // or else f is its twin
		})
	}
	return in, cmp.Or(err, err2)
}

// InspectionTurns is the most turns that one inspection takes with n reviewers. With none, the builder reviews.
func InspectionTurns(n int) int { return 2 * max(n, 1) }

// Open returns the findings that fail the build.
func (in *Inspections) Open(failOn string) []record.Finding {
	return slices.DeleteFunc(slices.Clone(in.Last.Findings), func(f record.Finding) bool {
		return !f.Fails(failOn) && !slices.Contains(in.demanded, f.ID)
	})
}

func (in *Inspections) nextStep() string { return fmt.Sprint("inspect-", in.n+1) }

func diffFile(step string) string { return step + "/built.diff" }

// Inspect has reviewers, each in a new session in the target, review the patch of what was built there.
func (in *Inspections) Inspect(c *chamber.Chamber, reviewers []*chamber.Seat, target worktree.Target, patch func() string) {
	step := in.nextStep()
	from := &seats{Chamber: c, built: target}
	from.subject = in.subject(c.Settings, c.Capture(diffFile(step), patch).Text)
	for _, s := range reviewers {
		from.reviewers = append(from.reviewers, c.Visit(s, step, target, false))
	}
	in.take(conduct(from, from.subject))
	for _, s := range from.reviewers {
		c.Leave(s)
	}
}

// subject asks again about what was found fixed, since another attempt may have undone that.
func (in *Inspections) subject(settings record.Settings, patch string) subject {
	settings.Quick, settings.Align = true, "lexical"
	s := subject{settings: settings, patches: []string{patch}, inspection: in.nextStep(), dismissed: in.dismissed}
	s.earlier.Numbered = in.Last.Numbered
	s.earlier.Findings = slices.DeleteFunc(slices.Concat(in.Last.Findings, in.Last.Fixed), func(f record.Finding) bool {
		return f.Status == record.Refuted
	})
	for _, path := range slices.Sorted(maps.Keys(diff.Parse(patch))) {
		s.change.Files = append(s.change.Files, record.ChangedFile{Path: path})
	}
	return s
}

func (in *Inspections) take(r *review) {
	in.Last, in.n = r.Review, in.n+1
	shown := func(f record.Finding) bool { return !f.Earlier || len(f.Checks) > 0 || f.Proof.StillFails() }
	if open := in.Open(r.settings.FailOn); slices.ContainsFunc(open, shown) {
		in.Last.Verdict = record.Fail
	} else if len(open) > 0 { // only because nobody answered
		in.Last.Verdict = record.Incomplete
	}
}

// RecountInspections goes through a build's inspections again on the raw replies. It returns "" if there were none.
func RecountInspections(a *protocol.Audit) string {
	if a.Outcome == nil || a.Outcome.Inspection == nil && a.Files[diffFile("inspect-1")] == "" {
		return ""
	}
	if a.Outcome.Inspection == nil && a.Outcome.Short && a.Content[record.DiffFile] == "" {
		return "" // all that was reviewed was undone
	}
	load := func(path string) string { return a.Content[path] }
	in, err := NewInspections(load)
	if err != nil {
		a.Fail("%v", err)
	}
	for a.Files[diffFile(in.nextStep())] != "" {
		s := in.subject(a.Settings, load(diffFile(in.nextStep())))
		in.take(conduct(newRecorded(a, s.inspection), s))
	}
	if in.n == 0 || !record.Same(&in.Last, a.Outcome.Inspection) || in.Last.Verdict != record.Pass && !a.Outcome.Short {
		a.Fail("the outcome does not have the findings and the verdict that the reviews of the build give")
	}
	return "the reviews of what was built add up to " + in.Last.Verdict
}
