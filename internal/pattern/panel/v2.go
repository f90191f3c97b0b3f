package panel

import (
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/protocol"
	"council/internal/record"
)

// V2 is the protocol panel/2, in which a reviewer who could not read, would not say or dropped out objecting is not lost among the approvals.
var V2 = protocol.Protocol{Name: "panel", Version: 2, Run: panel2, Tallies: recount2, Turns: V1.Turns}

func panel2(c *chamber.Chamber) record.Outcome {
	persona := personas(c)
	reviews := ask(c, persona, form2, true)
	var parting []chamber.Answer[review]
	for _, s := range c.Bench() {
		if _, reviewed := protocol.Of(reviews, s); reviewed {
			continue
		}
		if t, r := objection(s.Name, c.Faulted(reviewStep), c.Load); t != nil {
			parting = append(parting, chamber.Answer[review]{Seat: s, Turn: t.ID, Text: c.Load(t.Reply), Value: r})
		}
	}
	// The bench's order is private.
	slices.SortFunc(parting, func(a, b chamber.Answer[review]) int { return strings.Compare(a.Seat.Name, b.Seat.Name) })
	return outcome(c, persona, slices.Concat(reviews, parting), judge(c, reviews, parting))
}

// objection returns what still counts among the unusable turns of a seat that
// was dropped: its last block, or else its last review that is no plain approval.
func objection(seat string, faulted []*record.Turn, load func(string) string) (turn *record.Turn, r review) {
	for _, t := range faulted {
		if t.Seat != seat || t.Reply == "" {
			continue
		}
		reply := load(t.Reply)
		verdict := keyword(reply)
		switch {
		case verdict == block:
		case r.Verdict == block, len(strict2.Read(reply).All("VERDICT", "BLOCKER", "BLOCKERS")) == 0:
			continue
		case slices.Contains(approving, verdict) && len(strict2.Doubts(reply)) == 0:
			continue
		default:
			verdict = noAnswer
		}
		read, _ := readAs(reply, verdict) // it has a field, so it is not empty
		turn, r = t, review{Review: read, dropped: true}
	}
	return turn, r
}

func recount2(a *protocol.Audit) string {
	var parting []review
	faulted := slices.DeleteFunc(a.Ordered(), func(t *record.Turn) bool {
		return t.State() != record.Faulted || !strings.HasPrefix(t.ID, reviewStep+"/")
	})
	for _, d := range a.Drops {
		if t, r := objection(d.Seat, faulted, func(path string) string { return a.Content[path] }); t != nil {
			parting = append(parting, r)
		}
	}
	return recountWith(a, parting, func(id string) (*record.Turn, review) { return protocol.Reread(a, id, read2, form2.Approval) })
}
