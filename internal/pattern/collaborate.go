package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/chamber"
	"council/internal/config"
	"council/internal/form"
	"council/internal/record"
)

var collaboratePattern = Pattern{
	Name:   "collaborate",
	When:   "plan together, agree on tasks, then change files",
	Flags:  []string{"rounds", "mode", "sections", "architect", "check", "in-place"},
	Writes: true,
	Arrange: func(o *config.Options, _ string) (Seating, error) {
		if o.Architect != "" {
			o.Agents = leading(o.Agents, o.Architect)
		}
		return asGiven(o)
	},
	Turns: func(s record.Settings, n int) int {
		return n*(2+s.Rounds) + buildTurns(s.Check != "" || s.Criteria != "", maxJobs)
	},
	Run: collaborate,
}

// leading puts agent first, in the place of its kind if that is among agents.
func leading(agents []string, agent string) []string {
	rest := slices.Clone(agents)
	if i := slices.IndexFunc(rest, func(a string) bool {
		return a == agent || strings.HasPrefix(a, agent+":") || strings.HasPrefix(agent, a+":")
	}); i >= 0 {
		if strings.Contains(rest[i], ":") {
			agent = rest[i]
		}
		rest = slices.Delete(rest, i, i+1)
	}
	return append([]string{agent}, rest...)
}

func collaborate(c *chamber.Chamber) record.Outcome {
	answers := plan(c)
	plans, turns := asPlans(answers)
	f := fused{plans: answers}
	f.doc, f.Fusion = c.Fuse(turns, plans, fusion.Options{Sections: c.Settings.Sections})
	decisions, ids := numbered(fusion.Decisions(plans, c.Settings.Sections), "P")

	var owners []string
	for _, s := range c.Live() {
		owners = append(owners, s.Name)
	}
	architect := drafting[[]job]{
		step: "tasks", drafters: c.Bench(), ids: ids,
		prompt: toAll(prompt(c, "tasks", vars{"Decisions": decisions, "Owners": owners, "Most": maxJobs}, c.Shown(f.doc))),
		form: chamber.Form[[]job]{End: "END-OF-TASKS", Read: func(_ *chamber.Seat, reply string, _ func(string)) ([]job, error) {
			return readJobs(reply, owners)
		}},
	}
	var ballots [][]cast
	var tallies []ballot.Tally
	var limitStep string
	var atLimit record.Answer
	limit := c.Settings.Rounds
	list, doc, agreed := architect.agree(c, "TASKS", func(n int, doc record.Document, others []*chamber.Seat) ratification {
		step := fmt.Sprint("tasks-vote-", n)
		c.Refine(step)
		cast := chamber.Ask(c, chamber.Round[ballot.Ballot]{
			Step: step, Seats: others, Acks: &doc, Form: ballotForm("END-OF-VOTE", nil),
			Prompt: func(s *chamber.Seat) chamber.Prompt {
				return prompt(c, "tasks vote", vars{"Name": s.Name}, c.Shown(f.doc))
			},
		})
		t := c.Count(step, n-1, nil, false, cast)
		ballots, tallies = append(ballots, cast), append(tallies, t)
		if !t.Consensus && n > limit {
			limitStep = fmt.Sprint("round-limit-", t.Round)
			if atLimit = roundLimit(c, limitStep, t, "build this task list as it stands"); atLimit.Choice == chamber.More.Name {
				limit += chamber.Rounds(atLimit)
			}
		}
		return ratification{accepted: t.Consensus, again: n <= limit, objections: circulate(c, n, "ballot", "", cast)(nil)}
	})

	o := record.Outcome{Status: record.NoConsensus, Appendix: f.base()}
	if list.Seat == nil {
		o.Headline = []string{"No researcher produced a valid task list.", "Nothing was written.", "The plans follow."}
		return o
	}
	tasks := record.Section{Title: "The task list", Role: record.TheAnswer}
	tasks.Table(jobTable(list.Value, list.Turn))
	o.Sections = []record.Section{tasks, dissents(ballots, tallies)}
	approving := attendance(c, 1+tallies[len(tallies)-1].Number(ballot.Approved))
	o.Headline = []string{fmt.Sprintf("No consensus: %s researchers stand behind the task list, its architect included.", approving)}
	switch {
	case agreed:
		o.Status, o.Headline[0] = record.Consensus, strings.Replace(o.Headline[0], "No consensus", "Consensus", 1)
	case atLimit.Choice != "decide":
		o.Extend, o.Headline = limitStep, append(o.Headline, "Nothing was written.")
		return o
	}
	build(c, &o, list.Value, c.Settings.Criteria, c.Shown(f.doc), c.Shown(doc))
	return o
}

const maxJobs = 12

var (
	jobID     = regexp.MustCompile(`\bT\d+\b`)
	jobLine   = regexp.MustCompile(`^\|?[^|\pL]*(?i:task )?(T\d+)\b[^|]*\|`)
	continues = regexp.MustCompile(`^[ \t]+\S`)
)

// readJobs returns a task list in dependency order.
func readJobs(reply string, owners []string) ([]job, error) {
	var jobs []job
	for line := range strings.Lines(reply) {
		m := jobLine.FindStringSubmatch(line)
		if m == nil {
			if n := len(jobs); n > 0 && continues.MatchString(line) {
				jobs[n-1].Text += "\n" + strings.TrimSpace(line)
			}
			continue
		}
		id, cells := m[1], strings.SplitN(strings.Trim(line, "| \t\r\n"), "|", 6)
		if len(cells) < 6 {
			return nil, fmt.Errorf("%s does not have six columns", id)
		}
		owner := slices.IndexFunc(owners, func(name string) bool { return form.Same(name, cells[1]) })
		access := strings.ToLower(form.Plain(cells[2]))
		switch {
		case owner < 0:
			return nil, fmt.Errorf("%s has an unknown owner; the owners are %s", id, strings.Join(owners, ", "))
		case access != "read" && access != "write":
			return nil, fmt.Errorf("%s is neither read nor write", id)
		case slices.ContainsFunc(jobs, func(j job) bool { return j.ID == id }):
			return nil, fmt.Errorf("%s is listed twice", id)
		}
		jobs = append(jobs, job{
			ID: id, Owner: owners[owner], Write: access == "write", After: jobID.FindAllString(cells[3], -1),
			Risk: strings.TrimSpace(cells[4]), Text: strings.TrimSpace(cells[5]),
		})
	}
	if len(jobs) == 0 || len(jobs) > maxJobs {
		return nil, fmt.Errorf("there are %d tasks, not 1 to %d", len(jobs), maxJobs)
	}
	return ordered(jobs)
}

func ordered(jobs []job) (sorted []job, err error) {
	has := func(list []job, id string) bool {
		return slices.ContainsFunc(list, func(j job) bool { return j.ID == id })
	}
	for _, j := range jobs {
		if i := slices.IndexFunc(j.After, func(id string) bool { return !has(jobs, id) }); i >= 0 {
			return nil, fmt.Errorf("%s depends on %s, which is no task", j.ID, j.After[i])
		}
	}
	for len(jobs) > 0 {
		next := slices.IndexFunc(jobs, func(j job) bool {
			return !slices.ContainsFunc(j.After, func(id string) bool { return !has(sorted, id) })
		})
		if next < 0 {
			return nil, errors.New("the dependencies have a cycle, which holds up " + jobs[0].ID)
		}
		sorted, jobs = append(sorted, jobs[next]), slices.Delete(jobs, next, next+1)
	}
	return sorted, nil
}
