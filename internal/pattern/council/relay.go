package council

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/textdiff"
)

// What the author and the voters are shown of each other's work. None of it has a researcher's name.

func mark(k concern) string {
	if k.Blocking {
		return "[blocking]"
	}
	return "[minor]"
}

// forTheAuthor is a round's ballots, whole, with each concern under its id.
func (s *session) forTheAuthor(r round) string {
	var blocks []string
	for i, b := range r.Ballots {
		text := ballot.Circulate(b.Text, b.Seat.Name, "CONCERNS") + "\nCONCERNS:"
		if counted := r.Votes[i].Vote; counted != ballot.Approved {
			text = "(counted as " + string(counted) + ")\n" + text
		}
		own := slices.DeleteFunc(r.concerns(), func(k concern) bool { return k.Turn != b.Turn })
		for _, k := range own {
			text += fmt.Sprintf("\n%s: %s %s", k.ID, mark(k), k.Text)
		}
		if len(own) == 0 {
			text += " none"
		}
		blocks = append(blocks, chamber.Material("ballot", s.unnamed(text)))
	}
	return strings.Join(chamber.Shuffled(s.Chamber, fmt.Sprint("ballots/", r.Tally.Round), blocks), "\n\n")
}

// unnamed puts the numbers under which the author knows the answers in the place of their writers' names.
func (s *session) unnamed(text string) string {
	for i, plan := range s.sources {
		text = strings.ReplaceAll(text, plan.Seat.Name, fmt.Sprint("answer ", i+1))
	}
	return text
}

// listRows shows options without their holders. With votes, it has only the rows that someone picked on.
func listRows(rows []fusion.Row, votes []ballot.Counted) string {
	var b strings.Builder
	for _, r := range rows {
		if votes != nil && !slices.ContainsFunc(votes, func(v ballot.Counted) bool { return v.Picks[r.ID] != "" }) {
			continue
		}
		fmt.Fprintf(&b, "%s (%s)\n", r.ID, inert.Line(r.Topic))
		for _, o := range slices.CompactFunc(slices.Clone(r.Options), func(a, b fusion.Option) bool { return a.Letter == b.Letter }) {
			fmt.Fprintf(&b, "  %s: %s\n", o.Letter, inert.Line(o.Text))
		}
	}
	return b.String()
}

// sinceLast tells a voter what the author made of the last round: every concern, its response and every changed line, whole.
func (s *session) sinceLast(reader *chamber.Seat) string {
	last := s.last()
	if len(s.revisions) == 0 || s.revisions[len(s.revisions)-1].Round != last.Tally.Round {
		return "The author did not answer the last ballots, so the text is as it was."
	}
	var responses strings.Builder
	for _, k := range s.revisions[len(s.revisions)-1].Concerns {
		whose := ""
		if k.By == reader.Name {
			whose = " (yours)"
		}
		fmt.Fprintf(&responses, "%s%s %s %s\n%[1]s: %[5]s\n", k.ID, whose, mark(k), s.unnamed(k.Text), k.Response)
	}
	return chamber.Material("the concerns, and the author's responses", cmp.Or(responses.String(), "There were none.")) + "\n\n" +
		chamber.Material("what changed", cmp.Or(textdiff.Lines(last.on.doc.Text, s.draft.doc.Text), "Nothing."))
}
