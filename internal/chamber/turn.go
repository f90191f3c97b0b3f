package chamber

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"

	"council/internal/agent"
	"council/internal/inert"
	"council/internal/journal"
	"council/internal/record"
)

func (c *Chamber) recorded(turn string) *record.Turn {
	c.log.Lock()
	defer c.log.Unlock()
	c.reached[turn] = true
	return c.log.Turns[turn]
}

// turn returns a turn that has ended: the recorded one, one recovered from a
// driver that died, or a new one.
func (c *Chamber) turn(t task) *record.Turn {
	switch recorded := c.recorded(t.id()); recorded.State() {
	case record.Unsent:
		c.prepare(t.seat)
		return c.send(t, nil)
	case record.InFlight:
		c.prepare(t.seat)
		return c.recover(t, recorded)
	default:
		if c.cutOff[t.round] {
			c.showSeat(t.seat, stateAfter(recorded), recorded.Words()+" earlier")
		}
		return recorded
	}
}

func stateAfter(t *record.Turn) SeatState {
	if t.State() != record.Faulted {
		return Replied
	}
	return Failed
}

func (c *Chamber) prepare(s *Seat) {
	c.proceed()
	c.furnish(s)
}

// recover collects a turn that an earlier driver sent. One that left no trace is sent again, unless it may have written.
func (c *Chamber) recover(t task, sent *record.Turn) *record.Turn {
	s := t.seat
	if _, w := c.waits(t.id()); w.Nonce == sent.Nonce {
		return c.sendAfter(t, sent, w)
	}
	reply, err := c.collect(t, agent.Request{Prompt: c.Load(sent.Prompt), Nonce: sent.Nonce, Terminator: t.end, Timeout: c.Settings.Timeout, Recovering: true})
	switch {
	case !errors.Is(err, agent.ErrNoTrace):
		return c.endOrWait(t, reply, err)
	case s.spec.Edit:
		return c.end(t, reply, &agent.Fault{Class: agent.Interrupted, Detail: "it may have changed some files already"})
	case !s.spec.Transport.Resident():
		s.agent.Retire(c.ctx, "") // its session may hold half of this turn
	}
	return c.send(t, sent)
}

// send takes a turn from its start. lost is an earlier sending that left no reply.
func (c *Chamber) send(t task, lost *record.Turn) *record.Turn {
	s := t.seat
	if s.agent.State().Starting() {
		c.showSeat(s, Starting, "starting")
	}
	unready := c.pastDialogs(t, func() error { return s.agent.Ready(c.ctx) })
	_ = c.mustBeFault(unready) // a fault is recorded below, as this turn's

	req := agent.Request{Nonce: record.Token(), Terminator: t.end, Timeout: c.Settings.Timeout, Images: c.images(s)}
	var gave []string
	req.Prompt, req.Stable, gave = c.compose(t, req.Nonce)
	c.begin(t, req, gave, lost)
	if err := cmp.Or(unready, s.spec.Fits(req.Prompt)); err != nil {
		return c.end(t, agent.Reply{}, err)
	}
	if err := s.agent.Send(c.ctx, req); err != nil {
		return c.endOrWait(t, agent.Reply{}, err)
	}
	reply, err := c.collect(t, req)
	return c.endOrWait(t, reply, err)
}

func (c *Chamber) collect(t task, req agent.Request) (reply agent.Reply, err error) {
	err = c.pastDialogs(t, func() (err error) {
		c.showSeat(t.seat, Working, "working")
		reply, err = t.seat.agent.Collect(c.ctx, req)
		return err
	})
	return reply, err
}

// mustBeFault stops the run on any error that is not the seat's own.
func (c *Chamber) mustBeFault(err error) *agent.Fault {
	var fault *agent.Fault
	if !errors.As(err, &fault) {
		c.Must(err)
	}
	return fault
}

// folder numbers a round's folder under turns/ when it is first used.
func (c *Chamber) folder(round string) string {
	return locked(c, func() string {
		if c.phases[round] == "" {
			n := 0
			for _, used := range c.phases {
				number, _, _ := strings.Cut(used, "-")
				taken, _ := strconv.Atoi(number)
				n = max(n, taken)
			}
			c.phases[round] = fmt.Sprintf("%02d-%s", n+1, strings.ReplaceAll(round, "/", "-"))
		}
		return c.phases[round]
	})
}

// Expect gives rounds that are about to run side by side their folders in this order.
func (c *Chamber) Expect(rounds ...string) {
	for _, round := range rounds {
		c.folder(round)
	}
}

func (c *Chamber) stem(t task) string {
	return path.Join("turns", c.folder(t.round), strings.TrimSuffix(inert.Slug(t.seat.Name)+"."+t.attempt, ".1"))
}

// begin records a turn before it is sent.
func (c *Chamber) begin(t task, req agent.Request, gave []string, lost *record.Turn) {
	sent := record.Sent{
		Seat: t.seat.Name, Phase: c.folder(t.round), Prompt: c.stem(t) + ".prompt.md",
		Nonce: req.Nonce, Bytes: len(req.Prompt), Memory: memory(t.seat), Gave: gave,
	}
	for _, d := range t.acks {
		sent.Beside, sent.Acks = sent.Acks, d.Path
	}
	if lost != nil {
		sent.Prompt = c.stem(t) + ".resent-" + req.Nonce + ".prompt.md"
	}
	// What the lost sending did to the directory still has to be seen.
	if lost == nil || os.Rename(c.Spool(lost.Nonce+".watch"), c.Spool(req.Nonce+".watch")) != nil {
		c.look(t.seat, req.Nonce)
	}
	files := journal.Files{sent.Prompt: req.Prompt}
	t.seat.keep(files)
	c.Must(c.log.Append(record.SentTurn, t.id(), sent, files))
}
