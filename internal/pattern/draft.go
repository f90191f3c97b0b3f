package pattern

import (
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/record"
)

// A drafting is how every pattern has one seat organise the others' words: the
// seat drafts, and code checks that the draft cites every id.
type drafting[T any] struct {
	step     string
	drafters []*chamber.Seat // one that fails hands over to the next
	form     chamber.Form[T]
	ids      []string
	prompt   func(*chamber.Seat) chamber.Prompt
}

func cites(text string, ids []string) error {
	if missing := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return form.Cites(text, id) }); len(missing) > 0 {
		return fmt.Errorf("it does not cite %s", strings.Join(missing, ", "))
	}
	return nil
}

// draft returns the first usable draft. A failure never costs the run.
func (d drafting[T]) draft(c *chamber.Chamber) (a chamber.Answer[T], ok bool) {
	f := checked(d.form, func(reply string, _ T) error { return cites(reply, d.ids) })
	f.Styled = false // a draft is for the user to read
	live := c.Live()
	for i, s := range d.drafters {
		if !slices.Contains(live, s) {
			continue
		}
		step := d.step
		if i > 0 {
			step += fmt.Sprintf("-handover-%d", i)
		}
		round := chamber.Round[T]{Step: step, Seats: []*chamber.Seat{s}, Form: f, Prompt: d.prompt, Optional: true}
		if answers := chamber.Ask(c, round); len(answers) == 1 {
			return answers[0], true
		}
	}
	return a, false
}

// A ratification is the others' view of a draft.
type ratification struct {
	accepted   bool
	objections string // as material for a redraft
	again      bool   // a redraft is allowed
}

// agree has a draft ratified by the other seats, and redrafted for as long as
// ratify allows. kind is the word that ratifiers acknowledge. If a redraft
// fails, the draft before it is returned, unaccepted.
func (d drafting[T]) agree(c *chamber.Chamber, kind string, ratify func(n int, doc record.Document, others []*chamber.Seat) ratification) (
	last chamber.Answer[T], doc record.Document, accepted bool,
) {
	name, first := d.step, d.prompt
	for n := 1; ; n++ {
		a, ok := d.draft(c)
		if !ok {
			return last, doc, false
		}
		last = a
		doc = c.Write(fmt.Sprintf("drafts/%s-v%d.md", name, n), kind, func() string { return body(a.Text, d.form.End) + "\n" })
		r := ratify(n, doc, without(c.Live(), a.Seat))
		if r.accepted || !r.again {
			return last, doc, r.accepted
		}
		d.step, d.drafters = fmt.Sprintf("%s-v%d", name, n+1), append([]*chamber.Seat{a.Seat}, without(d.drafters, a.Seat)...)
		d.prompt = func(s *chamber.Seat) chamber.Prompt {
			p := first(s)
			p.Known = append(p.Known, a.Own("the last draft"))
			p.Text = r.objections + "\n\nThe last draft met the objections above. Write it again, in full.\n\n" + p.Text
			return p
		}
	}
}
