package protocol

import (
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/record"
)

// A Drafting is how every pattern has one seat organise the others' words: the
// seat drafts, and code checks that the draft cites every id.
type Drafting[T any] struct {
	Step     string
	Drafters []*chamber.Seat // one that fails hands over to the next
	Form     chamber.Form[T]
	IDs      []string
	Prompt   func(*chamber.Seat) chamber.Prompt
}

// Cites fails unless text names every id.
func Cites(text string, ids []string) error {
	if missing := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return form.Cites(text, id) }); len(missing) > 0 {
		return fmt.Errorf("it does not cite %s", strings.Join(missing, ", "))
	}
	return nil
}

// Draft returns the first usable draft. A failure never costs the run.
func (d Drafting[T]) Draft(c *chamber.Chamber) (a chamber.Answer[T], ok bool) {
	f := Checked(d.Form, func(reply string, _ T) error { return Cites(reply, d.IDs) })
	f.Styled = false // a draft is for the user to read
	live := chamber.Live(d.Drafters)
	for i, s := range d.Drafters {
		if !slices.Contains(live, s) {
			continue
		}
		step := d.Step
		if i > 0 {
			step += fmt.Sprintf("-handover-%d", i)
		}
		round := chamber.Round[T]{Step: step, Seats: []*chamber.Seat{s}, Form: f, Prompt: d.Prompt, Optional: true}
		if answers := chamber.Ask(c, round); len(answers) == 1 {
			return answers[0], true
		}
	}
	return a, false
}

// A Ratification is the others' view of a draft.
type Ratification struct {
	Accepted   bool
	Objections string // as material for a redraft
	Again      bool   // a redraft is allowed
}

// Agree has a draft ratified by the other seats, and redrafted for as long as
// ratify allows. kind is the word that ratifiers acknowledge. If a redraft
// fails, the draft before it is returned, unaccepted.
func (d Drafting[T]) Agree(c *chamber.Chamber, kind string, ratify func(n int, doc record.Document, others []*chamber.Seat) Ratification) (
	last chamber.Answer[T], doc record.Document, accepted bool,
) {
	name, first := d.Step, d.Prompt
	for n := 1; ; n++ {
		a, ok := d.Draft(c)
		if !ok {
			return last, doc, false
		}
		last = a
		doc = c.Write(fmt.Sprintf("drafts/%s-v%d.md", name, n), kind, Body(a.Text, d.Form.End)+"\n")
		r := ratify(n, doc, Without(c.Live(), a.Seat))
		if r.Accepted || !r.Again {
			return last, doc, r.Accepted
		}
		d.Step, d.Drafters = fmt.Sprintf("%s-v%d", name, n+1), append([]*chamber.Seat{a.Seat}, Without(d.Drafters, a.Seat)...)
		d.Prompt = func(s *chamber.Seat) chamber.Prompt {
			p := first(s)
			p.Known = append(p.Known, a.Own("the last draft"))
			p.Text = r.Objections + "\n\nThe last draft met the objections above. Write it again, in full.\n\n" + p.Text
			return p
		}
	}
}
