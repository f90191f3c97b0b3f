package page

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/form"
	"council/internal/lazy"
	"council/internal/record"
)

// A course is how one researcher's position changed from its plan to its last ballot.
type course struct {
	Seat, Plan string
	Began      string // its plan's recommendation
	Kept       bool   // it voted for a recommendation, or all plans had the same one; Reversals override this
	Reversals  []move // on the recommendation
	Details    []move // on any other point
	Votes      []vote
}

// A move is a change from one position to another, with the reason that the ballot gives.
type move struct {
	Topic, From, To, Why, When, Turn string
	Whose                            string // the researcher in whose words To is
	StillAccepts                     bool   // the position that it left is still acceptable to it
}

type vote struct {
	When, Turn string
	Stated     ballot.Vote
	Uncounted  string // why the vote did not count as stated
	Why        string // for a vote that differs from the one before
}

func courses(run *record.Run) (all []course) {
	if run.Fusion == nil || len(run.Counts) == 0 {
		return nil
	}
	for _, id := range run.Fusion.Plans {
		if run.Turns[id].Usable() {
			all = append(all, follow(run, run.Turns[id]))
		}
	}
	slices.SortStableFunc(all, func(a, b course) int { return cmp.Compare(len(b.Reversals), len(a.Reversals)) })
	return all
}

func follow(run *record.Run, plan *record.Turn) course {
	rows := slices.Concat(run.Fusion.Agreed, run.Fusion.Diverged)
	c, held := course{Seat: plan.Seat, Plan: plan.ID}, map[string][]fusion.Option{}
	for _, row := range rows {
		others := func(o fusion.Option) bool { return !slices.Contains(o.Holders, c.Seat) }
		held[row.ID] = slices.DeleteFunc(slices.Clone(row.Options), others)
		if recommends(row) && len(held[row.ID]) > 0 {
			c.Began = wording(held[row.ID][0], c.Seat)
			c.Kept = !slices.ContainsFunc(run.Fusion.Diverged, recommends)
		}
	}
	for _, count := range run.Counts {
		i := slices.IndexFunc(count.Votes, func(v ballot.Counted) bool { return v.Seat == c.Seat })
		if i < 0 || i >= len(count.Ballots) {
			continue
		}
		v, turn := count.Votes[i], count.Ballots[i]
		b := reading(run, turn)
		c.cast(vote{When: when(count.Round), Turn: turn, Stated: v.Stated, Uncounted: uncounted(v)}, b)
		for _, row := range orElse(count.Rows, rows) {
			at := slices.IndexFunc(row.Options, func(o fusion.Option) bool { return o.Letter == v.Picks[row.ID] })
			if at < 0 {
				continue
			}
			c.Kept = c.Kept || recommends(row) && c.Began != ""
			now, was := row.Options[at], held[row.ID]
			if slices.ContainsFunc(was, func(o fusion.Option) bool { return o.Letter == now.Letter || form.Same(o.Text, now.Text) }) {
				continue
			}
			if held[row.ID] = []fusion.Option{now}; len(was) == 0 {
				continue // a first opinion on a point is no change of mind
			}
			m := move{
				Topic: row.Topic, From: wording(was[0], c.Seat), To: wording(now, c.Seat), Why: reason(b, row.ID),
				When: when(count.Round), Turn: turn, StillAccepts: slices.Contains(v.Accepts[row.ID], was[0].Letter),
			}
			if len(now.Holders) > 0 && !slices.Contains(now.Holders, c.Seat) {
				m.Whose = now.Holders[0]
			}
			if recommends(row) {
				c.Reversals = append(c.Reversals, m)
			} else {
				c.Details = append(c.Details, m)
			}
		}
	}
	return c
}

// orElse is a count's own rows, which have the options that ballots added, or the fusion's where it has none.
func orElse(counted, fused []fusion.Row) []fusion.Row {
	if len(counted) > 0 {
		return counted
	}
	return fused
}

// cast adds a vote. It has a reason only if the stated vote changed, whatever it was counted as.
func (c *course) cast(v vote, b ballot.Ballot) {
	if n := len(c.Votes); n > 0 && c.Votes[n-1].Stated != v.Stated {
		v.Why = cmp.Or(b.Prose["WHAT CHANGED MY MIND"], b.Prose["WHAT I CONCEDED"])
		if i := slices.IndexFunc(b.Concerns, func(k ballot.Concern) bool { return k.Blocking }); i >= 0 {
			v.Why = b.Concerns[i].Text
		}
	}
	c.Votes = append(c.Votes, v)
}

func uncounted(v ballot.Counted) string {
	if v.Vote == v.Stated {
		return ""
	}
	return "counted as " + strings.ToLower(string(v.Vote))
}

func recommends(row fusion.Row) bool { return strings.EqualFold(row.Topic, "recommendation") }

var ordinals = []string{"first", "second", "third", "fourth", "fifth"}

func when(round int) string {
	if round < len(ordinals) {
		return ordinals[round] + " vote"
	}
	return fmt.Sprint("vote ", round+1)
}

// reading returns the ballot of a turn, or that of its clarification if there is one.
func reading(run *record.Run, turn string) (b ballot.Ballot) {
	for _, id := range []string{turn + "-clarified", turn} {
		if t := run.Turns[id]; t.Usable() && json.Unmarshal(t.Reading, &b) == nil && b.Stated != "" {
			break
		}
	}
	return b
}

// wording is an option in one holder's words, the seat's own if it has any. Format 1 joined those of all holders.
func wording(o fusion.Option, seat string) string {
	each := strings.Split(o.Text, " // ")
	if len(each) > len(o.Holders) {
		return o.Text
	}
	if i := slices.Index(o.Holders, seat); i >= 0 && len(each) == len(o.Holders) {
		return each[i]
	}
	return each[0]
}

var pickedLetter = lazy.Regexp(`^(?:(?:SWITCH|KEEP|ACCEPT)(?: to)?\s*)?(?:\(?(?:none|[a-z]\d?)\)?)?\s*` +
	`(?:\(also[^()]*\)\s*)?(?:[-–—:,.，：]+\s*|$)`)

func reason(b ballot.Ballot, row string) (words string) {
	for _, p := range b.Picks {
		if p.Row == row {
			words = pickedLetter().ReplaceAllString(p.Words, "")
		}
	}
	return cmp.Or(words, b.Prose["WHAT CHANGED MY MIND"])
}
