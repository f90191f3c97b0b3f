package ballot1

import (
	"fmt"
	"slices"
	"strings"

	"council/fusion"
)

// A Cast is a live seat's ballot.
type Cast struct {
	Seat   string
	Ballot Ballot
}

// A Tally is the result of one round. Round 0 is the first vote.
type Tally struct {
	Round     int       `json:"round"`
	Votes     []Counted `json:"votes"`
	Consensus bool      `json:"consensus"`
	// Voted is the motion that the votes are on; a consensus adopts it. Next is
	// the motion that these ballots produce. In round 0 they are the same.
	Voted Motion       `json:"voted,omitempty"`
	Next  Motion       `json:"next,omitempty"`
	Rows  []fusion.Row `json:"rows,omitempty"` // every row and option after the count
}

// Counted is one seat's part in a tally.
type Counted struct {
	Seat    string              `json:"seat"`
	Stated  Vote                `json:"stated"`
	Vote    Vote                `json:"vote"`
	Reasons []string            `json:"reasons,omitempty"` // why Vote differs from Stated
	Picks   map[string]string   `json:"picks,omitempty"`   // by row
	Accepts map[string][]string `json:"accepts,omitempty"` // by row
	Refuses []string            `json:"refuses,omitempty"` // rows where it does not accept Voted
	Notes   []string            `json:"notes,omitempty"`   // what was ignored
}

// Number returns how many seats cast v, after normalisation.
func (t Tally) Number(v Vote) int {
	n := 0
	for _, c := range t.Votes {
		if c.Vote == v {
			n++
		}
	}
	return n
}

// Repeats reports whether every seat votes and refuses as it did in earlier.
func (t Tally) Repeats(earlier Tally) bool {
	return slices.EqualFunc(t.Votes, earlier.Votes, func(a, b Counted) bool {
		return a.Seat == b.Seat && a.Vote == b.Vote && slices.Equal(a.Refuses, b.Refuses)
	})
}

// Poll counts ballots on a document that has no rows to pick from.
func Poll(round int, casts []Cast) Tally {
	t := Tally{Round: round}
	for _, c := range casts {
		vote, reasons := c.Ballot.Normalise()
		t.Votes = append(t.Votes, Counted{Seat: c.Seat, Stated: c.Ballot.Stated, Vote: vote, Reasons: reasons})
	}
	t.Consensus = len(casts) > 0 && t.Number(Approved) == len(casts)
	return t
}

// Count takes one ballot from every live seat; a seat without one has left.
func (t *Table) Count(casts []Cast) Tally {
	tally := Tally{Round: t.round}
	if t.round > 0 {
		tally.Voted = t.motion()
	}
	var live []string
	notes := map[string][]string{}
	reopened := map[*row]bool{}
	// Stances first, so that they can only name options that every seat was shown.
	for _, c := range casts {
		live = append(live, c.Seat)
		notes[c.Seat] = t.takeStances(c, reopened)
	}
	for _, c := range casts {
		t.takeTexts(c, reopened)
	}
	before := slices.Clone(t.rows)
	for r := range reopened {
		r.settled = false
	}
	t.prune(live)
	for _, r := range t.rows {
		if !r.settled {
			o := t.choose(r, live)
			r.motion, o.tried = o.Letter, true
			r.settled = !reopened[r] && len(r.acceptedBy(o.Letter, live)) == len(live)
		}
		tally.Rows = append(tally.Rows, r.public())
	}
	tally.Next = t.motion()
	if t.round == 0 {
		tally.Voted = tally.Next
	}
	for _, c := range casts {
		counted := judge(c, before, tally.Voted)
		counted.Notes = notes[c.Seat]
		tally.Votes = append(tally.Votes, counted)
	}
	tally.Consensus = len(casts) > 1 && tally.Number(Approved) == len(casts)
	t.round++
	return tally
}

func judge(c Cast, rows []*row, voted Motion) Counted {
	counted := Counted{Seat: c.Seat, Stated: c.Ballot.Stated, Picks: map[string]string{}, Accepts: map[string][]string{}}
	for _, r := range rows {
		s := r.stances[c.Seat]
		if s.pick != "" {
			counted.Picks[r.id] = s.pick
		}
		if len(s.accepts) > 0 {
			counted.Accepts[r.id] = s.accepts
		}
	}
	for _, clause := range voted {
		if !slices.Contains(counted.Accepts[clause.Row], clause.Letter) {
			counted.Refuses = append(counted.Refuses, clause.Row)
		}
	}
	counted.Vote, counted.Reasons = c.Ballot.normalise(counted.Refuses)
	return counted
}

// takeStances records what c accepts among the options it was shown.
func (t *Table) takeStances(c Cast, reopened map[*row]bool) (notes []string) {
	stated := map[*row]stance{}
	for _, p := range c.Ballot.Picks {
		r := t.row(p.Row)
		letter := ""
		if r != nil {
			letter = r.letterOf(p, c.Seat)
		}
		switch {
		case r == nil:
			notes = append(notes, fmt.Sprintf("ignored a stance on %s, which is no row", p.Row))
			continue
		case p.Verb == "ABSTAIN":
			continue
		case letter != "" && r.option(letter) == nil && p.Verb != "REJECT":
			notes = append(notes, fmt.Sprintf("ignored option %s of %s, which has none such", letter, p.Row))
			continue
		case letter == "" && p.Text == "":
			// Words that name no option are not silence: they must not accept everything.
			notes = append(notes, fmt.Sprintf("found no option in its words on %s", p.Row))
		}
		s := stance{}
		for _, l := range append([]string{letter}, p.Also...) {
			if r.option(l) != nil && !slices.Contains(s.accepts, l) {
				s.accepts = append(s.accepts, l)
			}
		}
		if r.option(letter) != nil {
			s.pick = letter
		}
		stated[r] = s
	}
	for _, r := range t.rows {
		s, ok := stated[r]
		switch {
		case !ok && r.settled:
			continue
		case !ok:
			for _, o := range r.options {
				s.accepts = append(s.accepts, o.Letter)
			}
		case r.settled && !slices.Contains(s.accepts, r.motion):
			reopened[r] = true
		}
		r.stances[c.Seat] = s
	}
	return notes
}

// takeTexts turns c's compromises and required changes into options.
func (t *Table) takeTexts(c Cast, reopened map[*row]bool) {
	texts := map[*row][]string{}
	for _, p := range c.Ballot.Picks {
		if r := t.row(p.Row); r != nil && p.Text != "" {
			texts[r] = append(texts[r], p.Text)
		}
	}
	withdrawn := false
	for _, change := range c.Ballot.Changes {
		if !change.Required {
			continue
		}
		var r *row
		if i := slices.IndexFunc(change.Rows, func(id string) bool { return t.row(id).shown() }); i >= 0 {
			r = t.row(change.Rows[i])
		} else {
			if !withdrawn {
				t.withdraw(c.Seat)
				withdrawn = true
			}
			r = t.changeRow(change.Text)
		}
		reopened[r] = true
		texts[r] = append(texts[r], change.Text)
	}
	for r, parts := range texts {
		s := r.stances[c.Seat]
		s.pick = r.propose(c.Seat, strings.Join(slices.Compact(parts), " // "), t.round)
		if !slices.Contains(s.accepts, s.pick) {
			s.accepts = append(s.accepts, s.pick)
		}
		r.stances[c.Seat] = s
	}
}

// shown reports whether voters could have seen r: a row made in this very count is not theirs to name.
func (r *row) shown() bool {
	return r != nil && (r.id[0] != 'C' || r.motion != "")
}

// withdraw replaces a seat's earlier unnamed changes that were not adopted.
func (t *Table) withdraw(seat string) {
	for _, r := range t.rows {
		if o := r.option("a"); o != nil && strings.HasPrefix(r.id, "C") && slices.Equal(o.Holders, []string{seat}) {
			o.replaced = !r.settled || r.motion != o.Letter
		}
	}
}
