package chamber

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"council/internal/durable"
	"council/internal/journal"
	"council/internal/record"
)

// Checkpoint asks the user, once for the life of the run. With nobody to ask,
// or at a "stop" that leaves the run unfinished, the run pauses here.
func (c *Chamber) Checkpoint(q record.Question) record.Answer { return c.checkpoint(q, "") }

// checkpoint keeps detail private, since it may tell who is who.
func (c *Chamber) checkpoint(q record.Question, detail string) record.Answer {
	c.asking.Lock()
	defer c.asking.Unlock()
	if a := locked(c, func() record.Answer { return c.run.Answers[q.Step] }); a.Choice != "" {
		return a
	}
	if c.preview != nil {
		return record.Answer{Choice: q.Choices[0].Name}
	}
	c.proceed()
	files := journal.Files{}
	if q.Detail = locked(c, func() string { return c.run.Questions[q.Step].Detail }); detail != "" {
		q.Detail = private(files, "questions", detail)
	}
	c.Must(c.append(record.Asked, q.Step, q, files))
	q.Text = strings.TrimSpace(q.Text + "\n" + c.Load(q.Detail))
	a, err := c.opts.User.Ask(c.ctx, q)
	if errors.Is(err, ErrNobody) && q.Unattended != "" {
		a, err = record.Answer{Choice: q.Unattended, By: "default"}, nil
	}
	if errors.Is(err, ErrNobody) || err == nil && Pauses(q, a) {
		c.announce("paused: " + q.ID)
		c.stop(&halt{status: record.Paused, question: q.Step})
	}
	c.Must(err)
	c.Must(c.append(record.Answered, q.Step, a, nil))
	return a
}

// Pauses reports whether a leaves the run where it is, so that q is asked again on resume.
func Pauses(q record.Question, a record.Answer) bool { return a.Choice == "stop" && !q.StopFinishes }

// More is the choice of more rounds, wherever a pattern offers it.
var More = record.Choice{Name: "more", Means: "debate further", Input: "the number of rounds"}

// Check returns an error unless a answers q.
func Check(q record.Question, a record.Answer) error {
	choice, ok := q.Choice(a.Choice)
	switch n, err := strconv.Atoi(strings.TrimSpace(a.Text)); {
	case !ok:
		return fmt.Errorf("%q does not answer the %s checkpoint: choose %s", a.Choice, q.ID, strings.Join(q.Names(), ", "))
	case choice == More && a.Text != "" && (err != nil || n < 1 || n > record.MaxRounds):
		return fmt.Errorf("the number of rounds is 1 to %d, not %q", record.MaxRounds, a.Text)
	case choice != More && choice.Input != "" && strings.TrimSpace(a.Text) == "":
		return fmt.Errorf("%q needs %s", a.Choice, choice.Input)
	}
	return nil
}

// Rounds is how many more rounds an answer of More asks for.
func Rounds(a record.Answer) int {
	n, _ := strconv.Atoi(strings.TrimSpace(a.Text))
	return max(n, 1)
}

// A refinement is a file in the inbox: its name is a time, then ".add" or ".replace".
type refinement struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Refine leaves the user's words for the driver of the run in dir.
func Refine(dir, text string, replace bool) error {
	inbox := filepath.Join(dir, journal.Inbox)
	if err := durable.MkdirAll(inbox, 0o700); err != nil {
		return err
	}
	name := fmt.Sprintf("%d-%s.add", time.Now().UnixNano(), token())
	if replace {
		name = strings.TrimSuffix(name, "add") + "replace"
	}
	return durable.WriteFile(filepath.Join(inbox, name), text, 0o600, inbox)
}

func (c *Chamber) inbox() (waiting []refinement) {
	dir := filepath.Join(c.journal.Dir, journal.Inbox)
	entries, _ := os.ReadDir(dir) // most runs have none
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), ".") && !c.drained[e.Name()] {
			text, err := os.ReadFile(filepath.Join(dir, e.Name()))
			c.Must(err)
			waiting = append(waiting, refinement{e.Name(), string(text)})
		}
	}
	return waiting
}

// Refine takes in what the user has added since the last round, and reports
// whether the criteria changed.
func (c *Chamber) Refine(round string) (changed bool) {
	c.refining.Lock()
	defer c.refining.Unlock()
	for i, r := range Step(c, round+"/inbox", c.inbox) {
		c.drained[r.Name] = true
		_ = os.Remove(filepath.Join(c.journal.Dir, journal.Inbox, filepath.Base(r.Name))) // drained, whether or not this works
		id, choice := fmt.Sprintf("%s/refinement-%d", round, i+1), "replace"
		if !strings.HasSuffix(r.Name, ".replace") {
			choice = c.Checkpoint(record.Question{
				ID: "refinement", Step: id, Text: "New words from you:\n" + r.Text, Unattended: "add",
				Choices: []record.Choice{
					{Name: "add", Means: "add them to the criteria"}, {Name: "replace", Means: "make them the only criteria"}, {Name: "ignore", Means: "leave them out"},
				},
			}).Choice
		}
		if choice == "ignore" {
			continue
		}
		changed = locked(c, func() bool {
			if choice == "replace" {
				c.criteria = nil
			}
			c.criteria = append(slices.Clone(c.criteria), r.Text)
			return true
		})
		c.Note(id, fmt.Sprintf("Before %s, the user refined the criteria (%s): %s", round, choice, r.Text))
	}
	return changed
}

// Criteria is what seats judge against now; empty means the brief itself.
func (c *Chamber) Criteria() string {
	return locked(c, func() string { return strings.Join(c.criteria, "\n\n") })
}
