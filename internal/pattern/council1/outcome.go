package council1

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/pattern/council1/ballot1"
	"council/internal/protocol"
	"council/internal/record"
)

// outcome is the council's step 7.
func (s *sitting) outcome(d decision, r resolution) record.Outcome {
	t := s.tally()
	o := record.Outcome{Status: record.NoConsensus, Appendix: s.fused.Base()}
	verdict := "No consensus"
	if t.Consensus {
		o.Status, o.Motion, verdict = record.Consensus, t.Voted, "Consensus"
	}
	recommendation := "The recommendation (D1) is open: no option has a majority."
	if !slices.Contains(d.open, "D1") {
		recommendation = d.label + " (D1): " + inert.Clip(d.motion[0].Text, 300)
	}
	o.Headline = []string{
		fmt.Sprintf("%s: %s researchers approved the motion %s.", verdict, protocol.Attendance(s.Chamber, t.Number(ballot1.Approved)), protocol.When(t)),
		recommendation, r.status,
	}

	unratified := protocol.Quoting("Why the resolution was not ratified", "", r.objections, func(a chamber.Answer[ratified]) string { return a.Value.Reasons })
	if slices.ContainsFunc(r.objections, func(a chamber.Answer[ratified]) bool { return !a.Value.Consistent }) {
		o.Headline = append(o.Headline, "A researcher finds this answer inconsistent; its reasons come first below.")
	}
	answer, motion := record.Section{Title: d.label, Role: record.TheAnswer}, record.Section{Title: "The motion"}
	if r.ratified {
		answer.Quote(r.draft.Seat.Name, r.draft.Turn, r.draft.Value)
		motion.Table(s.motionTable(d))
	} else {
		answer.Table(s.motionTable(d))
		answer.Blocks = append(answer.Blocks, protocol.Quoting("", "", s.last(), func(b Cast) string { return b.Value.Position() }).Blocks...)
	}
	o.Sections = []record.Section{
		unratified, answer, motion,
		s.fused.Under(s.Chamber, "What would change it", "", "DECISION CRITERIA"),
		s.fused.Rows("What all agreed on before seeing each other", s.fused.Agreed),
		s.differences(), Dissents(s.ballots, s.tallies), s.minorConcerns(),
		s.fused.Under(s.Chamber, "Questions for you", "", "QUESTIONS FOR USER"),
	}
	return o
}

// source is the turn that first had an option's text.
func (s *sitting) source(o fusion.Option) string {
	brings := func(b Cast) bool {
		first, _, _ := strings.Cut(o.Text, " // ")
		return slices.Contains(o.Holders, b.Seat.Name) &&
			(slices.ContainsFunc(b.Value.Changes, func(c ballot1.Change) bool { return c.Text == first }) ||
				slices.ContainsFunc(b.Value.Picks, func(p ballot1.Pick) bool { return p.Text == first }))
	}
	all := slices.Concat(s.ballots...)
	if i := slices.IndexFunc(all, brings); i >= 0 {
		return all[i].Turn
	}
	return s.fused.source(o)
}

func (s *sitting) motionTable(d decision) record.Table {
	table := record.Table{Head: []string{"Row", "Topic", "Decision", "Accepted by"}}
	for _, clause := range d.motion {
		by := protocol.Attendance(s.Chamber, len(acceptors(s.tally(), clause.Row, clause.Letter)))
		switch {
		case slices.Contains(d.open, clause.Row):
			table.Add("", clause.Row, clause.Topic, "open", "no majority")
		case slices.Contains(d.byUser, clause.Row):
			table.Add(s.source(clause.Option), clause.Row, clause.Topic, clause.Text, "the user's decision")
		default:
			table.Add(s.source(clause.Option), clause.Row, clause.Topic, clause.Text, by)
		}
	}
	return table
}

// differences lists the rows on which the last picks are not all the same.
func (s *sitting) differences() record.Section {
	section, t := record.Section{Title: "Where picks still differ"}, s.tally()
	table := record.Table{Head: []string{"Row", "Topic", "Option", "Picked by"}}
	var ranges []string
	for _, row := range t.Rows {
		pickers := map[string][]string{}
		for _, v := range t.Votes {
			if pick, ok := v.Picks[row.ID]; ok {
				pickers[pick] = append(pickers[pick], v.Seat)
			}
		}
		var texts []string
		for _, o := range row.Options {
			if len(pickers) > 1 && pickers[o.Letter] != nil {
				table.Add(s.source(o), row.ID, row.Topic, o.Text, strings.Join(pickers[o.Letter], ", "))
				texts = append(texts, o.Text)
			}
		}
		for _, r := range numericRanges(texts) {
			ranges = append(ranges, row.ID+" ranges from "+r+".")
		}
	}
	section.Table(table)
	for _, r := range ranges {
		section.Say(r)
	}
	return section
}

var quantity = regexp.MustCompile(`(?:^|[^\w.])(\d+(?:,\d{3})*(?:\.\d+)?) ?(%|\pL*)`)

// numericRanges gives "2 to 8 GiB" for each unit that two texts use with different numbers.
func numericRanges(texts []string) (ranges []string) {
	values, users := map[string][]float64{}, map[string]int{}
	for i, text := range texts {
		for _, m := range quantity.FindAllStringSubmatch(form.Plain(text), -1) {
			n, _ := strconv.ParseFloat(strings.ReplaceAll(m[1], ",", ""), 64)
			values[m[2]] = append(values[m[2]], n)
			users[m[2]] |= 1 << i
		}
	}
	plain := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	for _, unit := range slices.Sorted(maps.Keys(values)) {
		if low, high := slices.Min(values[unit]), slices.Max(values[unit]); low < high && bits.OnesCount(uint(users[unit])) > 1 {
			ranges = append(ranges, strings.TrimSpace(plain(low)+" to "+plain(high)+" "+unit))
		}
	}
	return ranges
}

// Dissents quotes each seat's last ballot if it is no approval, also when the seat has since been dropped.
func Dissents(ballots [][]Cast, tallies []ballot1.Tally) record.Section {
	section, seen := record.Section{Title: "Dissents", Role: record.Dissent}, map[string]bool{}
	for round, t := range slices.Backward(tallies) {
		for i, v := range t.Votes {
			if b := ballots[round][i]; !seen[v.Seat] && v.Vote != ballot1.Approved {
				section.Quote(fmt.Sprintf("%s, %s in round %d", v.Seat, v.Vote, t.Round), b.Turn, protocol.Body(b.Text, "END-OF-VOTE", "END-OF-DISCUSSION"))
			}
			seen[v.Seat] = true
		}
	}
	return section
}

// Dispute says who does not approve in a round, and why: its position and what blocks, or failing those its ballot.
func Dispute(t ballot1.Tally, ballots []Cast) string {
	text := protocol.Shortfall(t)
	for i, v := range t.Votes {
		if v.Vote == ballot1.Approved {
			continue
		}
		b := ballots[i]
		words := b.Value.Position()
		for _, c := range b.Value.Concerns {
			if c.Blocking {
				words += "\n- " + c.Text
			}
		}
		for _, c := range b.Value.Changes {
			if c.Required {
				words += "\n- " + c.Text
			}
		}
		text += fmt.Sprintf("\n\n%s (%s):\n%s", v.Seat, v.Vote, cmp.Or(strings.TrimSpace(words), protocol.Anonymous(b.Text, b.Seat)))
	}
	return text
}

func (s *sitting) minorConcerns() record.Section {
	seen := map[string]bool{}
	return protocol.Quoting("Minor concerns", "", slices.Concat(s.ballots...), func(b Cast) string {
		var texts []string
		add := func(text string, minor bool) {
			if minor && !seen[text] {
				texts, seen[text] = append(texts, "- "+text), true
			}
		}
		for _, c := range b.Value.Concerns {
			add(c.Text, !c.Blocking)
		}
		for _, c := range b.Value.Changes {
			add(c.Text, !c.Required)
		}
		return strings.Join(texts, "\n")
	})
}
