package ballot

import (
	"slices"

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
}

// Counted is one seat's part in a tally.
type Counted struct {
	Seat    string            `json:"seat"`
	Stated  Vote              `json:"stated"`
	Vote    Vote              `json:"vote"`
	Reasons []string          `json:"reasons,omitempty"` // why Vote differs from Stated
	Picks   map[string]string `json:"picks,omitempty"`   // by row

	// Accepts and Notes are only in stored runs that voted row by row: the options that it accepted, and what was ignored.
	Accepts map[string][]string `json:"accepts,omitempty"`
	Notes   []string            `json:"notes,omitempty"`
}

// Poll counts a round. It is a consensus if there are at least quorum ballots, and all are approvals.
// Picks of the options of rows are recorded, and never change a vote.
func Poll(round int, casts []Cast, quorum int, rows []fusion.Row) Tally {
	t := Tally{Round: round}
	for _, c := range casts {
		counted := Counted{Seat: c.Seat, Stated: c.Ballot.Stated, Picks: map[string]string{}}
		counted.Vote, counted.Reasons = c.Ballot.Normalise()
		for _, p := range c.Ballot.Picks {
			if slices.ContainsFunc(rows, p.isOn) {
				counted.Picks[p.Row] = p.Option
			}
		}
		t.Votes = append(t.Votes, counted)
	}
	t.Consensus = len(casts) >= max(quorum, 1) && t.Number(Approved) == len(casts)
	return t
}

func (p Pick) isOn(r fusion.Row) bool {
	return r.ID == p.Row && slices.ContainsFunc(r.Options, func(o fusion.Option) bool { return o.Letter == p.Option })
}

// Number returns how many seats cast v, after normalisation.
func (t Tally) Number(v Vote) (n int) {
	for _, c := range t.Votes {
		if c.Vote == v {
			n++
		}
	}
	return n
}
