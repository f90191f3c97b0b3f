package council1

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"council/fusion"
	"council/internal/chamber"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/pattern/council1/ballot1"
	"council/internal/protocol"
	"council/internal/record"
)

// A decision is what a council ends with.
type decision struct {
	label  string // whose answer it is
	motion ballot1.Motion
	open   []string // rows without a majority
	byUser []string
}

func (s *sitting) decide(byUser bool) decision {
	t := s.tally()
	if t.Consensus {
		return decision{label: "The answer", motion: t.Voted}
	}
	d := decision{label: "The majority's answer", motion: slices.Clone(t.Next)}
	for i, clause := range d.motion {
		row := t.Rows[slices.IndexFunc(t.Rows, func(r fusion.Row) bool { return r.ID == clause.Row })]
		switch accepting := len(acceptors(t, clause.Row, clause.Letter)); {
		case byUser && slices.ContainsFunc(s.table.Open(), func(r fusion.Row) bool { return r.ID == row.ID }):
			d.motion[i].Option, d.byUser = s.settle(row, clause.Letter), append(d.byUser, row.ID)
		case 2*accepting <= len(t.Votes):
			d.open = append(d.open, row.ID)
		}
	}
	if byUser {
		d.label = "The user's decision"
	}
	return d
}

func acceptors(t ballot1.Tally, row, letter string) (seats []string) {
	for _, v := range t.Votes {
		// The form forces a pick on D1, but REJECTED asks for another approach.
		if slices.Contains(v.Accepts[row], letter) && (row != "D1" || v.Vote != ballot1.Rejected) {
			seats = append(seats, v.Seat)
		}
	}
	return seats
}

// settle has the user choose on one row; the motion's option is recommended.
func (s *sitting) settle(row fusion.Row, motion string) fusion.Option {
	q := record.Question{ID: "decide", Step: fmt.Sprintf("decide-%d/%s", s.tally().Round, row.ID), Text: fmt.Sprintf("Settle %s (%s).", row.ID, row.Topic)}
	for _, o := range row.Options {
		at := len(q.Choices)
		if o.Letter == motion {
			at = 0
		}
		q.Choices = slices.Insert(q.Choices, at, record.Choice{Name: o.Letter, Means: inert.Line(o.Text)})
	}
	q.Choices = append(q.Choices, record.Choice{Name: "own", Means: "write your own", Input: "your decision"})
	a := s.Checkpoint(q)
	if i := slices.IndexFunc(row.Options, func(o fusion.Option) bool { return o.Letter == a.Choice }); i >= 0 {
		return row.Options[i]
	}
	return fusion.Option{Letter: "own", Text: a.Text}
}

func (d decision) text() string {
	var b strings.Builder
	for _, clause := range d.motion {
		switch line := (ballot1.Motion{clause}).String(); {
		case slices.Contains(d.open, clause.Row):
			fmt.Fprintf(&b, "%s (%s) is open: no option has a majority\n", clause.Row, inert.Line(clause.Topic))
		case slices.Contains(d.byUser, clause.Row):
			b.WriteString(strings.TrimSpace(line) + " (decided by the user)\n")
		default:
			b.WriteString(line)
		}
	}
	return b.String()
}

type ratified struct {
	Faithful   bool   `json:"faithful"`
	Consistent bool   `json:"consistent"`
	Reasons    string `json:"reasons"`
}

var ratificationForm = chamber.Form[ratified]{End: "END-OF-RATIFICATION", Approval: ratificationApproval, Read: func(_ *chamber.Seat, reply string, _ func(string)) (ratified, error) {
	f := (&form.Spec{Labels: []string{"FAITHFUL", "CONSISTENT"}, Ends: []string{"END-OF-RATIFICATION"}}).Read(reply)
	yesNo := form.Choices{"YES": "YES", "NO": "NO"}
	faithful, err := f.Choice(yesNo, "FAITHFUL")
	consistent, err2 := f.Choice(yesNo, "CONSISTENT")
	return ratified{faithful == "YES", consistent == "YES", "FAITHFUL: " + f.Get("FAITHFUL") + "\nCONSISTENT: " + f.Get("CONSISTENT")}, errors.Join(err, err2)
}}

// A resolution is the decision written out as one answer, if that was ratified.
type resolution struct {
	draft      chamber.Answer[string]
	ratified   bool
	status     string // a line for the outcome
	objections []chamber.Answer[ratified]
}

// resolve is step 6.
func (s *sitting) resolve(d decision) (r resolution) {
	if s.Settings.NoResolution {
		return resolution{status: "The motion is given as it stands; no resolution was asked for."}
	}
	step := fmt.Sprint("resolution-", s.tally().Round)
	v := protocol.Vars{"Decision": d.text(), "Label": strings.ToLower(d.label)}
	writing := protocol.Drafting[string]{
		Step: step, Drafters: chamber.Shuffled(s.Chamber, step, s.Live()), Form: protocol.Free("END-OF-RESOLUTION"),
		Prompt: func(seat *chamber.Seat) chamber.Prompt { return prompt(s.Chamber, "resolution", v, s.known(seat)...) },
	}
	for _, clause := range d.motion {
		writing.IDs = append(writing.IDs, clause.Row)
	}
	r.status = "There is no resolution: no researcher wrote one that cites every row."
	r.draft, _, r.ratified = writing.Agree(s.Chamber, "RESOLUTION", func(n int, doc record.Document, others []*chamber.Seat) protocol.Ratification {
		answers := chamber.Ask(s.Chamber, chamber.Round[ratified]{
			Step: fmt.Sprintf("%s-ratify-%d", step, n), Seats: others, Acks: &doc, Form: ratificationForm, Optional: true,
			Prompt: func(seat *chamber.Seat) chamber.Prompt { return prompt(s.Chamber, "ratify", v, s.known(seat)...) },
		})
		if len(answers) == 0 { // what was said against an earlier draft stands
			r.status = "The resolution is left out: no other researcher answered when asked to ratify it."
			return protocol.Ratification{}
		}
		r.objections = slices.DeleteFunc(slices.Clone(answers), func(a chamber.Answer[ratified]) bool { return a.Value.Faithful && a.Value.Consistent })
		verdict := protocol.Ratification{Accepted: len(r.objections) == 0, Again: n == 1}
		for _, a := range r.objections {
			verdict.Objections += chamber.Material("objection", a.Value.Reasons) + "\n"
		}
		r.status = fmt.Sprintf("The resolution is left out: %d of %d would not ratify it.", len(r.objections), len(others))
		if verdict.Accepted {
			r.status = fmt.Sprintf("One researcher wrote the answer out, and %d of the other %d ratified it.", len(answers), len(others))
		}
		return verdict
	})
	return r
}
