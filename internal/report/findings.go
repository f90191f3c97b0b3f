package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"council/internal/inert"
	"council/internal/prose"
	"council/internal/record"
)

// A Review is a review of a change, in the words and the order that every view uses.
type Review struct {
	Scope                    []string // what was reviewed, as lines of Markdown
	Gaps                     []record.Quote
	Findings, Fixed, Refuted []Finding // each by severity
	Elsewhere                []string  // where the findings are that this view lacks
}

// A Finding is one defect as a reader meets it.
type Finding struct {
	record.Finding
	Place   string // path:line
	Adrift  string // set if code did not find the quote there
	Support string // its status, and how many stand behind it and against it
	// Case is what a reader needs to judge it, each under a caption, and More is everyone's other words.
	Case, More []record.Quote
}

// The titles of a review's parts.
const (
	ScopeTitle    = "What was reviewed"
	GapsTitle     = "What the review missed"
	FindingsTitle = "Findings"
	FixedTitle    = "Fixed since the last review"
	RefutedTitle  = "Refuted in cross-examination"
	MoreTitle     = "What each reviewer said"
)

// Heading names the finding on one line.
func (f Finding) Heading() string { return f.ID + " · " + f.Severity + " · " + inert.Line(f.Title) }

// review makes d the digest of a review.
func (d *Digest) review(change record.Change, r record.Review) {
	d.Review = &Review{Scope: scope(change), Gaps: r.Gaps}
	for _, f := range slices.Concat(r.Findings, r.Fixed) {
		apart := map[record.Standing]*[]Finding{record.Refuted: &d.Review.Refuted, record.Fixed: &d.Review.Fixed}
		list := cmp.Or(apart[f.Status], &d.Review.Findings)
		*list = append(*list, newFinding(f))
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

func scope(c record.Change) []string {
	commit := func(id string) string { return prose.Span(id[:min(len(id), 12)]) }
	head := commit(c.Head)
	if c.Of != record.OfCommit {
		head = map[string]string{record.OfIndex: "what is staged", record.OfWorkingTree: "the working tree"}[c.Of]
		if c.Head != "" && c.Head != c.Base {
			head += ", on top of " + commit(c.Head)
		}
	}
	var added, removed int
	for _, f := range c.Files {
		added, removed = added+f.Added, removed+f.Removed
	}
	lines := []string{
		"From " + commit(c.Base) + " to " + head + ".",
		fmt.Sprintf("%s, +%d −%d: %s.", prose.Plural(len(c.Files), "file"), added, removed, firstFiles(c.Files)),
	}
	if len(c.LeftOut) > 0 {
		lines = append(lines, "Left out: "+firstFiles(c.LeftOut)+".")
	}
	return lines
}

func firstFiles(files []record.ChangedFile) string {
	const most = 8
	var names []string
	for _, f := range files[:min(len(files), most)] {
		name := prose.Span(inert.Clip(f.Path, 200))
		if f.Reason != "" {
			name += " (" + f.Reason + ")"
		}
		names = append(names, name)
	}
	if len(files) > most {
		names = append(names, fmt.Sprintf("and %d more", len(files)-most))
	}
	return strings.Join(names, ", ")
}

func place(r record.Report) string {
	if r.Line < 1 {
		return inert.Line(r.Path)
	}
	return fmt.Sprintf("%s:%d", inert.Line(r.Path), r.Line)
}

func newFinding(stored record.Finding) Finding {
	f := Finding{Finding: stored, Place: place(stored.Report), Support: support(stored)}
	if !f.Anchored && f.Status != record.Fixed { // a fix may well remove the line
		f.Adrift = "unanchored: the quoted code was not found in this file"
	}
	add := func(to *[]record.Quote, caption, turn, text string) {
		if text = strings.TrimSpace(text); text != "" {
			*to = append(*to, record.Quote{By: caption, Turn: turn, Text: text})
		}
	}
	add(&f.Case, "The failing case", f.Turn, f.Why)
	add(&f.Case, "The fix", f.Turn, f.Fix)
	for _, r := range f.Reports {
		said := fmt.Sprintf("%s (%s, %s)\n\n%s", r.Title, r.Severity, prose.Span(place(r)), r.Why)
		if r.Fix != "" {
			said += "\n\nFix: " + r.Fix
		}
		if r.By == f.By && r.Title == f.Title && r.Why == f.Why && r.Fix == f.Fix {
			said = "The finding is shown in its words; it rated this " + r.Severity + "."
		}
		add(&f.More, r.By+" found it", r.Turn, said)
	}
	// Where anyone denies it, the reader has to hear both sides.
	checks := &f.More
	if _, denying := f.Sides(); denying > 0 {
		checks = &f.Case
	}
	for _, c := range f.Checks {
		if strings.TrimSpace(c.Evidence) == "" {
			c.Evidence = "It gave no evidence."
		}
		add(checks, c.By+" "+stances[c.Says], c.Turn, c.Evidence)
	}
	return f
}

var stances = map[string]string{
	"CONFIRMED": "confirms it", "REFUTED": "refutes it", "UNSURE": "is unsure",
	"PRESENT": "says it is still there", "FIXED": "says it is fixed",
}

func support(f record.Finding) string {
	upholding, denying := f.Sides()
	status, up, down := sentenceCase(strings.ToUpper(string(f.Status))), "confirmed by", "refuted by"
	parts := []string{fmt.Sprint("found by ", len(f.Finders()))}
	if f.Earlier {
		parts[0], up, down = parts[0]+" in an earlier review", "seen again by", "called fixed by"
		switch {
		case f.Status == record.Fixed:
		case upholding == 0:
			status = "Not shown to be fixed"
		case denying > 0:
			status = "Still there, but disputed"
		default:
			status = "Still there"
		}
	}
	for i, n := range []int{upholding, denying, len(f.Checks) - upholding - denying} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf([]string{up + " %d", down + " %d", "%d unsure"}[i], n))
		}
	}
	return status + ": " + strings.Join(parts, ", ") + "."
}

// story says what the reviewers did, after their name.
func (r Review) story() string {
	all, did := slices.Concat(r.Findings, r.Fixed, r.Refuted), " each searched this change for defects alone"
	if slices.ContainsFunc(all, func(f Finding) bool { return f.Earlier }) {
		did += ", and looked again at what an earlier review found"
	}
	if slices.ContainsFunc(all, func(f Finding) bool { return !f.Earlier && len(f.Checks) > 0 }) {
		did += ", then tried to refute the findings that only others had reported"
	}
	return did + "."
}
