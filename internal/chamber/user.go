package chamber

import (
	"context"
	"errors"
	"time"

	"council/internal/record"
	"council/transcript"
)

// An Event is progress, for display. It has one of Phase, Seat, First, Plans, Author, Found, Count and Notice.
type Event struct {
	Phase  string
	Seat   string
	State  SeatState
	Words  string           // State, with its cause or its time, for people
	Until  time.Time        // when a Waiting seat is asked again
	Tokens int              // Seat's total so far
	Total  transcript.Usage // the run's so far, with Seat
	First  *record.Quote    // the first researcher's answer to come in
	Plans  []Recommendation // once all are in
	Author string           // the seat that writes the answer
	Found  []record.Report  // by one reviewer, as soon as its reply is read
	Count  *record.Count
	Notice string
}

// A Recommendation is what one seat's plan comes to.
type Recommendation struct{ Seat, Text string }

// A SeatState is what a seat is doing.
type SeatState int

// The states of a seat.
const (
	Starting SeatState = iota + 1
	Working
	Replied
	Failed
	Dropped
	Waiting // for a rate limit to pass
)

// Busy reports whether the run is waiting for the seat.
func (s SeatState) Busy() bool { return s == Starting || s == Working || s == Waiting }

// ErrNobody is a User's reply when there is nobody to ask.
var ErrNobody = errors.New("nobody to ask")

// A User watches a run and answers its checkpoints.
type User interface {
	Show(Event)
	Ask(ctx context.Context, q record.Question) (record.Answer, error)
}

// Show tells the user of progress.
func (c *Chamber) Show(e Event) {
	if c.mode == live {
		c.setup.User.Show(e)
	}
}

// Announce tells the user something that is no deviation.
func (c *Chamber) Announce(text string) { c.Show(Event{Notice: text}) }

func (c *Chamber) showSeat(s *Seat, state SeatState, words string) {
	c.Show(c.seatEvent(s, state, words))
}

func (c *Chamber) seatEvent(s *Seat, state SeatState, words string) Event {
	used := locked(c, func() transcript.Usage { return c.log.Usage(s.Name) })
	total := locked(c, func() transcript.Usage { return c.log.Usage("") })
	return Event{Seat: s.Name, State: state, Words: words, Tokens: used.Input + used.Output, Total: total}
}
