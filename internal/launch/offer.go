package launch

import (
	"cmp"
	"strings"

	"council/internal/config"
	"council/internal/pattern"
	"council/internal/record"
)

// An Offer is the run that comes of taking every recommendation.
type Offer struct {
	Options config.Options
	Line    string // its pattern, seats, context, web access and whether it writes
	Reason  string // for the first recommendation
	Alike   string // a sentence on seats that share a maker, if any do
}

// Recommend answers each of Questions with its first option. It leaves o as it is.
func Recommend(o config.Options, task string, installed []string) (offer Offer, err error) {
	for left := Questions(&o, task, installed); len(left) > 0; left = Questions(&o, task, installed) {
		offer.Reason = cmp.Or(offer.Reason, left[0].Reason)
		if err := o.Set(left[0].Flag, left[0].Options[0].Value); err != nil {
			return offer, err
		}
	}
	offer.Options = o
	p, err := pattern.Find(o.Pattern)
	if err != nil {
		return offer, err
	}
	o.Web = webFor(&o, p.Reviews)
	seats := o.Agents
	if seating, err := p.Seat(&o, task); err == nil { // it fills in the pattern's own defaults; Prepare reports a failure
		seats = seating.Agents
	}
	if p.Everyone && !o.IsSet("agents") {
		seats = []string{"every installed CLI"}
	}
	writes := record.ReadOnly
	switch {
	case o.InPlace:
		writes = "edits your files, once you consent"
	case p.Writes || o.Mode == record.Edit:
		writes = "writes in a worktree, once you consent"
	}
	offer.Line = strings.Join([]string{p.Name, seatList(seats), "context " + o.Context, "web " + o.Web, writes}, " · ")
	offer.Alike, _ = alike(o.Kinds, seats)
	return offer, nil
}
