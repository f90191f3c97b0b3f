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
	"council/internal/journal"
	"council/internal/record"
	"council/styles"
)

// A Form says how to read a reply.
type Form[T any] struct {
	End string // the terminator
	// Read returns what the reply says, or why it cannot be used. The result is
	// recorded as JSON. note records a deviation that is not fatal.
	Read func(s *Seat, reply string, note func(string)) (T, error)
	// Styled replies are held to the style contract. Same, if set, says whether a restatement still says the same.
	Styled bool
	Same   func(original, restated T) bool
	Words  int // the cap, if not the run's
}

// A Round asks seats one question at the same time.
type Round[T any] struct {
	Step   string // a path, unique in the run
	Seats  []*Seat
	Form   Form[T]
	Prompt func(*Seat) Prompt
	Acks   *record.Document // shown to each seat, and acknowledged in its reply
	// Optional means that a seat that fails is only noted; otherwise the user is asked about it.
	Optional bool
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
	acks           *record.Document
	end            string
	words          int
	styled         bool
	read           func(reply string, note func(string)) (any, error)
	fault          string // of the last attempt
	reshow         bool   // the last attempt acknowledged other text
}

func (t task) id() string { return path.Join(t.round, inert.Slug(t.seat.Name), t.attempt) }

func roundOf(turn string) string { return path.Dir(path.Dir(turn)) }

func phaseOf(round string) string { return strings.NewReplacer("-", " ", "/", ", ").Replace(round) }

func (r Round[T]) task(s *Seat, attempt int) task {
	return task{
		round: r.Step, attempt: strconv.Itoa(attempt), seat: s, prompt: r.Prompt, acks: r.Acks,
		end: r.Form.End, words: r.Form.Words, styled: r.Form.Styled && !r.Once,
		read: func(reply string, note func(string)) (any, error) { return r.Form.Read(s, reply, note) },
	}
}

// Ask runs a round, and returns the usable answers in the order of its seats.
func Ask[T any](c *Chamber, r Round[T]) []Answer[T] {
	var first []task
	for _, s := range r.Seats {
		first = append(first, r.task(s, 1))
	}
	c.gate(r.Step, first)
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

// attempt asks s, and once more, naming the fault, if that fails.
func attempt[T any](c *Chamber, r Round[T], s *Seat, n int) *record.Turn {
	t := c.turn(r.task(s, n))
	if !t.Usable() && !r.Once && t.Fault != agent.Stuck {
		again := r.task(s, n+1)
		again.fault, again.reshow = cmp.Or(t.Problem, "there was no complete reply ("+t.Fault+")"), t.Fault == badAck
		t = c.turn(again)
	}
	if t.Usable() && t.Restate {
		return restate(c, r, s, t)
	}
	return t
}

// restate asks once for the same content in the agreed style, and returns the version to use.
func restate[T any](c *Chamber, r Round[T], s *Seat, original *record.Turn) *record.Turn {
	before := answer[T](c, s, original)
	t := r.task(s, 0)
	t.attempt, t.styled = path.Base(original.ID)+"-restated", false
	t.prompt = func(*Seat) Prompt {
		return Prompt{Known: []Block{before.Own("your last reply")}, Text: "Your last reply ignores the style contract. " +
			"Restate the same content in that style and the same form. Change no fact, number, pick or vote. End with:\n" + r.Form.End}
	}
	restated := c.turn(t)
	if !restated.Usable() {
		return original
	}
	faithful := Step(c, restated.ID+"/faithful", func() bool {
		after := answer[T](c, s, restated)
		return len(styles.Lost(before.Text, after.Text)) == 0 && (r.Form.Same == nil || r.Form.Same(before.Value, after.Value))
	})
	if !faithful {
		c.Note(restated.ID, fmt.Sprintf("%s, %s: the restatement lost something, so the original is used.", s.Name, original.Phase))
		return original
	}
	return restated
}

// gate does what comes before a round that still has turns to take: the
// checkpoints on budget and size, and the opening of panes.
func (c *Chamber) gate(round string, tasks []task) {
	if c.cutOff[round] {
		c.show(Event{Phase: phaseOf(round)})
	}
	begun := false
	tasks = slices.DeleteFunc(tasks, func(t task) bool {
		asked := c.recorded(t.id()) != nil
		begun = begun || asked
		return asked
	})
	if len(tasks) == 0 {
		return
	}
	c.proceed()
	if c.preview != nil {
		text, _ := c.compose(tasks[0], "<nonce>")
		locked(c, func() bool { *c.preview = cmp.Or(*c.preview, text); return true })
		c.stop(&halt{})
	}
	if !begun {
		c.checkBudget(round, tasks)
	}
	phase := phaseOf(round)
	c.show(Event{Phase: phase})
	var seats []agent.Seat
	for _, t := range tasks {
		c.furnish(t.seat)
		seats = append(seats, t.seat.agent)
	}
	c.Must(c.workspace.Assemble(c.ctx, seats))
	c.announce(phase)
}

func (c *Chamber) checkBudget(round string, tasks []task) {
	stop := record.Choice{Name: "stop", Means: "pause here"}
	used := locked(c, func() int { u := c.run.Usage(""); return u.Input + u.Output })
	if limit := c.Settings.MaxTokens; limit > 0 && used >= limit {
		c.checkpoint(record.Question{
			ID: "budget", Step: "budget", Text: fmt.Sprintf("%d tokens are spent, and --max-tokens is %d. Next is: %s.", used, limit, round),
			Choices: []record.Choice{stop, {Name: "proceed", Means: "finish the run without a budget"}},
		}, "")
	}
	var over []string
	for _, t := range tasks {
		text, _ := c.compose(t, token())
		if err := t.seat.spec.Fits(text); err != nil {
			over = append(over, t.seat.Name+": "+err.Error())
		}
	}
	if len(over) == 0 {
		return
	}
	q := record.Question{ID: "budget", Step: round + "/limit", Text: "The next prompt would not arrive whole, and a part is never sent.", Choices: []record.Choice{stop}}
	if len(tasks)-len(over) >= 2 || len(tasks) < len(c.seats) {
		q.Choices = append(q.Choices, record.Choice{Name: "proceed", Means: "go on without those who cannot take it"})
	} else {
		q.Text += " Too few can take it, so start a new run with less material or other researchers; council export has the replies so far."
	}
	c.checkpoint(q, strings.Join(over, "\n"))
}

// heedChanges stops at a checkpoint if files changed during the turns whose ids start with prefix.
func (c *Chamber) heedChanges(id, prefix string) {
	var hidden []string
	paths := locked(c, func() (paths []string) {
		for _, t := range c.run.Turns {
			if strings.HasPrefix(t.ID, prefix) && t.Result != nil {
				paths, hidden = append(paths, t.Changed...), append(hidden, t.Masked...)
			}
		}
		return paths
	})
	for i, file := range hidden {
		hidden[i] = "That is: " + c.Load(file)
	}
	if slices.Sort(paths); len(paths) > 0 {
		c.checkpoint(record.Question{
			ID: "files-changed", Step: id + "/files-changed",
			Text:    "Files changed during a read-only turn:\n  " + strings.Join(slices.Compact(paths), "\n  "),
			Choices: []record.Choice{{Name: "stop", Means: "pause, and look at them"}, {Name: "proceed", Means: "go on; the report lists them"}},
		}, strings.Join(hidden, "\n"))
	}
}

// restartOrDrop asks what to do about a seat whose turn t failed, and reports whether it was restarted.
func (c *Chamber) restartOrDrop(t *record.Turn, s *Seat, asked []*Seat) bool {
	goOn := record.Choice{Name: "continue", Means: "go on without it; the outcome will say so"}
	restart := record.Choice{Name: "restart", Means: "start it afresh, catch it up and ask again"}
	stop := record.Choice{Name: "stop", Means: "pause here"}
	enough := len(c.Live()) > 2 && len(Live(asked)) > 1
	var choices []record.Choice
	switch {
	case enough && s.restarted:
		choices = []record.Choice{goOn, stop}
	case enough:
		choices = []record.Choice{goOn, restart, stop}
	case s.restarted:
		choices = []record.Choice{stop, restart} // never recommended again, but a stop has to stay resumable
	default:
		choices = []record.Choice{restart, stop}
	}
	choice := goOn.Name
	if !enough || t.Fault != agent.Stuck { // at a dialog, the user has already chosen to drop it
		choice = c.checkpoint(record.Question{
			ID: "dropped", Step: t.ID + "/dropped", Choices: choices,
			Text: strings.TrimSuffix(fmt.Sprintf("%s failed twice in %s (%s). %s", s.Name, roundOf(t.ID), t.Fault, t.Problem), " "),
		}, c.Load(t.Detail)).Choice
	}
	if choice == restart.Name {
		s.restarted = true
		c.retire(t.ID+"/restart", s, "replaced")
		return true
	}
	c.Drop(t.ID, s, t.Fault)
	return false
}

// Drop takes a seat out of the run.
func (c *Chamber) Drop(id string, s *Seat, fault string) {
	step(c, record.Dropped, id+"/drop", func(files journal.Files) record.Drop {
		s.agent.Retire(c.ctx, "dropped")
		s.keep(files)
		return record.Drop{Seat: s.Name, Fault: fault}
	})
	s.dropped = true
	c.show(Event{Seat: s.Name, State: "dropped (" + fault + ")", Tokens: c.tokens(s)})
}

// Restart gives a seat a fresh session.
func (c *Chamber) Restart(id string, s *Seat) { c.retire(id+"/restart/"+s.spec.Key, s, "replaced") }
