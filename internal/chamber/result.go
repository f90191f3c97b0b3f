package chamber

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"council/internal/agent"
	"council/internal/form"
	"council/internal/journal"
	"council/internal/record"
	"council/styles"
)

// Classes of fault in a reply that did arrive.
const (
	badAck     = "bad ACK"
	unreadable = "unreadable"
)

// end reads a reply, or takes a fault, and records the result.
func (c *Chamber) end(t task, reply agent.Reply, err error) *record.Turn {
	fault, s, sent := c.mustBeFault(err), t.seat, c.recorded(t.id())
	res := record.Result{Usage: reply.Usage, Millis: time.Since(sent.Since).Milliseconds()}
	files := journal.Files{}
	if n, w := c.waits(t.id()); n > 0 {
		res.Usage = res.Usage.Plus(w.Usage)
		res.Notes = append(res.Notes, fmt.Sprintf("waited %s for a rate limit", w.Total.Round(100*time.Millisecond)))
	}
	c.noteChanges(s, sent.Nonce, &res, files)
	if fault != nil {
		res.Fault, res.Lasting, res.Detail = fault.Class, fault.Lasting(), private(files, "errors", fault.Detail)
		if said := form.Spoken(form.Unechoed(reply.Partial, c.Load(sent.Prompt))); t.keeps != nil && t.keeps(said) {
			res.Partial = c.stem(t) + ".partial.md"
			files[res.Partial] = mask(said)
		}
	} else {
		c.read(t, reply, &res, files)
	}
	if cause := s.agent.State().Cause; cause != "" && fault == nil && slices.Contains(sent.Gave, frame) {
		res.Notes = append(res.Notes, "was restarted and caught up ("+cause+")")
	}
	s.keep(files)
	c.Must(c.log.Append(record.EndedTurn, t.id(), res, files))
	c.tidying.Go(func() { // while the next round starts
		for _, suffix := range []string{".in", ".out", ".err", ".pid", ".watch"} {
			_ = os.Remove(c.Spool(sent.Nonce + suffix)) // the rest goes when the run finishes
		}
	})
	switch {
	case fault != nil:
		c.showSeat(s, Failed, "failed: "+fault.Error())
	case res.Fault != "":
		c.showSeat(s, Failed, "failed: "+res.Problem)
	case res.Script: // it goes on working
	default:
		c.showSeat(s, Replied, fmt.Sprint("replied in ", (time.Duration(res.Millis)*time.Millisecond).Round(100*time.Millisecond)))
	}
	return c.recorded(t.id())
}

func (c *Chamber) read(t task, reply agent.Reply, res *record.Result, files journal.Files) {
	note := func(text string) { res.Notes = append(res.Notes, text) }
	unechoed := form.Unechoed(reply.Text, c.Load(c.recorded(t.id()).Prompt))
	spoken := form.Spoken(unechoed)
	if reply.Complete && strings.TrimSpace(spoken) != "" && !form.Ended(spoken, t.end) && !form.Ended(spoken, form.EndOfExperiment) {
		spoken = strings.TrimRight(spoken, "\n") + "\n" + t.end + "\n" // so that the stored reply is checked like any other
	}
	text := mask(spoken)
	res.Reply = c.stem(t) + ".reply.md"
	files[res.Reply] = text
	if text != reply.Text {
		files[journal.Private+res.Reply] = reply.Text
	}
	if unechoed != reply.Text {
		note("an echo of the prompt was left out")
	}
	if text != spoken {
		note("a signature or self-introduction was masked")
	}
	if reply.Abnormal {
		res.Detail = private(files, "errors", reply.Detail)
		note("its program exited with an error after a complete reply")
	}
	if reply.FromScreen {
		note("read from the pane, not a transcript, and possibly incomplete")
	}
	if words, limit := form.Words(text), cmp.Or(t.words, c.Settings.Words); words > limit {
		note(fmt.Sprintf("%d words, over the cap of %d", words, limit))
	}
	if !t.seat.spec.Can().ReadFiles && t.attempt == "1" && strings.HasPrefix(c.folder(t.round), "01-") {
		note("advised without reading files")
	}
	if strings.TrimSpace(text) == "" {
		res.Fault, res.Problem = unreadable, "it has only thinking or words copied from the prompt, and no answer"
		return
	}
	if t.readExperiment(text, res) {
		return
	}
	reading, err := t.read(text, reply.Abnormal, res)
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
	if err := record.CheckAcks(c.Run, text, t.acks...); err != nil {
		res.Fault, res.Problem = badAck, err.Error()
		return
	}
	// A restatement could leave out the very words that are in doubt.
	res.Restate = t.restatable && len(res.Doubts) == 0 && styles.Style(c.Settings.Style).Ignored(text)
	if res.Restate {
		note("ignored the style, and was asked to restate")
	}
}
