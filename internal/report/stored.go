package report

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"council/fusion"
	"council/internal/form"
	"council/internal/record"
)

// A stored outcome is never rewritten, and a released protocol never changes its words. So this file, and
// no other, knows those words: it derives from them and from the record what such an outcome has no field for.

// retitled gives a role, and a title that needs no glossary, to the sections that have these titles.
var retitled = map[string]record.Section{
	"Why the resolution was not ratified": {Title: "Objections to the written answer", Role: record.Dissent},
	"The motion":                          {Title: "The decisions that were voted on"},
	"Where picks still differ":            {Title: "Where the researchers would still choose differently", Role: record.Open},
	"Minor concerns":                      {Role: record.Reservation},
	"Questions for you":                   {Role: record.Questions},
	"Dissent":                             {Role: record.Dissent},
	"Reviews that were not plain":         {Role: record.Dissent},
	"Synthesis":                           {Title: "The answer"},
	"The fused plans":                     {Title: "The plans, merged"},
}

var (
	// retold matches the headlines that a Digest says in its own way.
	retold = regexp.MustCompile(`^([^:]* \(D1\): |(Recommendation|Decision): |Each track's log is in|Each closing statement follows)`)
	reword = strings.NewReplacer("The recommendation (D1)", "The recommendation", "approved the motion", "approved the decisions",
		"the motion", "the list of decisions", "The motion", "The list of decisions", "; its reasons come first below", "")
	// citation matches a code span or block, which is left alone, or a row's id in brackets.
	citation = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`| ?\\[[ACD]\\d+(?:[,，、;] ?[ACD]\\d+)*\\]")
)

// notInstalled is a notice that was once recorded with every run on a machine without all the default CLIs.
const notInstalled = "A default researcher is not installed, and was left out."

// Deviations lists what did not go by the book. Two attempts that failed alike are one line.
func Deviations(run *record.Run) []string {
	return slices.Compact(slices.DeleteFunc(run.Deviations(), func(line string) bool { return line == notInstalled }))
}

// oneVerdict reports whether all of a panel plainly gave the same verdict.
func oneVerdict(run *record.Run) bool {
	if run.Verdict == nil {
		return false
	}
	verdicts := map[string]bool{}
	for _, id := range run.Verdict.Reviews {
		var review struct{ Verdict string }
		if t := run.Turns[id]; !t.Usable() || len(t.Doubts) > 0 || json.Unmarshal(t.Reading, &review) != nil {
			return false
		}
		verdicts[review.Verdict] = true
	}
	return len(verdicts) == 1
}

func finalVote(headline string) bool {
	return strings.HasPrefix(headline, "Consensus: ") || strings.HasPrefix(headline, "No consensus: ")
}

func checkFails(headline string) bool { return strings.HasPrefix(headline, "The check still fails") }

// located matches the headline that says where a build worked.
var located = regexp.MustCompile(`(?s)^(The changes are|No file was changed) in .*, (in place|a new worktree)(?: of HEAD)?(?: on the branch [^ ,;]+)?(, on top of [^;]+?)?(?:; nothing was committed)?\.$`)

// placeless takes the local path out of that headline, since the short report is passed on. The appendix keeps it.
func placeless(run *record.Run, headline string) string {
	m := located.FindStringSubmatch(headline)
	switch {
	case m == nil:
		return headline
	case m[1] == "No file was changed":
		return m[1] + m[3] + "."
	case m[2] == "in place":
		return "The changes are in the project, in place" + m[3] + "; nothing was committed."
	}
	return "The changes are in a worktree" + m[3] + "; nothing was committed, and council apply " + run.Run + " brings them into the project."
}

func caveat(headline string) bool {
	return strings.HasPrefix(headline, "A builder changed the check") || strings.HasPrefix(headline, "The check passes, but")
}

// completed is o with what its protocol did not record. o itself is not changed.
func completed(run *record.Run, o record.Outcome) record.Outcome {
	o.Independent = cmp.Or(o.Independent, independence(run))
	byRows := slices.ContainsFunc(o.Sections, func(s record.Section) bool { return s.Title == "The motion" })
	var headline []string
	place := record.Section{Title: "Where the build worked"}
	for _, line := range o.Headline {
		if located.MatchString(line) {
			place.Say(line)
		}
		if o.Summary != "" && sameWords(line, o.Summary) || retold.MatchString(line) {
			continue
		}
		if byRows {
			line = reword.Replace(line)
		}
		headline = append(headline, placeless(run, line))
	}
	var sections []record.Section
	for _, s := range filled(o.Sections) {
		if byRows && s.Role == record.TheAnswer && s.Blocks[0].Table != nil {
			o.Summary = recommended(*s.Blocks[0].Table)
		}
		if s.Title == "DISSENTS" && oneVerdict(run) { // nobody dissents from the verdict
			s.Title, s.Role = "Where the reviewers differ on details", record.Open
		}
		sections = append(sections, restated(s, byRows)...)
	}
	o.Headline, o.Sections, o.Appendix = slices.Concat(headline, glossary(sections, byRows)), sections, slices.Concat(o.Appendix, filled([]record.Section{place}))
	for i, s := range o.Appendix {
		o.Appendix[i].Title = cmp.Or(retitled[s.Title].Title, s.Title)
	}
	return o
}

// restated is a section as a reader should meet it, followed by any part of it that is only evidence.
func restated(stored record.Section, byRows bool) []record.Section {
	title := sentenceCase(stored.Title)
	s := record.Section{Title: cmp.Or(retitled[title].Title, title), Role: cmp.Or(stored.Role, retitled[title].Role)}
	sources := record.Section{Title: title + ", as each was first written"}
	for _, b := range stored.Blocks {
		switch {
		case b.Quote != nil && s.Role != "" && s.Role != record.TheAnswer && s.Role != record.Ruling && form.None(b.Quote.Text):
		case b.Quote != nil && s.Role == record.TheAnswer && byRows:
			s.Quote(b.Quote.By, b.Quote.Turn, uncited(b.Quote.Text))
		case b.Table != nil && s.Role == record.TheAnswer && title == "Required changes" && len(s.Blocks) > 0 && len(b.Table.Rows) > 2*mostPoints:
			s.Say("R1, R2 and so on number the reviewers' own requests, which are listed with the evidence.")
			sources.Table(*b.Table)
		case b.Table != nil:
			s.Table(oneWording(*b.Table, s.Role != ""))
		default:
			s.Blocks = append(s.Blocks, b)
		}
	}
	return []record.Section{s, sources}
}

var rowID = regexp.MustCompile(`\b[ACD]\d+\b`)

// glossary explains the ids that researchers use in the top of a report.
func glossary(sections []record.Section, byRows bool) (lines []string) {
	o := record.Outcome{Sections: sections}
	if id := rowID.FindString(o.Words(record.TheAnswer) + " " + o.Words(record.Dissent) + " " + o.Words(record.Reservation)); byRows && id != "" {
		lines = append(lines, "Marks such as "+id+" number the decisions that were voted on, which are listed with the evidence.")
	}
	for _, s := range filled(sections) {
		if table := s.Blocks[0].Table; s.Title == "The tracks" && table != nil {
			var tracks []string
			for _, r := range table.Rows {
				tracks = append(tracks, strings.Join(r.Cells[:min(len(r.Cells), 2)], " is "))
			}
			lines = append(lines, "A pair worked on each track: "+strings.TrimSuffix(strings.Join(tracks, "; "), ".")+".")
		}
	}
	return lines
}

func uncited(text string) string {
	return citation.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '`' {
			return match
		}
		return ""
	})
}

// oneWording keeps, in a table of rows, the first of the wordings that were joined as meaning the same.
// At the top of a report it also leaves out the rows' ids.
func oneWording(t record.Table, top bool) record.Table {
	if len(t.Head) == 0 || t.Head[0] != "Row" {
		return t
	}
	from := 0
	if top {
		from = 1
	}
	out := record.Table{Head: t.Head[from:]}
	for _, r := range t.Rows {
		var cells []string
		for _, cell := range r.Cells[min(from, len(r.Cells)):] {
			first, _, _ := strings.Cut(cell, " // ")
			cells = append(cells, first)
		}
		out.Add(r.Turn, cells...)
	}
	return out
}

// recommended is the first decision in a table of them, unless it is open.
func recommended(t record.Table) string {
	if t = oneWording(t, true); len(t.Rows) > 0 && len(t.Rows[0].Cells) > 1 && t.Rows[0].Cells[1] != "open" {
		return t.Rows[0].Cells[1]
	}
	return ""
}

// independence counts the plans behind the most held recommendation, or is nil if no plans were compared.
func independence(run *record.Run) *record.Independent {
	if run.Fusion == nil {
		return nil
	}
	rows := slices.Concat(run.Fusion.Diverged, run.Fusion.Agreed)
	at := slices.IndexFunc(rows, func(r fusion.Row) bool { return r.Topic == "recommendation" })
	if at < 0 {
		return nil
	}
	aligned := slices.ContainsFunc(run.Ordered(), func(t *record.Turn) bool { return strings.HasPrefix(t.ID, "align/") && t.Usable() })
	i, holders := &record.Independent{Of: len(run.Fusion.Plans), ByWording: !aligned}, map[string]int{}
	for _, o := range rows[at].Options {
		holders[o.Letter] += len(o.Holders)
		i.Agreed = max(i.Agreed, holders[o.Letter])
	}
	return i
}
