package chamber

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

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
	if a := locked(c, func() record.Answer { return c.log.Answers[q.Step] }); a.Choice != "" {
		return a
	}
	if c.mode == preview {
		return record.Answer{Choice: q.Choices[0].Name}
	}
	c.proceed()
	files := journal.Files{}
	if q.Detail = locked(c, func() string { return c.log.Questions[q.Step].Detail }); detail != "" {
		q.Detail = private(files, "questions", detail)
	}
	c.Must(c.log.Append(record.Asked, q.Step, q, files))
	q.Text = strings.TrimSpace(q.Text + "\n" + c.Load(q.Detail))
	for {
		refused, err := Settle(c.ctx, c.log, c.setup.Recruiter, q, c.ask(q))
		if c.Must(err); refused == nil {
			return locked(c, func() record.Answer { return c.log.Answers[q.Step] })
		}
		c.proceed()
		c.Announce("It cannot sit: " + refused.Error())
	}
}

// ask returns an answer that lets the run go on.
func (c *Chamber) ask(q record.Question) record.Answer {
	a, err := c.setup.User.Ask(c.ctx, q)
	if errors.Is(err, ErrNobody) && q.Unattended != "" {
		a, err = record.Answer{Choice: q.Unattended, By: "default"}, nil
	}
	if errors.Is(err, ErrNobody) || err == nil && Pauses(q, a) {
		c.stop(&halt{status: record.Paused, question: q.Step})
	}
	c.Must(err)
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
	case choice != More && !choice.Optional && choice.Input != "" && strings.TrimSpace(a.Text) == "":
		return fmt.Errorf("%q needs %s", a.Choice, choice.Input)
	}
	return nil
}

// Rounds is how many more rounds an answer of More asks for.
func Rounds(a record.Answer) int {
	n, _ := strconv.Atoi(strings.TrimSpace(a.Text))
	return max(n, 1)
}
