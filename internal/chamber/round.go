package chamber

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"council/internal/agent"
	"council/internal/inert"
	"council/internal/record"
	"council/styles"
)

// A Form says how to read a reply.
type Form[T any] struct {
	End string // the terminator
	// Read returns what the reply says, or why it cannot be used. The result is
	// recorded as JSON. note records a deviation that is not fatal.
	Read func(s *Seat, reply string, note func(string)) (T, error)
	// Approval is set for a form that can approve something.
	Approval *Approval[T]
	// Styled replies are held to the style contract; text that the user reads never is.
	Styled bool
	// ShowsBack gives an unusable reply back to its writer, so that the next attempt can keep what it said.
	ShowsBack bool
	// Keeps, if set, says whether what a model wrote before its turn failed is worth storing.
	Keeps func(partial string) bool
	Words int // the cap, if not the run's
}

// A Round asks seats one question at the same time.
type Round[T any] struct {
	Step   string // a path, unique in the run
	Seats  []*Seat
	Form   Form[T]
	Prompt func(*Seat) Prompt
	Acks   *record.Document // shown to each seat, and acknowledged in its reply
	Beside *record.Document // another such document, which comes before it
	// Next are seats that a later round asks. Their agents start now, so that it need not wait for them.
	Next []*Seat
	// Arrived, if set, is called with each new usable reply as soon as it is read. It is for display only.
	Arrived func(Answer[T])
	// Optional means that a seat that fails is only noted; otherwise the user is asked about it.
	Optional bool
	Tests    bool // seats may have scripts run first, if the run allows it
	Bare     bool // it needs none of the attachments
	Once     bool // one attempt, where there are usually two
}

// An Answer is a usable reply.
type Answer[T any] struct {
	Seat  *Seat
	Turn  string
	Text  string
	Value T
}

// Own is the answer as a block that its author's session already has.
func (a Answer[T]) Own(name string) Block { return Block{a.Turn, Material(name, a.Text)} }

// A task is one turn to take.
type task struct {
	round, attempt string
	seat           *Seat
	prompt         func(*Seat) Prompt
	acks           []record.Document // the one that it is about last
	end            string
	words          int
	styled         bool // it gets the style contract
	restatable     bool // and is asked to restate if it ignores that
	bare           bool // it needs no attachments
	read           func(reply string, abnormal bool, res *record.Result) (any, error)
	fault          string // of the last attempt
	unusable       Block  // that attempt's reply, if it goes back
	trial          trial
	keeps          func(string) bool // see Form.Keeps
	reshow         bool              // it gets the documents even if its session has them: it is a first attempt, or the last acknowledged other text
}

func (t task) id() string { return path.Join(t.round, inert.Slug(t.seat.Name), t.attempt) }

func roundOf(turn string) string { return path.Dir(path.Dir(turn)) }

func phaseOf(round string) string { return strings.NewReplacer("-", " ", "/", ", ").Replace(round) }

func (r Round[T]) task(s *Seat, attempt int) task {
	t := task{
		round: r.Step, attempt: strconv.Itoa(attempt), seat: s, prompt: r.Prompt, bare: r.Bare, reshow: attempt%2 == 1,
		end: r.Form.End, words: r.Form.Words, styled: r.Form.Styled, restatable: r.Form.Styled && !r.Once, keeps: r.Form.Keeps,
		read: func(reply string, abnormal bool, res *record.Result) (any, error) {
			return r.Form.read(s, reply, abnormal, res)
		},
	}
	for _, d := range []*record.Document{r.Beside, r.Acks} {
		if d != nil {
			t.acks = append(t.acks, *d)
		}
	}
	return t
}

func (r Round[T]) trial(c *Chamber) trial {
	if r.Tests && c.Experimenting() {
		return trial{left: MostExperiments}
	}
	return trial{}
}

// Ask runs a round, and returns the usable answers in the order of its seats.
func Ask[T any](c *Chamber, r Round[T]) []Answer[T] {
	var first []task
	for _, s := range r.Seats {
		t := r.task(s, 1)
		t.trial = r.trial(c)
		first = append(first, t)
	}
	c.gate(r.Step, first, r.Next)
	last := Parallel(c, r.Seats, func(_ int, s *Seat) *record.Turn { return attempt(c, r, s, 1) })
	c.heedChanges(r.Step, r.Step+"/")

	var answers []Answer[T]
	for i, s := range r.Seats {
		t := last[i]
		for next := 3; !t.Usable() && !r.Optional && c.restartOrDrop(t, s, r.Seats); next += 2 {
			t = attempt(c, r, s, next)
			c.heedChanges(t.ID, path.Dir(t.ID)+"/")
		}
		if t.Usable() {
			answers = append(answers, answer[T](c, s, t))
		}
	}
	return answers
}

func answer[T any](c *Chamber, s *Seat, t *record.Turn) Answer[T] {
	a := Answer[T]{Seat: s, Turn: t.ID, Text: c.Load(t.Reply)}
	c.Must(json.Unmarshal(t.Reading, &a.Value))
	return a
}

// attempt asks s, and once more, naming the fault, if that fails and could go better.
func attempt[T any](c *Chamber, r Round[T], s *Seat, n int) *record.Turn {
	x := r.trial(c)
	t := x.take(c, r.task(s, n))
	if !t.Usable() && !r.Once && !t.Lasting && t.Fault != agent.Stuck {
		again := r.task(s, n+1)
		again.fault, again.reshow = cmp.Or(t.Problem, "there was no complete reply ("+t.Fault+")"), t.Fault == badAck
		if last := cmp.Or(t.Reply, t.Partial); r.Form.ShowsBack && last != "" {
			again.unusable = Block{t.ID, Material("your last reply", c.Load(last))}
		}
		t = x.take(c, again)
	}
	if t.Usable() && !x.replayed && r.Arrived != nil {
		r.Arrived(answer[T](c, s, t))
	}
	switch {
	case !t.Usable():
		return t
	case len(t.Doubts) > 0:
		return clarify(c, r, s, t)
	case t.Restate:
		return restate(c, r, s, t)
	}
	return t
}

// restate asks once for the same content in the agreed style, and returns the version to use.
func restate[T any](c *Chamber, r Round[T], s *Seat, original *record.Turn) *record.Turn {
	before := answer[T](c, s, original)
	t := r.task(s, 0)
	t.attempt, t.restatable = path.Base(original.ID)+"-restated", false
	t.prompt = func(*Seat) Prompt {
		return Prompt{Known: []Block{before.Own("your last reply")}, Text: "Your last reply ignores the style contract. " +
			"Restate the same content in that style and the same form. Change no fact, number, pick or vote. End with:\n" + r.Form.End}
	}
	restated := c.turn(t)
	if !restated.Usable() || len(restated.Doubts) > 0 {
		return original
	}
	faithful := Step(c, restated.ID+"/faithful", func() bool {
		return len(styles.Lost(before.Text, c.Load(restated.Reply))) == 0
	})
	if !faithful {
		c.Note(restated.ID, fmt.Sprintf("%s, %s: the restatement lost something, so the original is used.", s.Name, original.Phase))
		return original
	}
	return restated
}

// Faulted returns the turns of a round, and of its handovers, that gave no usable reply, in order.
func (c *Chamber) Faulted(step string) []*record.Turn {
	return slices.DeleteFunc(locked(c, c.log.Ordered), func(t *record.Turn) bool {
		return t.State() != record.Faulted || roundOf(t.ID) != step && !strings.HasPrefix(roundOf(t.ID), step+"-handover-")
	})
}

// Of returns a seat's answer.
func Of[T any](answers []Answer[T], s *Seat) (a Answer[T], ok bool) {
	i := slices.IndexFunc(answers, func(a Answer[T]) bool { return a.Seat == s })
	if i < 0 {
		return a, false
	}
	return answers[i], true
}
