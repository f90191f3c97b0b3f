// Package collaborate has seats agree on a list of tasks, and then carry them out.
package collaborate

import (
	"embed"
	"fmt"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/chamber"
	"council/internal/pattern/council1"
	"council/internal/protocol"
	"council/internal/protocol/build"
	"council/internal/record"
)

// V1 is the protocol collaborate/1.
var V1 = protocol.Protocol{
	Name: "collaborate", Version: 1, Run: collaborate, Tallies: council1.RecountPolls, Outcome: checkOutcome,
	Turns: func(s record.Settings, n int) int {
		return n*(2+s.Rounds) + build.Turns(s.Check != "" || s.Criteria != "", maxJobs)
	},
}

//go:embed *.tmpl
var templates embed.FS

var prompt = protocol.Prompts(templates)

func collaborate(c *chamber.Chamber) record.Outcome {
	answers := council1.Plan(c)
	plans, turns := council1.AsPlans(answers)
	f := council1.Fused{Plans: answers}
	f.Doc, f.Fusion = protocol.Fuse(c, turns, plans, fusion.Options{Sections: c.Settings.Sections})
	decisions, ids := council1.Numbered(fusion.Decisions(plans, c.Settings.Sections), "P")

	var owners []string
	for _, s := range c.Live() {
		owners = append(owners, s.Name)
	}
	architect := protocol.Drafting[[]build.Job]{
		Step: "tasks", Drafters: c.Bench(), IDs: ids,
		Prompt: protocol.ToAll(prompt(c, "tasks", protocol.Vars{"Decisions": decisions, "Owners": owners, "Most": maxJobs}, c.Shown(f.Doc))),
		Form: chamber.Form[[]build.Job]{End: "END-OF-TASKS", Read: func(_ *chamber.Seat, reply string, _ func(string)) ([]build.Job, error) {
			return readJobs(reply, owners)
		}},
	}
	var ballots [][]council1.Cast
	var tallies []ballot.Tally
	limit := protocol.NewLimit(c)
	list, doc, agreed := architect.Agree(c, "TASKS", func(n int, doc record.Document, others []*chamber.Seat) protocol.Ratification {
		step := fmt.Sprint("tasks-vote-", n)
		c.Refine(step)
		cast := chamber.Ask(c, chamber.Round[ballot.Ballot]{
			Step: step, Seats: others, Acks: &doc, Form: council1.BallotForm("END-OF-VOTE", nil),
			Prompt: func(s *chamber.Seat) chamber.Prompt {
				return prompt(c, "tasks vote", protocol.Vars{"Name": s.Name}, c.Shown(f.Doc))
			},
		})
		t := council1.Poll(c, step, n-1, cast)
		ballots, tallies = append(ballots, cast), append(tallies, t)
		again := !t.Consensus && limit.Allows(n, council1.Dispute(t, cast), record.Choice{Name: "decide", Means: "build this task list as it stands"})
		return protocol.Ratification{Accepted: t.Consensus, Again: again, Objections: protocol.Circulate(c, n, "ballot", "", cast)(nil)}
	})

	o := record.Outcome{Status: record.NoConsensus, Appendix: f.Base()}
	if list.Seat == nil {
		o.Headline = []string{"No researcher produced a valid task list.", "Nothing was written.", "The plans follow."}
		return o
	}
	tasks := record.Section{Title: "The task list", Role: record.TheAnswer}
	tasks.Table(build.Table(list.Value, list.Turn))
	o.Sections = []record.Section{tasks, council1.Dissents(ballots, tallies)}
	approving := protocol.Attendance(c, 1+tallies[len(tallies)-1].Number(ballot.Approved))
	o.Headline = []string{fmt.Sprintf("No consensus: %s researchers stand behind the task list, its architect included.", approving)}
	switch {
	case agreed:
		o.Status, o.Headline[0] = record.Consensus, strings.Replace(o.Headline[0], "No consensus", "Consensus", 1)
	case limit.Answer.Choice != "decide":
		o.Extend, o.Headline = limit.Step, append(o.Headline, "Nothing was written.")
		return o
	}
	build.Run(c, &o, list.Value, c.Settings.Criteria, c.Shown(f.Doc), c.Shown(doc))
	return o
}

// checkOutcome also holds the task list in the report to the one that the voters acknowledged.
func checkOutcome(a *protocol.Audit) string {
	line := protocol.CheckConsensus(a)
	for _, s := range a.Outcome.Sections {
		for _, b := range s.Blocks {
			if s.Role == record.TheAnswer && b.Table != nil && len(b.Table.Rows) > 0 {
				_, list := a.Reply(b.Table.Rows[0].Turn)
				a.Acknowledged("the task list", protocol.Body(list, "END-OF-TASKS")+"\n", a.LastCount().Ballots)
			}
		}
	}
	return line
}
