package review

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/protocol/reply"
	"council/internal/record"
)

const endOfExamination = "END-OF-EXAMINATION"

// said is a reviewer's line on one finding.
type said struct {
	Keyword  string `json:"keyword"`
	Evidence string `json:"evidence"`
}

// An exam is a reviewer's lines, by finding.
type exam struct {
	lines    map[string]said
	by, turn string
}

var saidLine = regexp.MustCompile(`^[^\pL]*(F\d+)\b[*_\s]*(?:\([^)]*\))?[*_\s]*[:：|–—-][*_\s]*(.*)`)

// readSaid wants, for each of ids, a line that opens with one of keywords. Words that are no keyword are not interpreted.
func readSaid(text string, ids []string, keywords ...string) (map[string]said, error) {
	written, open := map[string]string{}, ""
	for _, l := range form.Lines(text) {
		if m := saidLine.FindStringSubmatch(l.Text); m != nil && !l.Literal && written[m[1]] == "" {
			open, written[m[1]] = m[1], m[2]+"\n"
		} else {
			written[open] += l.Text
		}
	}
	choices := form.Choices{}
	for _, k := range keywords {
		choices[k] = k
	}
	lines := map[string]said{}
	for _, id := range ids {
		keyword, err := choices.Read(written[id])
		if err != nil {
			return lines, fmt.Errorf("the line for %s %w", id, err)
		}
		evidence := written[id][max(strings.Index(strings.ToUpper(written[id]), keyword), 0):]
		evidence = strings.TrimLeft(evidence[min(len(keyword), len(evidence)):], "*_ -–—:.,")
		lines[id] = said{keyword, strings.TrimSpace(evidence)}
	}
	return lines, nil
}

func readExam(text string, ids []string) (map[string]said, error) {
	return readSaid(reply.Body(form.Respaced(text), endOfExamination), ids, "CONFIRMED", "REFUTED", "UNSURE")
}

func ids(findings []record.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, f.ID)
	}
	return all
}

// notBy lists the findings that a seat did not report.
func notBy(seat string, findings []record.Finding) []string {
	return ids(slices.DeleteFunc(slices.Clone(findings), func(f record.Finding) bool { return slices.Contains(f.Finders(), seat) }))
}

// listed shows findings with no names and no counts.
func listed(findings []record.Finding) string {
	var blocks []string
	for _, f := range findings {
		quote := "QUOTE"
		if !f.Anchored {
			quote = "QUOTE (not found in that file)"
		}
		blocks = append(blocks, fmt.Sprintf("%s: [%s] %s:%d - %s\n%s: %s\nWHY: %s\nFIX: %s\n",
			f.ID, f.Severity, inert.Line(f.Path), f.Line, inert.Line(f.Title), quote, inert.Line(f.Code), inert.Line(f.Why), inert.Line(f.Fix)))
	}
	return strings.Join(blocks, "\n")
}

func examForm(findings []record.Finding) chamber.Form[map[string]said] {
	return chamber.Form[map[string]said]{
		End: endOfExamination,
		Read: func(s *chamber.Seat, reply string, _ func(string)) (map[string]said, error) {
			return readExam(reply, notBy(s.Name, findings))
		},
	}
}

// examine is step 3. A seat with nothing to examine is not asked, and one that fails has dropped out.
func examine(c *chamber.Chamber, findings []record.Finding) (exams []exam) {
	asked := slices.DeleteFunc(c.Live(), func(s *chamber.Seat) bool { return len(notBy(s.Name, findings)) == 0 })
	if len(asked) == 0 {
		return nil
	}
	c.Refine(examineStep)
	doc := c.Write("findings.md", "FINDINGS", listed(findings))
	f := examForm(findings)
	f.Words = 4 * c.Settings.Words
	answers := chamber.Ask(c, chamber.Round[map[string]said]{
		Step: examineStep, Seats: asked, Acks: &doc, Optional: true,
		Prompt: func(s *chamber.Seat) chamber.Prompt {
			return prompt(c, "examine", chamber.Vars{"IDs": notBy(s.Name, findings)})
		},
		Form: f,
	})
	for _, s := range asked {
		if a, ok := chamber.Of(answers, s); ok {
			exams = append(exams, exam{a.Value, s.Name, a.Turn})
			continue
		}
		failed := slices.DeleteFunc(c.Faulted(examineStep), func(t *record.Turn) bool { return t.Seat != s.Name })
		c.Drop(failed[0].ID, s, failed[len(failed)-1].Fault)
	}
	return exams
}
