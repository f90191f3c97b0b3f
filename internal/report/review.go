package report

import (
	"cmp"
	"fmt"
	"slices"

	"council/internal/prose"
	"council/internal/record"
)

// A Review is a review of a change, in the words and the order that every view uses.
type Review struct {
	Of    string         // the project, the branch and the subject, as plain text; empty if the run has none of them
	Scope []string       // the commits and the files, those that nobody read included, as lines of Markdown
	Asked []record.Quote // the user's own task and criteria
	Gaps  []record.Quote

	Findings, Older, Fixed, Refuted []Finding // each by severity
	Elsewhere                       []string  // where the findings are that this view lacks
}

// The titles of a review's parts.
const (
	ScopeTitle    = "What was reviewed"
	GapsTitle     = "What the review missed"
	FindingsTitle = "Findings"
	OlderTitle    = "Older than the change"
	FullTitle     = "What to fix first"
	FixedTitle    = "Fixed since the last review"
	RefutedTitle  = "Refuted by the other reviewers"
	MoreTitle     = "What each reviewer said"
)

// All is every finding, those that stand first.
func (r Review) All() []Finding { return slices.Concat(r.Findings, r.Older, r.Fixed, r.Refuted) }

// Index is the findings to list by one line each. A single one that is shown in full needs no index.
func (r Review) Index() []Finding {
	if len(r.Findings) == 1 && r.Findings[0].Full {
		return nil
	}
	return r.Findings
}

// InFull is the findings that every view shows whole.
func (r Review) InFull() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return !f.Full })
}

// Folded is those of findings that a short view gives one line each.
func Folded(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Full })
}

// review makes d the digest of a review.
func (d *Digest) review(run *record.Run, o record.Outcome, task string) {
	change := *run.Change
	r := &Review{Of: joined(change.Project, change.Branch, change.Subject), Scope: scope(change)}
	// A seat that is asked again may send the same unreadable reply.
	r.Gaps = slices.CompactFunc(slices.Clone(o.Review.Gaps), func(a, b record.Quote) bool { return a.By == b.By && a.Text == b.Text })
	d.Review, d.Next = r, nextSteps(run, *o.Review)
	if task != "" && task != record.ReviewTask {
		r.Asked = append(r.Asked, record.Quote{By: "The task", Text: task})
	}
	if criteria := cmp.Or(o.Criteria, run.Settings.Criteria); criteria != "" {
		r.Asked = append(r.Asked, record.Quote{By: "The criteria", Text: criteria})
	}
	for _, stored := range slices.Concat(o.Review.Findings, o.Review.Fixed) {
		f, list := newFinding(run.Start, stored), &r.Findings
		switch {
		case f.Status == record.Dismissed: // the summary counts them
			continue
		case f.Status == record.Refuted:
			list = &r.Refuted
		case f.Status == record.Fixed:
			list = &r.Fixed
		case f.Origin == record.Older:
			list = &r.Older
		default:
			f.Full = f.Severity != "low" || f.Fails(run.Settings.FailOn)
		}
		*list = append(*list, f)
	}
	files := record.Table{Head: []string{"File", "Change", "Lines", "Left out"}}
	for _, f := range slices.Concat(change.Files, change.LeftOut) {
		if f.From != "" {
			f.Status += " from " + prose.Span(f.From)
		}
		files.Add("", prose.Span(f.Path), f.Status, fmt.Sprintf("+%d −%d", f.Added, f.Removed), f.Reason)
	}
	if len(change.LeftOut) == 0 {
		files.Head = files.Head[:3]
		for i := range files.Rows {
			files.Rows[i].Cells = files.Rows[i].Cells[:3]
		}
	}
	s := record.Section{Title: "The changed files"}
	s.Table(files)
	d.Evidence = filled(append(d.Evidence, s))
}

// story says what n reviewers did, after their name.
func (r Review) story(run record.Start, n int) string {
	checked := slices.ContainsFunc(r.All(), func(f Finding) bool { return !f.Earlier && len(f.Checks) > 0 })
	did := " searched this change for defects alone"
	if n > 1 {
		did = " each" + did
	}
	if parts := len(run.Change.Parts); parts > 1 {
		did += fmt.Sprintf(", in %d parts", parts)
	}
	if hasAngles(run) && n > 1 {
		did += ", from different angles"
	}
	if slices.ContainsFunc(r.All(), func(f Finding) bool { return f.Earlier }) {
		did += ", and looked again at what an earlier review found"
	}
	switch {
	case !hasAngles(run) && checked:
		return did + ", then tried to refute the findings that only others had reported."
	case !hasAngles(run):
		return did + "."
	case run.Settings.Quick && checked:
		return did + ". They took no second look, and checked only the findings that would fail the change."
	case run.Settings.Quick:
		return did + ". There was no second look."
	case checked:
		return did + ". Then each checked what the others had found, and took a second look for what all had missed."
	}
	return did + ". A second look followed, for what had been missed."
}

// hasAngles reports whether a review is of a protocol with angles and a second look, which the first one lacked.
func hasAngles(run record.Start) bool { return run.Protocol != "" && run.Protocol != "review/1" }

// reviewers counts the seats that searched. Each has a turn for every part, and the clerk has none.
func reviewers(run *record.Run) int {
	seats := map[string]bool{}
	for _, id := range run.Verdict.Reviews {
		if t := run.Turns[id]; t != nil {
			seats[t.Seat] = true
		}
	}
	return len(seats)
}
