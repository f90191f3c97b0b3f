package review

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/record"
)

const endOfFindings = "END-OF-FINDINGS"

// A find is a reviewer's reply, as read.
type find struct {
	Read    string          `json:"read"`            // ALL, PART or NONE; empty if it did not say
	Words   string          `json:"words,omitempty"` // on what it could not read, or left over
	Reports []record.Report `json:"reports,omitempty"`
	Earlier map[string]said `json:"earlier,omitempty"` // by finding

	by, turn string
}

var (
	readField = form.Field{Label: "READ", Holds: form.Verdict, Approving: []string{"ALL"}, Objecting: []string{"PART", "NONE"}}
	findSpec  = form.Spec{Labels: []string{"READ", "EARLIER", "FINDING", "QUOTE", "WHY", "FIX"}, Ends: []string{endOfFindings}}
	numbered  = regexp.MustCompile(`(?im)^([\s#*_>-]*FINDING) #?\d+\b`)
	opening   = regexp.MustCompile("(?is)^[*_`\\s]*[\\[(【]?(critical|high|medium|low)\\b[\\])】]?[*_\\s]*`?(.+?)`?(?:[:：#] ?L?(\\d+)(?:[-–:,] ?L?\\d+)*)`?[*_]*(?:[\\s:–—-]+(.*))?$")
	fence     = regexp.MustCompile("(?m)^\\s*(?:```|~~~).*$")
)

// readFind reads every finding that it can, and says what is wrong with the first that it cannot.
// That one is kept too, as high and with no line, in case its writer never answers again.
func readFind(reply string, earlier []record.Finding) (read find, err error) {
	f := findSpec.Read(numbered.ReplaceAllString(form.Respaced(reply), "$1"))
	read.Read, read.Words = readField.Keyword(f), f.Get("READ")
	var open *record.Report
	for _, s := range f.Sections {
		text := strings.TrimSpace(s.Body)
		switch {
		case s.Label == "FINDING" && saysNone(text):
			open = nil
		case s.Label == "FINDING":
			r, problem := readOpening(text)
			read.Reports, err = append(read.Reports, r), cmp.Or(err, problem)
			open = &read.Reports[len(read.Reports)-1]
		case open == nil:
		case s.Label == "QUOTE":
			open.Code = unquoted(text)
		case s.Label == "WHY":
			open.Why = strings.TrimSpace(open.Why + "\n\n" + text)
		case s.Label == "FIX":
			open.Fix = strings.TrimSpace(open.Fix + "\n\n" + strings.TrimRight(text, "-\n "))
		}
	}
	if len(earlier) > 0 {
		var problem error
		read.Earlier, problem = readSaid(f.Get("EARLIER"), ids(earlier), "PRESENT", "FIXED", "UNSURE")
		err = cmp.Or(err, problem)
	}
	if len(f.All("FINDING")) == 0 {
		err = errors.New("there is no FINDING line; write FINDING: none if you found nothing")
	}
	return read, err
}

// saysNone reports whether a FINDING opens with the word none. Anything after that is for the doubt rule.
func saysNone(text string) bool {
	return opening.FindStringSubmatch(text) == nil && strings.HasPrefix(strings.ToLower(form.Plain(text)), "none")
}

func readOpening(text string) (record.Report, error) {
	first, rest, _ := strings.Cut(text, "\n")
	m := opening.FindStringSubmatch(first)
	if m == nil {
		return record.Report{Severity: "high", Title: first, Why: strings.TrimSpace(rest)},
			errors.New("a FINDING line is not in the form [critical|high|medium|low] path:line - title")
	}
	line, _ := strconv.Atoi(m[3])
	return record.Report{Severity: strings.ToLower(m[1]), Path: m[2], Line: line, Title: strings.TrimSpace(m[4]), Why: strings.TrimSpace(rest)}, nil
}

// unquoted is code less the fence or the backticks round it.
func unquoted(text string) string {
	text = strings.TrimSpace(fence.ReplaceAllString(text, ""))
	for _, ticks := range []string{"``", "`"} {
		if inner, ok := strings.CutPrefix(text, ticks); ok && strings.HasSuffix(inner, ticks) {
			return strings.TrimSpace(strings.TrimSuffix(inner, ticks))
		}
	}
	return text
}

// doubts are what keeps a reply from counting as a whole reading. One that has a grave finding passes nothing by its other words.
func doubts(reply string) []form.Doubt {
	read, _ := readFind(reply, nil)
	f := form.Strict{End: endOfFindings, Fields: []form.Field{readField, {Label: "EARLIER", Optional: true}}}
	for _, label := range findSpec.Labels[2:] {
		field := form.Field{Label: label, Optional: true}
		if len(read.Reports) == 0 {
			field.Holds = form.Nothing
		}
		f.Fields = append(f.Fields, field)
	}
	grave := slices.ContainsFunc(read.Reports, func(r record.Report) bool { return record.AtLeast(r.Severity, "high") })
	return slices.DeleteFunc(f.Doubts(numbered.ReplaceAllString(reply, "$1")), func(d form.Doubt) bool {
		return d.Field != "READ" && (grave || d.Field == "EARLIER" || d.Field != "" && len(read.Reports) > 0)
	})
}

func approval(earlier []record.Finding) *chamber.Approval[find] {
	return &chamber.Approval[find]{
		Doubts: doubts, Approving: readField.Approving, Objecting: readField.Objecting,
		Meaning:  "ALL: you read the whole change, and every defect that you found has a FINDING of its own. PART: either is not so. NONE: you could not read it.",
		Approves: func(f find) bool { return f.Read == "ALL" },
		Settle: func(reply string, doubts []form.Doubt, meant string) (find, error) {
			f, err := readFind(reply, earlier)
			f.Read, f.Words = meant, form.LeftOver(doubts)
			return f, err
		},
	}
}

func findForm(earlier []record.Finding) chamber.Form[find] {
	return chamber.Form[find]{
		End: endOfFindings, Approval: approval(earlier),
		Read: func(_ *chamber.Seat, reply string, _ func(string)) (find, error) { return readFind(reply, earlier) },
	}
}

// findAll is step 1. What a seat reported before it dropped out still counts.
func findAll(c *chamber.Chamber, earlier []record.Finding) (finds []find) {
	c.Refine(findStep)
	asked, f := c.Live(), findForm(earlier)
	f.Words = 4 * c.Settings.Words
	answers := chamber.Ask(c, chamber.Round[find]{
		Step: findStep, Seats: asked, Prompt: chamber.ToAll(prompt(c, "find", chamber.Vars{"Earlier": listed(earlier)})),
		Form: f,
	})
	for _, s := range asked {
		if a, ok := chamber.Of(answers, s); ok {
			finds = append(finds, a.Value.of(s.Name, a.Turn))
		} else if f, ok := salvaged(c.Faulted(findStep), s.Name, c.Load); ok {
			finds = append(finds, f)
		}
	}
	return finds
}

func (f find) of(seat, turn string) find {
	f.by, f.turn = seat, turn
	return f
}

// salvaged returns the findings in the last unusable reply of a seat that has any.
func salvaged(faulted []*record.Turn, seat string, load func(string) string) (find, bool) {
	for _, t := range slices.Backward(faulted) {
		if f, _ := readFind(load(t.Reply), nil); t.Seat == seat && len(f.Reports) > 0 {
			return find{Reports: f.Reports}.of(seat, t.ID), true
		}
	}
	return find{}, false
}
