// Package build is the only way in which a run writes to the user's files: consent, one task at a time, and a check.
package build

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/journal"
	"council/internal/protocol/findings"
	"council/internal/protocol/reply"
	"council/internal/record"
	"council/internal/worktree"
)

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

// A Job is one task of a build.
type Job struct {
	ID    string   `json:"id"`
	Owner string   `json:"owner"`
	Write bool     `json:"write"`
	After []string `json:"after,omitempty"`
	Risk  string   `json:"risk,omitempty"`
	Text  string   `json:"text"`
}

func (j Job) access() string {
	if j.Write {
		return "write"
	}
	return "read"
}

// Table lists jobs, tied to the turn that wrote them.
func Table(jobs []Job, turn string) record.Table {
	table := record.Table{Head: []string{"Task", "Owner", "Access", "After", "Collision risks", "What"}}
	for _, j := range jobs {
		table.Add(turn, j.ID, j.Owner, j.access(), strings.Join(j.After, ", "), j.Risk, j.Text)
	}
	return table
}

const maxAttempts = 5

// Turns is the most turns that a build by n seats takes.
func Turns(checked bool, jobs, n int) int {
	turns := jobs + findings.InspectionTurns(n)
	if checked {
		turns += maxAttempts + 1 // fixes, and two tries at writing the check
	}
	return turns
}

// A Builder is a build under way.
type Builder struct {
	*chamber.Chamber
	*findings.Inspections
	target       worktree.Target
	where, onTop string // the target, in words
	history      worktree.History
	start        string // the snapshot from before any work
	known        []chamber.Block
	reports      record.Section
	wrote        []string // the seats that have
	skipped      bool
	confined     bool // the check is a seat's, and runs in the sandbox
}

// Begin asks for consent to what plan says, and prepares the target.
func Begin(c *chamber.Chamber, plan string, known ...chamber.Block) *Builder {
	inspections, err := findings.NewInspections(c.Load)
	c.Must(err)
	b := &Builder{Chamber: c, Inspections: inspections, known: known, reports: record.Section{Title: "The builders' reports"}}
	b.target = chamber.Step(c, "target", func() worktree.Target { return worktree.PlanTarget(c.Cwd, c.Run, c.Settings.InPlace) })
	b.history = worktree.History{Dir: b.target.Recorded(), Store: c.Spool("history.git")}
	if changes := c.Earlier().Changes; len(changes) > 0 {
		b.onTop = ", on top of the build of " + changes[len(changes)-1].Run
	}
	switch commit := c.Earlier().Commit; {
	case b.target.Branch == "":
		b.where = b.target.Dir + ", in place" + b.onTop
	case commit == "":
		b.where = fmt.Sprintf("%s, a new worktree with your files as they are, on the branch %s%s", b.target.Dir, b.target.Branch, b.onTop)
	default:
		b.where = fmt.Sprintf("%s, a new worktree of %.12s on the branch %s%s", b.target.Dir, commit, b.target.Branch, b.onTop)
	}
	if c.Settings.Check != "" {
		plan += "\nThe check is: " + c.Settings.Check
	}
	c.Checkpoint(record.Question{
		ID: "write", Step: "write", Text: "Researchers are about to change files in " + b.where + "." + plan,
		Choices: []record.Choice{{Name: "stop", Means: "write nothing for now"}, {Name: "proceed", Means: "run these tasks"}},
	})
	c.Do("worktree", func() error { return b.target.Make(c.Cwd, c.Earlier()) })
	b.start = b.snapshot("start")
	return b
}

// Run asks for consent, runs jobs in order, one at a time, has the result reviewed, and adds what came
// of it to o. With acceptance criteria, a check is written first.
func Run(c *chamber.Chamber, o *record.Outcome, jobs []Job, acceptance string, known ...chamber.Block) {
	var plan string
	for _, j := range jobs {
		plan += fmt.Sprintf("\n%s (%s, %s): %s", j.ID, j.Owner, j.access(), j.Text)
	}
	fixer := jobs[max(slices.IndexFunc(jobs, func(j Job) bool { return j.Write }), 0)].Owner
	if acceptance != "" {
		plan += "\nBefore that, " + fixer + " writes a check for your criteria."
	}
	if acceptance != "" || c.Settings.Check != "" {
		plan += fmt.Sprintf("\nWhile the check fails, %s changes files again, up to %d times.", fixer, maxAttempts-1)
	}
	b := Begin(c, plan, known...)
	check, red := b.prepareCheck(fixer, acceptance)
	guarded := b.snapshot("check")
	for _, j := range jobs {
		b.Work("build-"+j.ID, j, prompt(c, "build", chamber.Vars{"Task": j.Text, "ID": j.ID, "Write": j.Write}))
	}
	checks := record.Section{Title: "The check"}
	if check != "" {
		green, attempts := b.repeat(check, fixer)
		checks.Code("$ " + check + "\n" + red.Output)
		checks.Say("That was before the build. After it:")
		checks.Code("$ " + check + "\n" + green.Output)
		o.Short = o.Short || !green.Passed || red.Passed && acceptance != ""
		var line string
		o.Check, line = checkResult(red, green, attempts)
		o.Note(line)
	}
	b.Review("built")
	b.Conclude(o, checks, check, guarded)
}

func (b *Builder) snapshot(name string) string {
	return chamber.Step(b.Chamber, "snapshot-"+name, func() string {
		tree, err := b.history.Snapshot()
		b.Must(err)
		return tree
	})
}

// lastSnapshot also stores the base, from which council apply merges when the history is gone.
func (b *Builder) lastSnapshot(start string) string {
	return chamber.Record(b.Chamber, record.Stepped, "snapshot-end", func(files journal.Files) string {
		end, err := b.history.Snapshot()
		b.Must(err)
		base, err := b.history.Base(start, end)
		b.Must(err)
		stored, err := json.Marshal(base)
		b.Must(err)
		files[record.BaseFile] = string(stored)
		return end
	})
}

// Work runs one job in a session of its own. A turn that may have written is never sent again unasked.
func (b *Builder) Work(step string, j Job, p chamber.Prompt) (report string) {
	live := b.Live()
	owner := live[max(slices.IndexFunc(live, func(s *chamber.Seat) bool { return s.Name == j.Owner }), 0)]
	if owner.Name != j.Owner {
		b.Note(step, fmt.Sprintf("%s went to %s, since %s was dropped.", step, owner.Name, j.Owner))
	}
	if j.Write {
		b.wrote = append(b.wrote, owner.Name)
	}
	for try, id := 1, step; ; try, id = try+1, fmt.Sprintf("%s-again-%d", step, try) {
		b.Refine(id)
		visitor := b.Visit(owner, id, b.target, j.Write)
		answers := chamber.Ask(b.Chamber, chamber.Round[string]{
			Step: id, Seats: []*chamber.Seat{visitor}, Form: reply.Free("END-OF-WORK"), Optional: true, Once: j.Write,
			Prompt: chamber.ToAll(chamber.Prompt{Text: p.Text, Known: slices.Concat(b.known, p.Known)}),
		})
		b.Leave(visitor)
		if len(answers) == 1 {
			a := answers[0]
			b.reports.Quote(owner.Name+", "+step, a.Turn, a.Value)
			b.known = append(b.known, chamber.Block{Key: a.Turn, Text: chamber.Material("report on "+step, a.Value)})
			return a.Value
		}
		if b.Checkpoint(record.Question{
			ID: "task-failed", Step: id + "/failed", Text: fmt.Sprintf("%s did not finish %s, and may have left changes in %s.", owner.Name, step, b.target.Dir),
			Choices: []record.Choice{
				{Name: "stop", Means: "pause, and look"}, {Name: "resend", Means: "send the task again"}, {Name: "skip", Means: "go on with the files as they are"},
			},
		}).Choice == "skip" {
			b.skipped = true
			b.Note(id+"/skip", "The user skipped "+step+", which did not finish.")
			return ""
		}
	}
}
