package ballot1

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"council/fusion"
	"council/internal/form"
	"council/internal/inert"
)

// A Table holds every point of a council as a row with options, and what each
// seat accepts. Count moves it on by one round. The same ballots in the same
// order always give the same table, which is how a run is recounted.
type Table struct {
	tag     string
	rows    []*row
	changes int // C rows made so far
	round   int // counts made so far
}

type row struct {
	id, topic string
	options   []*option
	lettered  int // letters given out; one is never reused
	stances   map[string]stance
	motion    string
	settled   bool
}

type option struct {
	fusion.Option
	born     int  // the round whose ballots brought it; plans' options have -1
	tried    bool // has been in a motion
	replaced bool
}

type stance struct {
	pick    string
	accepts []string // includes pick
}

// NewTable starts from a fusion's rows. tag breaks ties.
func NewTable(tag string, agreed, diverged []fusion.Row) *Table {
	t := &Table{tag: tag}
	for i, from := range slices.Concat(diverged, agreed) {
		r := &row{id: from.ID, topic: from.Topic, stances: map[string]stance{}}
		for _, o := range from.Options {
			r.options = append(r.options, &option{Option: o, born: -1})
			if o.Letter != fusion.None {
				r.lettered++
			}
		}
		if i >= len(diverged) {
			r.motion, r.settled = "a", true
			for _, holder := range from.Options[0].Holders {
				r.stances[holder] = stance{"a", []string{"a"}}
			}
			r.options = append(r.options, leaveOut(-1))
		}
		t.rows = append(t.rows, r)
	}
	return t
}

func leaveOut(born int) *option {
	return &option{Option: fusion.Option{Letter: fusion.None, Text: "leave this point out"}, born: born}
}

func (t *Table) row(id string) *row {
	if i := slices.IndexFunc(t.rows, func(r *row) bool { return r.id == id }); i >= 0 {
		return t.rows[i]
	}
	return nil
}

func (r *row) option(letter string) *option {
	if i := slices.IndexFunc(r.options, func(o *option) bool { return o.Letter == letter }); i >= 0 {
		return r.options[i]
	}
	return nil
}

// Check returns an error if b cannot be counted at this table: it has no pick
// on an open D1, or a line on an open row that would be taken for silence.
func (t *Table) Check(seat string, b Ballot) error {
	picked, unread := map[string]bool{}, map[string]bool{}
	for _, p := range b.Picks {
		picked[p.Row] = true
		_, below, _ := strings.Cut(p.Words, "\n")
		for _, word := range asciiWord.FindAllString(below, -1) {
			unread[word] = true
		}
	}
	for _, r := range t.rows {
		if !r.settled && !picked[r.id] && unread[r.id] {
			return fmt.Errorf("the pick on %s cannot be read; give it a line that opens with that id", r.id)
		}
	}
	r := t.row("D1")
	if r == nil || r.settled {
		return nil
	}
	for _, p := range b.Picks {
		if p.Row == r.id && (p.Text != "" || r.option(r.letterOf(p, seat)) != nil) {
			return nil
		}
	}
	return errors.New("there is no pick on D1; give one of its letters")
}

var asciiWord = regexp.MustCompile(`[A-Za-z0-9]+`)

// letterOf resolves the option that p names, by letter or by verb alone.
func (r *row) letterOf(p Pick, seat string) string {
	switch {
	case p.Verb == "REJECT" && (p.Option == "" || p.Option == r.motion):
		return fusion.None
	case p.Verb == "KEEP":
		return r.stances[seat].pick
	case p.Verb == "ACCEPT" && strings.HasPrefix(r.id, "C"):
		return "a"
	case p.Verb == "ACCEPT":
		return r.motion
	}
	return p.Option
}

// Reopen asks again about every row but the agreed ones, after the criteria changed.
func (t *Table) Reopen() {
	for _, r := range t.rows {
		r.settled = r.settled && strings.HasPrefix(r.id, "A")
	}
}

// propose makes text an option, in place of the seat's earlier text on this row.
func (r *row) propose(seat, text string, round int) string {
	var same *option
	for _, o := range r.options {
		switch {
		case form.Same(o.Text, text):
			same, o.replaced = o, false
		case o.born >= 0 && slices.Equal(o.Holders, []string{seat}):
			o.replaced = true
		}
	}
	if same != nil {
		return same.Letter
	}
	o := &option{Option: fusion.Option{Letter: fusion.Letter(r.lettered), Text: text, Holders: []string{seat}}, born: round}
	r.lettered++
	at := len(r.options)
	if r.option(fusion.None) != nil {
		at--
	}
	r.options = slices.Insert(r.options, at, o)
	return o.Letter
}

// changeRow returns the C row that has text, or a new one.
func (t *Table) changeRow(text string) *row {
	for _, r := range t.rows {
		if strings.HasPrefix(r.id, "C") && slices.ContainsFunc(r.options, func(o *option) bool { return form.Same(o.Text, text) }) {
			return r
		}
	}
	t.changes++
	r := &row{id: "C" + strconv.Itoa(t.changes), topic: "proposed change", stances: map[string]stance{}, options: []*option{leaveOut(t.round)}}
	t.rows = append(t.rows, r)
	return r
}

// prune removes replaced and dropped seats' texts that no other seat accepts.
func (t *Table) prune(live []string) {
	for _, r := range t.rows {
		for seat := range r.stances {
			if !slices.Contains(live, seat) {
				delete(r.stances, seat)
			}
		}
		kept := slices.DeleteFunc(slices.Clone(r.options), func(o *option) bool {
			orphan := len(o.Holders) > 0 && !slices.ContainsFunc(o.Holders, func(h string) bool { return slices.Contains(live, h) })
			wanted := slices.ContainsFunc(r.acceptedBy(o.Letter, live), func(s string) bool { return !slices.Contains(o.Holders, s) })
			return (o.replaced || orphan) && !wanted && (!r.settled || o.Letter != r.motion)
		})
		if len(kept) > 0 {
			r.options = kept
		}
	}
	t.rows = slices.DeleteFunc(t.rows, func(r *row) bool { return len(r.options) == 1 && r.options[0].Letter == fusion.None })
}

func (r *row) acceptedBy(letter string, seats []string) []string {
	return slices.DeleteFunc(slices.Clone(seats), func(s string) bool { return !slices.Contains(r.stances[s].accepts, letter) })
}

func (r *row) pickedBy(letter string, seats []string) []string {
	return slices.DeleteFunc(slices.Clone(seats), func(s string) bool { return r.stances[s].pick != letter })
}

// choose returns the option that most seats accept, then most pick. A tie goes
// to one not yet tried, then to the newest, then by the fusion's tag.
func (t *Table) choose(r *row, live []string) *option {
	untried := func(o *option) int {
		if o.tried {
			return 0
		}
		return 1
	}
	lot := func(o *option) string { return fusion.Tag(t.tag + r.id + o.Letter) }
	return slices.MaxFunc(r.options, func(a, b *option) int {
		return cmp.Or(
			len(r.acceptedBy(a.Letter, live))-len(r.acceptedBy(b.Letter, live)),
			len(r.pickedBy(a.Letter, live))-len(r.pickedBy(b.Letter, live)),
			untried(a)-untried(b),
			a.born-b.born,
			strings.Compare(lot(a), lot(b)),
		)
	})
}

// A Motion is one option for every row, verbatim and without counts.
type Motion []Clause

// A Clause is a row's option in a motion.
type Clause struct {
	Row   string `json:"row"`
	Topic string `json:"topic"`
	fusion.Option
}

// String is the document that voters acknowledge.
func (m Motion) String() string {
	var b strings.Builder
	for _, c := range m {
		fmt.Fprintf(&b, "%s (%s) = %s: %s\n", c.Row, inert.Line(c.Topic), c.Letter, inert.Line(c.Text))
	}
	return b.String()
}

func (t *Table) motion() Motion {
	var m Motion
	for _, r := range t.rows {
		m = append(m, Clause{r.id, r.topic, r.option(r.motion).Option})
	}
	return m
}

// Open returns the rows that the next round asks about, with all their options.
func (t *Table) Open() []fusion.Row {
	var open []fusion.Row
	for _, r := range t.rows {
		if !r.settled {
			open = append(open, r.public())
		}
	}
	return open
}

func (r *row) public() fusion.Row {
	out := fusion.Row{ID: r.id, Topic: r.topic}
	for _, o := range r.options {
		out.Options = append(out.Options, o.Option)
	}
	return out
}
