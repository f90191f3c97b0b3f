package verify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/form"
	"council/internal/record"
)

// reply returns a turn that counted, and its reply as it is now.
func (v *verifier) reply(id string) (*record.Turn, string) {
	t := v.Turns[id]
	if !t.Usable() {
		v.add(Failed, "the turn %s was counted, but gave no usable reply", id)
		return &record.Turn{ID: id, Result: &record.Result{Parser: record.Parser}}, ""
	}
	return t, v.content[t.Reply]
}

// differs reports a result that this version cannot reproduce. Under another parser's rules that is no damage.
func (v *verifier) differs(parser int, format string, args ...any) {
	if parser == record.Parser {
		v.add(Failed, format, args...)
	} else {
		v.add(Noted, "%s; the run used parser %d, and this is parser %d", fmt.Sprintf(format, args...), parser, record.Parser)
	}
}

func same(a, b any) bool {
	x, err := json.Marshal(a)
	y, err2 := json.Marshal(b)
	return err == nil && err2 == nil && bytes.Equal(x, y)
}

func (v *verifier) plans() string {
	if v.Fusion == nil {
		return ""
	}
	f := v.Fusion.Fusion
	f.Text = v.content[v.Fusion.Document]
	for _, id := range v.Fusion.Plans {
		t, text := v.reply(id)
		if err := f.Check(fusion.Plan{Author: t.Seat, Text: text}); err != nil {
			v.add(Failed, "%s and %s: %v", v.Fusion.Document, t.Reply, err)
		}
	}
	return fmt.Sprintf("%d plans rebuilt from %s, byte for byte", len(v.Fusion.Plans), v.Fusion.Document)
}

func (v *verifier) acks() string {
	turns, n := v.Ordered(), 0
	for _, t := range turns {
		if !t.Usable() || t.Acks == "" {
			continue
		}
		n++
		d, ok := v.Documents[t.Acks]
		if !ok {
			d = record.Document{Path: t.Acks, Kind: "FUSION"}
		}
		d.Text = v.content[d.Path]
		d.Tag = fusion.Tag(d.Text)
		if d.CheckAck(v.Run.Run, v.content[t.Reply]) != nil {
			v.differs(t.Parser, "%s does not acknowledge %s (%s)", t.Reply, d.Path, d.Tag)
		}
		// A session gets a document once, so it may stand in an earlier prompt.
		block := d.Block(v.Run.Run)
		if !slices.ContainsFunc(turns, func(u *record.Turn) bool {
			return u.Memory == t.Memory && slices.Contains(u.Gave, d.Path) && !u.Since.After(t.Since) && strings.Contains(v.content[u.Prompt], block)
		}) {
			v.differs(t.Parser, "%s was never sent %s as it is now", t.Reply, d.Path)
		}
	}
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d replies acknowledge the very documents that were sent", n)
}

// reread parses a reply again. It returns the recorded reading if the two differ, so that one fault is named once.
func reread[T any](v *verifier, id string, parse func(string) (T, error)) (*record.Turn, T) {
	t, text := v.reply(id)
	var recorded T
	now, err := parse(text)
	if json.Unmarshal(t.Reading, &recorded) != nil || err != nil || !same(now, recorded) || !form.Ended(text, lastWord(v.content[t.Prompt])) {
		v.differs(t.Parser, "%s does not read as it was recorded", t.Reply)
	}
	return t, recorded
}

// lastWord is a prompt's terminator.
func lastWord(prompt string) string {
	word, _, _ := strings.Cut(prompt[max(strings.LastIndex(prompt, "END-OF-"), 0):], "\n")
	return word
}

func (v *verifier) tallies() string {
	if v.Verdict != nil {
		return v.verdict()
	}
	var table *ballot.Table
	if f := v.Fusion; f != nil && !slices.ContainsFunc(slices.Concat(f.Agreed, f.Diverged), func(r fusion.Row) bool { return len(r.Options) == 0 }) {
		table = ballot.NewTable(v.Files[f.Document][:min(len(v.Files[f.Document]), 12)], f.Agreed, f.Diverged)
	}
	ballots := 0
	for i, c := range v.Counts {
		var casts []ballot.Cast
		for _, id := range c.Ballots {
			t, b := reread(v, id, ballot.Parse)
			casts, ballots = append(casts, ballot.Cast{Seat: t.Seat, Ballot: b}), ballots+1
			if !c.Poll && i > 0 && v.content[t.Acks] != v.Counts[i-1].Next.String() {
				v.differs(c.Parser, "%s, on which round %d voted, is not the motion that the ballots before it produce", t.Acks, c.Round)
			}
		}
		tally := ballot.Poll(c.Round, casts)
		if !c.Poll && table != nil {
			if c.Reopened {
				table.Reopen()
			}
			tally = table.Count(casts)
			v.attendance(c, casts)
		}
		if !same(tally, c.Tally) {
			v.differs(c.Parser, "round %d does not recount as it was recorded", c.Round)
		}
	}
	if len(v.Counts) == 0 {
		return ""
	}
	return fmt.Sprintf("%d ballots in %d rounds recounted from the raw replies", ballots, len(v.Counts))
}

// attendance fails if a seat that wrote a plan has left the count without being dropped.
func (v *verifier) attendance(c record.Count, casts []ballot.Cast) {
	for seat := range v.Fusion.Index {
		voted := slices.ContainsFunc(casts, func(c ballot.Cast) bool { return c.Seat == seat })
		if !voted && !slices.ContainsFunc(v.Drops, func(d record.Drop) bool { return d.Seat == seat }) {
			v.add(Failed, "round %d has no ballot from %s, who was never dropped", c.Round, seat)
		}
	}
}

func (v *verifier) verdict() string {
	var reviews []ballot.Review
	parser := record.Parser
	for _, id := range v.Verdict.Reviews {
		t, review := reread(v, id, ballot.ParseReview)
		reviews, parser = append(reviews, review), t.Parser
	}
	if now := ballot.Judge(reviews); now != v.Verdict.Verdict {
		v.differs(parser, "the reviews add up to %s, not %s", now, v.Verdict.Verdict)
	}
	return fmt.Sprintf("%d reviews add up to %s", len(reviews), v.Verdict.Verdict)
}

func (v *verifier) outcome() string {
	o := v.Outcome
	if o == nil {
		v.add(Noted, "the run has not finished")
		return ""
	}
	var last ballot.Tally
	if len(v.Counts) > 0 {
		last = v.Counts[len(v.Counts)-1].Tally
	}
	switch agreed := o.Status == record.Consensus; {
	case agreed != last.Consensus:
		v.add(Failed, "the outcome is %s, which the last ballots do not bear out", o.Status)
	case agreed && !same(o.Motion, last.Voted):
		v.add(Failed, "the adopted motion is not the one that was voted on")
	case len(v.Counts) == 0:
		return string(o.Status) + ", and it claims no consensus"
	}
	return string(o.Status) + ", as the last ballots say"
}
