package findings

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/record"
)

// Recount goes through the review's steps again on the raw replies.
func Recount(a *protocol.Audit) string {
	if a.Verdict == nil || a.Change == nil {
		if a.Outcome != nil {
			a.Fail("the review has ended without a verdict")
		}
		return ""
	}
	s, err := usersChange(a.Start, func(path string) string { return a.Content[path] })
	if err != nil {
		a.Fail("%v", err)
		return ""
	}
	now := conduct(newRecorded(a, ""), s)
	switch {
	case now.Verdict != a.Verdict.Verdict:
		a.Fail("the findings add up to %s, not %s", now.Verdict, a.Verdict.Verdict)
	case a.Outcome != nil && (!record.Same(&now.Review, a.Outcome.Review) || a.Outcome.Short != (now.Verdict != record.Pass)):
		a.Fail("the outcome does not have the findings and statuses that the replies give")
	}
	return fmt.Sprintf("%s recomputed from the raw replies, which add up to %s", prose.Plural(len(now.Findings), "finding"), now.Verdict)
}

// recorded is the source of a recount.
type recorded struct {
	*protocol.Audit
	turns      map[string][]*record.Turn // by step
	reviewers  []string
	inspection string
}

func newRecorded(a *protocol.Audit, inspection string) *recorded {
	r := &recorded{Audit: a, turns: map[string][]*record.Turn{}, inspection: inspection}
	for _, t := range a.Ordered() {
		step := path.Dir(path.Dir(t.ID))
		r.turns[step] = append(r.turns[step], t)
		if path.Base(step) == "find" && (inspection == "" || path.Dir(step) == inspection) {
			r.reviewers = append(r.reviewers, t.Seat)
		}
	}
	r.reviewers = slices.Compact(slices.Sorted(slices.Values(r.reviewers)))
	return r
}

func (r *recorded) load(path string) string { return r.Content[path] }

func (r *recorded) dropped() (seats []string) {
	for _, d := range r.Drops {
		if r.inspection == "" { // which seats only those who are left
			seats = append(seats, d.Seat)
		}
	}
	return seats
}

func (r *recorded) hear(q question) (heard []hearing) {
	turns := r.turns[q.step]
	faulted := slices.DeleteFunc(slices.Clone(turns), func(t *record.Turn) bool { return t.State() != record.Faulted })
	for _, seat := range r.reviewers {
		h := newHearing(q, seat, faulted, r.load)
		if at := slices.IndexFunc(turns, func(t *record.Turn) bool { return t.Seat == seat && t.Usable() }); at >= 0 {
			h.turn = turns[at].ID
			_, h.statement = protocol.Reread(r.Audit, h.turn, q.form())
			if q.stage != finding {
				r.Acknowledged("the list of findings", q.listing(), []string{h.turn})
			}
		} else if !q.isFor(seat) {
			continue
		} else if r.inspection == "" && !slices.Contains(r.dropped(), seat) {
			r.Fail("%s has no reply in the step %s, and was never dropped", seat, q.step)
		}
		heard = append(heard, h)
	}
	return heard
}

// anchor takes the recorded anchors. The reviewed tree is gone by now, so each is only checked against its quote.
func (r *recorded) anchor(step string, reports []record.Report) (places []place) {
	if json.Unmarshal(r.Steps[step], &places) != nil || len(places) != len(reports) {
		r.Fail("the recorded anchors are not those of the findings")
		return nil
	}
	for i, p := range places {
		if p.Anchored && likeness(reports[i].Code, p.Code) == unlike {
			r.Fail("%s:%d is not the line that was quoted", p.Path, p.Line)
		}
	}
	return places
}

// prove takes the recorded runs, each of which has to be of the very script that its report has.
func (r *recorded) prove(steps []string, scripts []record.Experiment, before bool) (ran []record.Experiment) {
	for i, written := range scripts {
		e := r.Scripts[steps[i]]
		if e.Script != written.Script || e.Turn != written.Turn || before != (e.Before != nil) {
			r.Fail("the step %s is no run of the proof that %s wrote", steps[i], written.By)
			return nil
		}
		ran = append(ran, e)
	}
	return ran
}

func (r *recorded) group(step string, findings []record.Finding) [][]int {
	for _, t := range r.turns[step] {
		if t.Usable() {
			form := groupsForm(len(findings))
			protocol.Reread(r.Audit, t.ID, form)
			groups, _ := form.Read(nil, r.Content[t.Reply], nil) // Reread has reported a fault, and a forged reading could name any number
			return groups
		}
	}
	return nil
}

func (r *recorded) beside(_ []string, a, b func()) {
	a()
	b()
}
