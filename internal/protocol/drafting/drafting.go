// Package drafting has one seat organise the others' words, and checks by id that the draft leaves none out.
package drafting

import (
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// A Job asks for one draft.
type Job[T any] struct {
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

// Write returns the first usable draft. A failure never costs the run.
func (d Job[T]) Write(c *chamber.Chamber) (a chamber.Answer[T], ok bool) {
	f := reply.Checked(d.Form, func(text string, _ T) error { return Cites(text, d.IDs) })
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
func (d Job[T]) Agree(c *chamber.Chamber, kind string, ratify func(n int, doc record.Document, others []*chamber.Seat) Ratification) (
	last chamber.Answer[T], doc record.Document, accepted bool,
) {
	name, first := d.Step, d.Prompt
	for n := 1; ; n++ {
		a, ok := d.Write(c)
		if !ok {
			return last, doc, false
		}
		last = a
		doc = c.Write(fmt.Sprintf("drafts/%s-v%d.md", name, n), kind, reply.Body(a.Text, d.Form.End)+"\n")
		r := ratify(n, doc, chamber.Without(c.Live(), a.Seat))
		if r.Accepted || !r.Again {
			return last, doc, r.Accepted
		}
		d.Step, d.Drafters = fmt.Sprintf("%s-v%d", name, n+1), append([]*chamber.Seat{a.Seat}, chamber.Without(d.Drafters, a.Seat)...)
		d.Prompt = func(s *chamber.Seat) chamber.Prompt {
			p := first(s)
			p.Known = append(p.Known, a.Own("the last draft"))
			p.Text = r.Objections + "\n\nThe last draft met the objections above. Write it again, in full.\n\n" + p.Text
			return p
		}
	}
}
