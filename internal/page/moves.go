package page

import (
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/record"
	"council/internal/textdiff"
)

// moves is the picture of how each vote and pick moved: a grid for the votes,
// and one for each row, with a lane for each seat and a stop for each round.
type moves struct {
	Rounds []int
	Grids  []grid
}

type grid struct {
	Title   string
	Lanes   []lane
	Options []fusion.Option
}

type lane struct {
	Seat  string
	Stops []stop
}

type stop struct {
	Text, Class, Note, Turn string
	Moved                   bool
}

func trace(run *record.Run) (m moves) {
	var seats []string
	var rows []fusion.Row
	for _, c := range run.Counts {
		m.Rounds = append(m.Rounds, c.Round)
		for _, v := range c.Votes {
			seats = append(seats, v.Seat)
		}
		rows = merged(rows, c.Rows)
	}
	slices.Sort(seats)
	seats = slices.Compact(seats)
	lanes := func(at func(record.Count, ballot.Counted) stop) (all []lane) {
		for _, seat := range seats {
			l := lane{Seat: seat}
			for round, c := range run.Counts {
				s := stop{Text: "–", Class: "absent"}
				if i := slices.IndexFunc(c.Votes, func(v ballot.Counted) bool { return v.Seat == seat }); i >= 0 && i < len(c.Ballots) {
					s = at(c, c.Votes[i])
					s.Turn = c.Ballots[i]
				}
				s.Moved = round > 0 && s.Text != l.Stops[round-1].Text
				l.Stops = append(l.Stops, s)
			}
			all = append(all, l)
		}
		return all
	}
	if len(seats) > 0 {
		m.Grids = []grid{{Title: "Votes", Lanes: lanes(voteStop)}}
	}
	for _, row := range rows {
		if strings.HasPrefix(row.ID, "A") && len(row.Options) <= 2 {
			continue // agreed from the start, and never questioned
		}
		m.Grids = append(m.Grids, grid{row.ID + " " + row.Topic, lanes(pickStop(row.ID)), row.Options})
	}
	return m
}

// merged keeps every option that a row has ever had.
func merged(rows, later []fusion.Row) []fusion.Row {
	for _, row := range later {
		i := slices.IndexFunc(rows, func(r fusion.Row) bool { return r.ID == row.ID })
		if i < 0 {
			i, rows = len(rows), append(rows, fusion.Row{ID: row.ID, Topic: row.Topic})
		}
		for _, o := range row.Options {
			if !slices.ContainsFunc(rows[i].Options, func(had fusion.Option) bool { return had.Letter == o.Letter }) {
				rows[i].Options = append(rows[i].Options, o)
			}
		}
	}
	return rows
}

func voteStop(_ record.Count, v ballot.Counted) stop {
	s := stop{Text: map[ballot.Vote]string{ballot.Approved: "✓", ballot.Questioning: "?", ballot.Rejected: "✗"}[v.Vote], Class: strings.ToLower(string(v.Vote))}
	if s.Note = s.Class; v.Vote != v.Stated {
		s.Note += "; wrote " + string(v.Stated) + ", but " + strings.Join(v.Reasons, ", and ")
	}
	return s
}

func pickStop(row string) func(record.Count, ballot.Counted) stop {
	return func(_ record.Count, v ballot.Counted) stop {
		if v.Picks[row] == "" {
			return stop{Text: "–", Class: "absent", Note: "no pick"}
		}
		return stop{Text: v.Picks[row], Class: "pick-" + v.Picks[row], Note: "accepts " + strings.Join(v.Accepts[row], ", ")}
	}
}

// A change is how the motion of one round differs from the one before.
type change struct {
	Round int
	Lines []diffLine
}

type diffLine struct{ Class, Text string }

func changes(counts []record.Count) (all []change) {
	before := ""
	for _, c := range counts {
		now := c.Voted.String()
		if now == "" {
			continue
		}
		ch := change{Round: c.Round}
		for line := range strings.Lines(textdiff.Lines(before, now)) {
			ch.Lines = append(ch.Lines, diffLine{map[byte]string{'-': "removed", '+': "added"}[line[0]], strings.TrimSuffix(line, "\n")})
		}
		all, before = append(all, ch), now
	}
	return all
}
