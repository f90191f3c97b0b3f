package chamber

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"council/internal/agent"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/journal"
	"council/internal/record"
	"council/internal/workdir"
	"council/styles"
)

// Classes of fault in a reply that did arrive.
const (
	badAck     = "bad ACK"
	unreadable = "unreadable"
)

func (c *Chamber) recorded(turn string) *record.Turn {
	return locked(c, func() *record.Turn { return c.run.Turns[turn] })
}

func (c *Chamber) tokens(s *Seat) int {
	return locked(c, func() int { u := c.run.Usage(s.Name); return u.Input + u.Output })
}

// turn returns a turn that has ended: the recorded one, one recovered from a
// driver that died, or a new one.
func (c *Chamber) turn(t task) *record.Turn {
	s, sent := t.seat, c.recorded(t.id())
	if sent != nil && sent.Result != nil {
		if c.cutOff[t.round] {
			c.show(Event{Seat: s.Name, State: sent.State() + " earlier", Tokens: c.tokens(s)})
		}
		return sent
	}
	c.proceed()
	c.furnish(s)
	req := agent.Request{Terminator: t.end, Timeout: c.Settings.Timeout}
	var reply agent.Reply
	collect := func() (err error) {
		c.show(Event{Seat: s.Name, State: "working", Busy: true, Tokens: c.tokens(s)})
		reply, err = s.agent.Collect(c.ctx, req)
		return err
	}
	if sent != nil {
		req.Prompt, req.Nonce, req.Recovering = c.Load(sent.Prompt), sent.Nonce, true
		err := c.pastDialogs(t, collect)
		if errors.Is(err, agent.ErrNoTrace) && s.spec.Edit {
			err = &agent.Fault{Class: agent.Interrupted, Detail: "it may have changed some files already"}
		}
		if !errors.Is(err, agent.ErrNoTrace) {
			return c.end(t, reply, err)
		}
		if !s.spec.Transport.Resident() {
			s.agent.Retire(c.ctx, "") // its session may hold half of this turn
		}
	}

	if s.agent.State().Starting() {
		c.show(Event{Seat: s.Name, State: "starting", Busy: true, Tokens: c.tokens(s)})
	}
	err := c.pastDialogs(t, func() error { return s.agent.Ready(c.ctx) })
	_ = c.mustBeFault(err) // a fault is recorded below, as this turn's
	req.Nonce, req.Recovering = token(), false
	var gave []string
	req.Prompt, gave = c.compose(t, req.Nonce)
	if err == nil {
		err = s.spec.Fits(req.Prompt)
	}
	c.begin(t, req, gave, sent)
	if err == nil {
		err = s.agent.Send(c.ctx, req)
	}
	if err == nil {
		err = c.pastDialogs(t, collect)
	}
	return c.end(t, reply, err)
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

func (c *Chamber) stem(t task) string {
	return path.Join("turns", c.folder(t.round), strings.TrimSuffix(inert.Slug(t.seat.Name)+"."+t.attempt, ".1"))
}

// begin records a turn before it is sent. lost is an earlier sending that left no reply.
func (c *Chamber) begin(t task, req agent.Request, gave []string, lost *record.Turn) {
	sent := record.Sent{
		Seat: t.seat.Name, Phase: c.folder(t.round), Prompt: c.stem(t) + ".prompt.md",
		Nonce: req.Nonce, Bytes: len(req.Prompt), Memory: memory(t.seat), Gave: gave,
	}
	if t.acks != nil {
		sent.Acks = t.acks.Path
	}
	if lost != nil {
		sent.Prompt = c.stem(t) + ".resent-" + req.Nonce + ".prompt.md"
	}
	// What the lost sending did to the directory still has to be seen.
	if lost == nil || os.Rename(c.Spool(lost.Nonce+".watch"), c.Spool(req.Nonce+".watch")) != nil {
		before, err := json.Marshal(c.look(t.seat))
		c.Must(errors.Join(err, os.WriteFile(c.Spool(req.Nonce+".watch"), before, 0o600)))
	}
	files := journal.Files{sent.Prompt: req.Prompt}
	t.seat.keep(files)
	c.Must(c.append(record.SentTurn, t.id(), sent, files))
}

func (c *Chamber) look(s *Seat) workdir.Snapshot {
	if s.spec.Edit {
		return nil
	}
	snapshot, err := workdir.Take(s.spec.Dir, c.journal.Dir)
	c.Must(err)
	return snapshot
}

// changes lists what happened to the seat's directory since the turn began.
func (c *Chamber) changes(s *Seat, nonce string) []string {
	var before workdir.Snapshot
	if data, err := os.ReadFile(c.Spool(nonce + ".watch")); err != nil || json.Unmarshal(data, &before) != nil {
		return nil
	}
	const most = 50
	paths := c.look(s).Changes(before)
	if len(paths) > most {
		paths = append(paths[:most], fmt.Sprintf("and %d more", len(paths)-most))
	}
	return paths
}

// end reads a reply, or takes a fault, and records the result.
func (c *Chamber) end(t task, reply agent.Reply, err error) *record.Turn {
	fault, s, sent := c.mustBeFault(err), t.seat, c.recorded(t.id())
	res := record.Result{Parser: record.Parser, Usage: reply.Usage, Millis: time.Since(sent.Since).Milliseconds()}
	files := journal.Files{}
	for _, path := range c.changes(s, sent.Nonce) {
		// A path such as .gemini/settings.json would tell who this seat is.
		if res.Changed = append(res.Changed, anyVendor.ReplaceAllString(path, masked)); anyVendor.MatchString(path) {
			res.Masked = append(res.Masked, private(files, "paths", path))
		}
	}
	state := fmt.Sprintf("replied in %s", (time.Duration(res.Millis) * time.Millisecond).Round(100*time.Millisecond))
	if fault != nil {
		res.Fault, res.Detail = fault.Class, private(files, "errors", fault.Detail)
		state = "failed: " + fault.Error()
	} else if c.read(t, reply, &res, files); res.Fault != "" {
		state = "failed: " + res.Problem
	}
	if cause := s.agent.State().Cause; cause != "" && fault == nil && slices.Contains(sent.Gave, record.ContractFile) {
		res.Notes = append(res.Notes, "was restarted and caught up ("+cause+")")
	}
	s.keep(files)
	c.Must(c.append(record.EndedTurn, t.id(), res, files))
	c.tidying.Go(func() { // while the next round starts
		for _, suffix := range []string{".in", ".out", ".err", ".pid", ".watch"} {
			_ = os.Remove(c.Spool(sent.Nonce + suffix)) // the rest goes when the run finishes
		}
	})
	c.show(Event{Seat: s.Name, State: state, Tokens: c.tokens(s)})
	return c.recorded(t.id())
}

func (c *Chamber) read(t task, reply agent.Reply, res *record.Result, files journal.Files) {
	note := func(text string) { res.Notes = append(res.Notes, text) }
	text := mask(reply.Text)
	res.Reply = c.stem(t) + ".reply.md"
	files[res.Reply] = text
	if text != reply.Text {
		files[journal.Private+res.Reply] = reply.Text
		note("a signature or self-introduction was masked")
	}
	if reply.FromScreen {
		note("read from the pane, not a transcript, and possibly incomplete")
	}
	if words, limit := len(strings.Fields(text)), cmp.Or(t.words, c.Settings.Words); words > limit {
		note(fmt.Sprintf("%d words, over the cap of %d", words, limit))
	}
	if !t.seat.spec.Can().ReadFiles && t.attempt == "1" && strings.HasPrefix(c.folder(t.round), "01-") {
		note("advised without reading files")
	}
	reading, err := t.read(text, note)
	if err == nil && !form.Ended(text, t.end) {
		err = fmt.Errorf("%s is missing", t.end)
	}
	if err == nil {
		res.Reading, err = json.Marshal(reading)
	}
	if err != nil {
		res.Fault, res.Problem = unreadable, err.Error()
		return
	}
	if t.acks != nil {
		if err := t.acks.CheckAck(c.Run, text); err != nil {
			res.Fault, res.Problem = badAck, err.Error()
			return
		}
	}
	if res.Restate = t.styled && styles.Style(c.Settings.Style).Ignored(text); res.Restate {
		note("ignored the style, and was asked to restate")
	}
}

// pastDialogs runs act, and takes each dialog that it meets to the user. An
// answer that was given but not yet acted on is picked up after a pause.
func (c *Chamber) pastDialogs(t task, act func() error) error {
	for n := 1; ; n++ {
		id := fmt.Sprintf("%s/dialog-%d", path.Dir(t.id()), n)
		asked := locked(c, func() bool { return c.run.Questions[id].ID != "" })
		screen := ""
		if !asked {
			var dialog *agent.Dialog
			if err := act(); !errors.As(err, &dialog) {
				return err
			}
			screen = dialog.Screen
		}
		answer := c.checkpoint(record.Question{
			ID: "dialog", Step: id, Text: "The pane of " + t.seat.Name + " shows a dialog that only you may answer.",
			Choices: []record.Choice{
				{Name: "drop", Means: "go on without this researcher"},
				{Name: "answered", Means: "you have dealt with it in the pane"},
				{Name: "keys", Means: "press keys in the pane", Input: `the keys, such as "down enter"`},
			},
		}, screen)
		fresh := false
		Step(c, id+"/acted", func() bool { fresh = true; return true }) // first, so that keys are never pressed twice
		switch {
		case !fresh:
		case answer.Choice == "drop":
			t.seat.agent.Retire(c.ctx, "dropped")
			return &agent.Fault{Class: agent.Stuck, Detail: "dropped at a dialog in its pane. If that asks whether to trust this folder, start the CLI here once yourself"}
		default:
			if err := t.seat.agent.Dismiss(c.ctx, strings.Fields(answer.Text)); err != nil {
				c.Announce("The keys were not pressed: " + err.Error())
			}
		}
	}
}
