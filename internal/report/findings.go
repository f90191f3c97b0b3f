package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"council/internal/lazy"

	"council/internal/inert"
	"council/internal/prose"
	"council/internal/record"
)

// A Finding is one defect as a reader meets it.
type Finding struct {
	record.Finding
	Full    bool       // a short view shows it whole, and not as one line
	Place   string     // path:line
	Remark  string     // set if its line is a removed one, or if it is unfixed
	Adrift  string     // set if code did not find the quote there
	Support string     // its status, and how many stand behind it and against it
	Lines   []CodeLine // its line among its neighbours
	Also    []string   // the other reports that may be of another defect, as lines of Markdown
	// Case is what a reader needs to judge it, Said is its reports, and Checked the checks that Case lacks. Each has a caption.
	Case, Said, Checked []record.Quote
}

// A CodeLine is one line of a finding's hunk.
type CodeLine struct {
	Margin string // the mark of the finding's own line, the number and the sign; empty if there is no hunk
	Text   string
	Sign   string
	Own    bool
}

const unfixedWords = "The change claims to fix this, and does not."

// Heading names the finding on one line.
func (f Finding) Heading() string { return f.ID + " · " + f.Severity + " · " + inert.Line(f.Title) }

// Tags is what a finding's one line has to say beside its title and its place.
func (f Finding) Tags() string {
	var tags []string
	if strings.HasPrefix(f.Support, "Reproduced") {
		tags = append(tags, "reproduced")
	}
	if f.Old {
		tags = append(tags, "removed line")
	}
	if f.Origin == record.Unfixed && f.Status != record.Fixed {
		tags = append(tags, "not fixed as claimed")
	}
	if f.Status == record.Disputed {
		tags = append(tags, "disputed")
	}
	return strings.Join(tags, ", ")
}

// More is everyone's words that Case lacks.
func (f Finding) More() []record.Quote { return slices.Concat(f.Said, f.Checked) }

// Place is where a report stands, as path:line.
func Place(r record.Report) string {
	if r.Line < 1 {
		return inert.Line(r.Path)
	}
	return fmt.Sprintf("%s:%d", inert.Line(r.Path), r.Line)
}

// placed is Place as Markdown, which says so if the line is a removed one.
func placed(r record.Report) string {
	if r.Old {
		return prose.Span(Place(r)) + ", removed line"
	}
	return prose.Span(Place(r))
}

func newFinding(run record.Start, stored record.Finding) Finding {
	f := Finding{Finding: stored, Place: Place(stored.Report), Support: proofStanding(stored) + support(run, stored), Also: also(stored)}
	f.Lines = codeLines(stored.Report)
	if !f.Anchored && f.Status != record.Fixed { // a fix may well remove the line
		f.Adrift = "unanchored: the quoted code was not found in this file"
	}
	if f.Old {
		f.Remark = "The change removes this line; its number is that of the old file. "
	}
	if f.Origin == record.Unfixed && f.Status != record.Fixed {
		f.Remark += unfixedWords
	}
	f.Remark = strings.TrimSpace(f.Remark)
	add := func(to *[]record.Quote, caption, turn, text string) {
		if text = strings.TrimSpace(text); text != "" {
			*to = append(*to, record.Quote{By: caption, Turn: turn, Text: text})
		}
	}
	add(&f.Case, "The failing case", f.Turn, f.Why)
	add(&f.Case, "The fix", f.Turn, f.Fix)
	shown := f.BestProof()
	if proofStanding(stored) == "" {
		shown = nil
	} else {
		add(&f.Case, "The proof", "", proofText(shown)+"\nTo run it on your files: "+prose.Span("council proof "+run.Run+" "+f.ID))
	}
	for _, r := range f.Reports {
		said := fmt.Sprintf("%s (%s, %s)\n\n%s", r.Title, r.Severity, placed(r), r.Why)
		if r.Fix != "" {
			said += "\n\nFix: " + r.Fix
		}
		if leads(stored, r) {
			said = "The finding is shown in its words; it rated this " + r.Severity + "."
		}
		add(&f.Said, r.By+" found it", r.Turn, said)
		if r.Proof != nil && r.Proof != shown {
			add(&f.Said, r.By+" wrote a script to show it", r.Turn, proofText(r.Proof))
		}
	}
	// Where anyone denies it, the reader has to hear both sides.
	checks := &f.Checked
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

// leads reports whether r is the report in whose words the finding is shown.
func leads(f record.Finding, r record.Report) bool {
	return r.By == f.By && r.Title == f.Title && r.Why == f.Why && r.Fix == f.Fix
}

// codeLines numbers a report's hunk. A removed line has its old number. Without a hunk there is only the quote.
func codeLines(r record.Report) (lines []CodeLine) {
	if len(r.Hunk) == 0 {
		for text := range strings.Lines(strings.TrimSpace(r.Code)) {
			lines = append(lines, CodeLine{Text: strings.TrimSuffix(text, "\n")})
		}
		return lines
	}
	width := 0
	for _, l := range r.Hunk {
		width = max(width, len(strconv.Itoa(max(l.Old, l.New))))
	}
	for _, l := range r.Hunk {
		at, mark := spotOf(r.Path, l), " "
		own := at == spot{r.Path, r.Line, r.Old}
		if own {
			mark = ">"
		}
		lines = append(lines, CodeLine{fmt.Sprintf("%s %*d %s ", mark, width, at.line, l.Sign()), l.Text, l.Sign(), own})
	}
	return lines
}

// also names the reports that stand at another place or say something else, so that a wrong merge hides no defect.
func also(f record.Finding) (lines []string) {
	lead := f.Report
	at := slices.IndexFunc(f.Reports, func(r record.Report) bool { return leads(f, r) })
	if at >= 0 {
		lead = f.Reports[at] // a follow-up moves the finding, and not its reports
	}
	known := lead.Title
	for i, r := range f.Reports {
		line, here := inert.Line(r.Title), r.Path == lead.Path && r.Line == lead.Line && r.Old == lead.Old
		if !here {
			line += " (" + placed(r) + ")"
		}
		if i != at && (!here || saysMore(r.Title, known)) && !slices.Contains(lines, line) {
			lines, known = append(lines, line), known+" "+r.Title
		}
	}
	return lines
}

var (
	word   = lazy.Regexp(`[\pL\pN_]+`)
	ending = lazy.Regexp(`(?:ing|ed|es|e|s)$`)
	filler = strings.Fields("a an the of in on at to for from with by is are be it its that this when if and can may")
)

// saysMore reports whether a title has words that known lacks, apart from their order, their endings and one word in five.
// In doubt it does: a line too many costs less than a hidden defect.
func saysMore(title, known string) bool {
	stems := func(text string) (all []string) {
		for _, w := range word().FindAllString(strings.ToLower(text), -1) {
			if !slices.Contains(filler, w) {
				all = append(all, ending().ReplaceAllString(w, ""))
			}
		}
		return all
	}
	own, had := stems(title), stems(known)
	fresh := slices.DeleteFunc(slices.Clone(own), func(w string) bool { return slices.Contains(had, w) })
	return len(fresh)*5 > len(own)
}

var stances = map[string]string{
	"CONFIRMED": "confirms it", "REFUTED": "refutes it", "UNSURE": "is unsure",
	"PRESENT": "says it is still there", "FIXED": "says it is fixed",
}

func support(run record.Start, f record.Finding) string {
	if hasAngles(run) && f.Status == record.Unconfirmed && !f.Earlier && len(f.Checks) == 0 {
		steps, spared := strings.Split(f.Turn, "/"), !f.Fails(run.Settings.FailOn)
		switch {
		case slices.Contains(steps, "examine") && spared:
			return "Unconfirmed: found by 1 in the second look, and nobody was asked to check it."
		case slices.Contains(steps, "check"), run.Settings.Quick && spared:
			return "Unconfirmed: found by 1, and nobody was asked to check it."
		}
	}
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
