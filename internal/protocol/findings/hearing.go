package findings

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"council/internal/form"
	"council/internal/lazy"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// A hearing is all that one reviewer said in one step.
type hearing struct {
	seat string
	turn string // of the reply that fits the form; empty if none does
	statement
	asked  []string // the findings that it had to answer about
	failed []attempt
}

// An attempt is a reply that could not be used.
type attempt struct {
	turn, text string
	cut        bool // it stopped before its terminator
}

// newHearing collects a seat's unusable replies from a step's turns.
func newHearing(q question, seat string, faulted []*record.Turn, load func(string) string) hearing {
	h := hearing{seat: seat, asked: q.idsFor(seat)}
	for _, t := range faulted {
		if text := load(cmp.Or(t.Reply, t.Partial)); t.Seat == seat && strings.TrimSpace(text) != "" {
			h.failed = append(h.failed, attempt{t.ID, reply.Body(text, q.end()), !form.Ended(text, q.end())})
		}
	}
	return h
}

// sift returns every defect that the reviewer reported, in any attempt, and what keeps its word from counting as complete.
func (h hearing) sift(failOn string) (reports []record.Report, gaps []record.Quote) {
	gap := func(turn, what, words string) {
		gaps = append(gaps, record.Quote{By: h.seat, Turn: turn, Text: strings.TrimSpace(what + "\n\n" + words)})
	}
	for _, c := range h.claims() {
		reports = append(reports, c.report(h.seat, h.turn))
	}
	if h.Read != "" && h.Read != "all" || len(h.Unread) > 0 {
		gap(h.turn, "Did not read all of the change.", strings.Join(h.Unread, "\n"))
	}
	for _, a := range h.failed {
		claims, rest := salvage(a.text)
		switch {
		case h.turn == "":
			gap(a.turn, "This reply could not be read:", a.text)
		case a.cut && len(claimOpening().FindAllString(a.text, -1)) > len(h.claims()):
			gap(a.turn, "This reply was cut short, and the next one said less:", a.text)
		case severitiesIn(rest, failOn) > h.added(claims, failOn):
			gap(a.turn, "This reply could not be read, and the next one may lack a defect that it names:", a.text)
		}
		for _, c := range claims {
			if !slices.ContainsFunc(reports, c.isIn) {
				reports = append(reports, c.report(h.seat, a.turn))
			}
		}
	}
	return reports, gaps
}

// isIn reports whether a report says what the claim does, and takes it no more lightly.
func (c claim) isIn(r record.Report) bool {
	return form.Same(c.Title, r.Title) && c.Path == r.Path && (c.ungraded || record.AtLeast(r.Severity, c.Severity)) &&
		(r.Origin != record.Older || c.Origin == record.Older)
}

// added counts the findings at failOn or above that the usable reply has, and an earlier attempt's claims lack.
func (h hearing) added(earlier []claim, failOn string) (n int) {
	for _, c := range h.claims() {
		repeats := func(e claim) bool { return form.Same(e.Title, c.Title) }
		if record.AtLeast(c.Severity, failOn) && !slices.ContainsFunc(earlier, repeats) {
			n++
		}
	}
	return n
}

var (
	claimOpening = lazy.Regexp(`(?i)\{\s*(?:"origin"\s*:\s*"\w*"\s*,\s*)?"(?:severity|path|line|side|quote|title|why|fix|proof)"|[\[,]\s*\{\s*"?\w*\z`)
	severityWord = lazy.Regexp(`(?i)\b(?:` + strings.Join(record.Severities, "|") + `)\b`)
)

// severitiesIn counts the form's keywords for failOn and worse in text.
func severitiesIn(text, failOn string) (n int) {
	for _, word := range severityWord().FindAllString(text, -1) {
		if record.AtLeast(strings.ToLower(word), failOn) {
			n++
		}
	}
	return n
}

// salvage reads the findings that are whole in an unusable reply. rest is the text that may hold others.
func salvage(text string) (claims []claim, rest string) {
	text, done := withoutTabs(text), 0
	for _, at := range claimOpening().FindAllStringIndex(text, -1) {
		var object json.RawMessage
		if at[0] < done || json.NewDecoder(strings.NewReader(text[at[0]:])).Decode(&object) != nil {
			continue
		}
		c, more := looseClaim(gjson.ParseBytes(object))
		claims, rest, done = append(claims, c), rest+text[done:at[0]]+more, at[0]+len(object)
	}
	if decode(text, "", new(statement)) == nil { // the fault was elsewhere, and the rest is only checks
		return claims, ""
	}
	return claims, rest + text[done:]
}

// looseClaim reads a finding that may break the form. Whatever is unclear counts against the change.
// more has the values that no field took.
func looseClaim(object gjson.Result) (c claim, more string) {
	fields := map[string]*string{
		"severity": &c.Severity, "origin": &c.Origin, "path": &c.Path, "side": &c.Side,
		"quote": &c.Quote, "title": &c.Title, "why": &c.Why, "fix": &c.Fix, "proof": &c.Proof,
	}
	object.ForEach(func(key, value gjson.Result) bool {
		if field := fields[strings.ToLower(key.Str)]; field != nil && *field == "" {
			*field = value.String()
		} else {
			more += " " + value.Raw
		}
		return true
	})
	c.Line, c.Title = int(object.Get("line").Int()), cmp.Or(c.Title, c.Why, "A finding without a title")
	if written := c.Severity; keyword("", &c.Severity, record.Severities...) != nil {
		c.Severity, c.ungraded, more = "high", true, more+" "+written
	}
	if keyword("", &c.Origin, origins...) != nil {
		c.Origin = record.New
	}
	return c, more
}

// answer returns what the reviewer said of a finding, if it was asked and replied.
func (h hearing) answer(id string, answers []check) (record.Check, bool) {
	at := slices.IndexFunc(answers, func(c check) bool { return c.ID == id })
	if at < 0 || !slices.Contains(h.asked, id) {
		return record.Check{}, false
	}
	c := answers[at]
	return record.Check{By: h.seat, Turn: h.turn, Says: strings.ToUpper(c.Says), Origin: c.Origin, Evidence: c.Evidence}, true
}
