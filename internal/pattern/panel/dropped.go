package panel

import (
	"slices"
	"strings"

	"council/internal/protocol"
	"council/internal/record"
)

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
		case r.Verdict == block, len(strict.Read(reply).All("VERDICT", "BLOCKER", "BLOCKERS")) == 0:
			continue
		case slices.Contains(approving, verdict) && len(strict.Doubts(reply)) == 0:
			continue
		default:
			verdict = noAnswer
		}
		read, _ := readAs(reply, verdict) // it has a field, so it is not empty
		turn, r = t, read
		r.dropped = true
	}
	return turn, r
}

// recountDropped finds those objections again in the record.
func recountDropped(a *protocol.Audit) (parting []review) {
	faulted := slices.DeleteFunc(a.Ordered(), func(t *record.Turn) bool {
		return t.State() != record.Faulted || !strings.HasPrefix(t.ID, reviewStep+"/")
	})
	for _, d := range a.Drops {
		if t, r := objection(d.Seat, faulted, func(path string) string { return a.Content[path] }); t != nil {
			parting = append(parting, r)
		}
	}
	return parting
}
