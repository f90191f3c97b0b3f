package record

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"council/internal/inert"
	"council/internal/lazy"
)

// An outcome without a Version says much only in its headline and its titles. This file alone knows those words.

var (
	// retitled gives a role, and a title that needs no glossary, to the sections that have these titles.
	retitled = map[string]Section{
		"Why the resolution was not ratified": {Title: "Objections to the written answer", Role: Dissent},
		"The motion":                          {Title: VotedTitle},
		"Where picks still differ":            {Title: "Where the researchers would still choose differently", Role: Open},
		"Minor concerns":                      {Role: Reservation},
		"Questions for you":                   {Role: Questions},
		"Dissent":                             {Role: Dissent},
		"Reviews that were not plain":         {Role: Dissent},
		"SYNTHESIS":                           {Title: "The answer"},
		"BLOCKING AGENTS":                     {Title: "Blocking agents"},
		"REQUIRED CHANGES":                    {Title: "Required changes"},
		"DISSENTS":                            {Title: "Dissents"},
		"The fused plans":                     {Title: "The plans, merged"},
	}
	// repeated matches the lines of a headline that only repeat, or point to, another part of the report.
	repeated = lazy.Regexp(`^([^:]* \(D1\): |(Recommendation|Decision): |Each track's log is in|Each closing statement follows)`)
	// located matches the line that says where a build worked.
	located = lazy.Regexp(`(?s)^(The changes are|No file was changed) in .*, (in place|a new worktree)(?: of HEAD)?` +
		`(?: on the branch [^ ,;]+)?(, on top of [^;]+?)?(?:; nothing was committed)?\.$`)
	reword = strings.NewReplacer("The recommendation (D1)", "The recommendation", "approved the motion", "approved the decisions",
		"the motion", "the list of decisions", "The motion", "The list of decisions", "; its reasons come first below", "")
	// citation matches code, which is left alone, or a row's id in brackets.
	citation = lazy.Regexp("(?s)```.*?```|`[^`\n]*`| ?\\[[ACD]\\d+(?:[,，、;] ?[ACD]\\d+)*\\]")
)

// VotedTitle heads the table of an old run that voted row by row.
const VotedTitle = "The decisions that were voted on"

var rowID = lazy.Regexp(`\b[ACD]\d+\b`)

// notInstalled is a notice that was once recorded with every run on a machine without all the default CLIs.
const notInstalled = "A default researcher is not installed, and was left out."

// Upgraded returns an outcome of this run with the fields, roles and titles of today's version.
func (r *Run) Upgraded(old Outcome) Outcome {
	if old.Version > 0 {
		return old
	}
	o := old
	o.Version, o.Sections, o.Appendix = OutcomeVersion, nil, slices.Clone(old.Appendix)
	for i, s := range o.Appendix {
		o.Appendix[i].Title = cmp.Or(retitled[s.Title].Title, s.Title)
	}
	byRows := slices.ContainsFunc(old.Sections, func(s Section) bool { return s.Title == "The motion" })
	for _, line := range old.Headline {
		o.readLine(line, r.Run, byRows)
	}
	for _, s := range old.Sections {
		if s.Title == "DISSENTS" && r.oneVerdict() {
			s.Title, s.Role = "Where the reviewers differ on details", Open
		}
		o.readSection(s, byRows, r.Protocol != "opinion/2")
	}
	if byRows {
		o.Answer = old.FullAnswer()
		if id := rowID().FindString(o.Words(TheAnswer) + " " + o.Words(Dissent) + " " + o.Words(Reservation)); id != "" {
			o.Notes = append(o.Notes, "Marks such as "+id+" number the decisions that were voted on, which are listed with the evidence.")
		}
	}
	return o
}

// readLine takes what one line of the headline says. byRows means that the run voted on a table of decisions.
func (o *Outcome) readLine(line, run string, byRows bool) {
	opens := func(words string) bool { return strings.HasPrefix(line, words) }
	if inert.Line(line) == inert.Line(o.Summary) || repeated().MatchString(line) || o.Review != nil && opens("COUNCIL VERDICT: ") {
		return
	}
	if m := located().FindStringSubmatch(line); m != nil {
		o.Locate(line, run, m[1] == "The changes are", m[2] == "in place", m[3])
		return
	}
	if byRows {
		line = reword.Replace(line)
	}
	switch {
	case opens("Consensus: "), opens("No consensus: "):
		o.Vote = line
		return
	case opens("The check still fails"):
		o.Check = CheckFails
	case opens("A builder changed the check"), opens("The check passes, but"):
		o.Check = cmp.Or(o.Check, CheckDoubtful)
	}
	o.Notes = append(o.Notes, line)
}

// readSection takes one section. joined means that the run's fusion joined wordings that meant the same.
func (o *Outcome) readSection(old Section, byRows, joined bool) {
	s := Section{Title: cmp.Or(retitled[old.Title].Title, old.Title), Role: cmp.Or(old.Role, retitled[old.Title].Role)}
	rowAnswer := byRows && s.Role == TheAnswer
	for i, b := range old.Blocks {
		switch {
		case b.Quote != nil && rowAnswer:
			s.Quote(b.Quote.By, b.Quote.Turn, uncited(b.Quote.Text))
		case b.Quote != nil && (b.Quote.Turn == "" || old.Title == "Dissents"): // the user's words, or a counted objection
			s.Quote(b.Quote.By, b.Quote.Turn, b.Quote.Text)
		case b.Quote != nil:
			s.QuoteField(b.Quote.By, b.Quote.Turn, b.Quote.Text)
		case b.Table != nil:
			t := oneWording(*b.Table, s.Role != "", joined)
			t.Requests = old.Title == "REQUIRED CHANGES"
			s.Table(t)
			if rowAnswer && i == 0 && len(t.Rows) > 0 && len(t.Rows[0].Cells) > 1 && t.Rows[0].Cells[1] != "open" {
				o.FirstDecision = t.Rows[0].Cells[1]
			}
			if old.Title == "The tracks" {
				o.NameTracks(t)
			}
		default:
			s.Blocks = append(s.Blocks, b)
		}
	}
	o.Sections = append(o.Sections, s)
}

// oneVerdict reports whether every reviewer of a panel gave the same verdict, without being asked what it meant.
func (r *Run) oneVerdict() bool {
	if r.Verdict == nil {
		return false
	}
	verdicts := map[string]bool{}
	for _, id := range r.Verdict.Reviews {
		var review struct{ Verdict string }
		if t := r.Turns[id]; !t.Usable() || len(t.Doubts) > 0 || json.Unmarshal(t.Reading, &review) != nil {
			return false
		}
		verdicts[review.Verdict] = true
	}
	return len(verdicts) == 1
}

func uncited(text string) string {
	return citation().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '`' {
			return match
		}
		return ""
	})
}

// oneWording keeps, in a table of rows, the first of the wordings that were joined as meaning the same.
// At the top of a report it also leaves out the rows' ids.
func oneWording(t Table, top, joined bool) Table {
	if len(t.Head) == 0 || t.Head[0] != "Row" {
		return t
	}
	from := 0
	if top {
		from = 1
	}
	out := Table{Head: t.Head[from:]}
	for _, r := range t.Rows {
		var cells []string
		for _, cell := range r.Cells[min(from, len(r.Cells)):] {
			if joined {
				cell, _, _ = strings.Cut(cell, " // ")
			}
			cells = append(cells, cell)
		}
		out.Add(r.Turn, cells...)
	}
	return out
}
