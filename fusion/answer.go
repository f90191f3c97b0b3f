package fusion

import (
	"slices"
	"strings"

	"council/internal/form"
)

// AfterAnswer returns the headings that follow a plan's ANSWER. Those of an outline are there only if sections names them.
func AfterAnswer(sections []string) []string {
	return Headings(append([]string{keyDecisions}, sections...))[1:]
}

// Answer returns the text that the plan's author would give the user. A plan with no ANSWER heading is its own answer.
func (p Plan) Answer(sections []string) string {
	f := p.read(sections)
	if text := f.Get(answer); text != "" {
		return text
	}
	return f.Without()
}

// Needs returns what the author says that it lacks, if the reply is that and no plan.
func (p Plan) Needs() (what string, ok bool) {
	f := (&form.Spec{Labels: []string{"NEEDS", recommendation, answer}, Ends: []string{endOfPlan}}).Read(p.Text)
	needs := f.All("NEEDS")
	if len(needs) == 0 || len(f.All(recommendation, answer)) > 0 || !inCapitals(needs[0]) && f.Sections[0] != needs[0] {
		return "", false
	}
	return f.Get("NEEDS"), f.Get("NEEDS") != ""
}

func inCapitals(s form.Section) bool {
	return strings.Contains(strings.ReplaceAll(s.Head, "_", " "), s.Label)
}

// standsAlone reports whether nothing follows a heading on its line.
func standsAlone(s form.Section) bool {
	return strings.HasPrefix(strings.TrimLeft(s.Body, " \r"), "\n")
}

func level(s form.Section) int { return strings.Count(s.Head, "#") }

// withWholeAnswer makes one section of a plan's ANSWER, whatever headings it has of its own.
// It ends at the terminator, or at one of the closing headings: the last of that name, written as the notes are.
func withWholeAnswer(f form.Form, closing []string) (_ form.Form, ok bool) {
	all := f.Sections
	at := slices.IndexFunc(all, func(s form.Section) bool {
		return s.Label == answer && (inCapitals(s) || strings.ContainsAny(s.Head, "#*") && standsAlone(s))
	})
	if at < 0 {
		return f, false
	}
	before := form.Form{Sections: all[:at]}
	inNotes := slices.ContainsFunc(before.Sections, func(s form.Section) bool { return s.Label != "" && s.Label != recommendation })
	outline := len(before.All("DETAILS", "RISKS", "SOURCES")) > 0 && len(before.All(keyDecisions)) > 0
	headed := slices.ContainsFunc(before.Sections, func(s form.Section) bool { return level(s) > 0 })
	if outline || inNotes && level(all[at]) == 0 && (headed || !standsAlone(all[at])) {
		return f, false // it is only a line of another section
	}
	if len(before.All(recommendation)) == 0 {
		closing = append(closing, recommendation)
	}
	// Where no heading after the answer is in capitals, one for questions shows that the notes are in another case.
	after := form.Form{Sections: all[at:]}
	anyCase := !inCapitals(all[at]) || len(after.All(questions)) > 0 && !slices.ContainsFunc(after.All(keyDecisions, questions), inCapitals)
	end, seen := len(all), map[string]bool{}
	for i := len(all) - 1; i > at; i-- {
		s := all[i]
		closes := slices.Contains(closing, s.Label) && !seen[s.Label] && (inCapitals(s) || anyCase) && (!seen[keyDecisions] || level(s) <= level(all[at]))
		if closes || s.Label == "" && s.Head != "" { // the terminator, or the end of a fence round the whole
			end, seen[s.Label] = i, true
		}
	}
	for _, s := range all[at+1 : end] {
		all[at].Body += s.Head + s.Body
	}
	f.Sections = slices.Clone(all[:at+1])
	for _, s := range all[end:] {
		if last := len(f.Sections) - 1; s.Label == answer && last > at { // a line of the notes
			f.Sections[last].Body += s.Head + s.Body
		} else {
			f.Sections = append(f.Sections, s)
		}
	}
	return f, true
}
