// Package collaborate has seats agree on a list of tasks, and then carry them out.
package collaborate

import (
	"embed"
	"fmt"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/protocol"
	"council/internal/protocol/build"
	"council/internal/protocol/drafting"
	"council/internal/protocol/plans"
	"council/internal/protocol/relay"
	"council/internal/protocol/reply"
	"council/internal/protocol/vote"
	"council/internal/record"
)

// Protocol is the pattern's.
var Protocol = protocol.Protocol{
	ID: "collaborate/2", Run: collaborate, Tallies: recount, Outcome: checkOutcome,
	Turns: func(s record.Settings, n int) int {
		return n*(2+s.Rounds) + build.Turns(s.Check != "" || s.Criteria != "", maxJobs, n)
	},
}

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

// The architect stands behind its own list, so one other seat's approval is a consensus.
var (
	rules     = vote.Rules{Quorum: 1}
	tasksForm = ballot.Form{Stage: ballot.PlainVote}
)

func collaborate(c *chamber.Chamber) record.Outcome {
	f := plans.Fuse(c, plans.Outline(c), false)
	decisions, ids := plans.Numbered(f.Decisions, "P")

	var owners []string
	for _, s := range c.Live() {
		owners = append(owners, s.Name)
	}
	architect := drafting.Job[[]build.Job]{
		Step: "tasks", Drafters: c.Bench(), IDs: ids,
		Prompt: chamber.ToAll(prompt(c, "tasks", chamber.Vars{"Decisions": decisions, "Owners": owners, "Most": maxJobs}, c.Shown(f.Doc))),
		Form: chamber.Form[[]build.Job]{End: "END-OF-TASKS", Read: func(_ *chamber.Seat, reply string, _ func(string)) ([]build.Job, error) {
			return readJobs(reply, owners)
		}},
	}
	var rounds []vote.Round
	limit := vote.NewLimit(c)
	list, doc, agreed := architect.Agree(c, "TASKS", func(n int, doc record.Document, others []*chamber.Seat) drafting.Ratification {
		step := fmt.Sprint("tasks-vote-", n)
		c.Refine(step)
		cast := chamber.Ask(c, chamber.Round[ballot.Ballot]{
			Step: step, Seats: others, Acks: &doc, Form: vote.Form(tasksForm),
			Prompt: func(s *chamber.Seat) chamber.Prompt {
				return prompt(c, "tasks vote", chamber.Vars{"Name": s.Name}, c.Shown(f.Doc))
			},
		})
		t := rules.Count(c, step, n-1, cast)
		rounds = append(rounds, t)
		decide := record.Choice{Name: "decide", Means: "build this task list as it stands"}
		again := !t.Consensus && limit.Allows(n, vote.Shortfall(t.Tally)+t.Objections(), decide)
		return drafting.Ratification{Accepted: t.Consensus, Again: again, Objections: relay.Circulate(c, n, "ballot", "", cast)(nil)}
	})

	o := record.Outcome{Status: record.NoConsensus, Appendix: f.Base()}
	if list.Seat == nil {
		o.Note("No researcher produced a valid task list.", "Nothing was written.", "The plans follow.")
		return o
	}
	tasks := record.Section{Title: "The task list", Role: record.TheAnswer}
	tasks.Table(build.Table(list.Value, list.Turn))
	o.Sections = []record.Section{tasks, vote.Dissents(rounds, list.Seat.Name)}
	approving := c.Attendance(1 + rounds[len(rounds)-1].Number(ballot.Approved))
	verdict := "No consensus"
	if agreed {
		o.Status, verdict = record.Consensus, "Consensus"
	}
	o.Vote = fmt.Sprintf("%s: %s researchers stand behind the task list, its architect included.", verdict, approving)
	o.Headline = []string{o.Vote}
	if !agreed && limit.Answer.Choice != "decide" {
		o.Extend = limit.Step
		o.Note("Nothing was written.")
		return o
	}
	build.Run(c, &o, list.Value, c.Settings.Criteria, c.Shown(f.Doc), c.Shown(doc))
	return o
}

func recount(a *protocol.Audit) string {
	for i := range a.Counts {
		rules.Recount(a, i, tasksForm)
	}
	return a.BallotsRecounted()
}

// checkOutcome also holds the task list in the report to the one that the voters acknowledged.
func checkOutcome(a *protocol.Audit) string {
	line := protocol.CheckConsensus(a)
	for _, s := range a.Outcome.Sections {
		for _, b := range s.Blocks {
			if s.Role == record.TheAnswer && b.Table != nil && len(b.Table.Rows) > 0 {
				_, list := a.Reply(b.Table.Rows[0].Turn)
				a.Acknowledged("the task list", reply.Body(list, "END-OF-TASKS")+"\n", a.LastCount().Ballots)
			}
		}
	}
	return line
}
