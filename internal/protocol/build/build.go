// Package build is the only way in which a run writes to the user's files: consent, one task at a time, and a check.
package build

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/journal"
	"council/internal/prose"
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

// Turns is the most turns that a build takes.
func Turns(checked bool, jobs int) int {
	if checked {
		return jobs + maxAttempts + 1 // fixes, and two tries at writing the check
	}
	return jobs
}

type builder struct {
	*chamber.Chamber
	target  worktree.Target
	history worktree.History
	known   []chamber.Block
	reports record.Section
	skipped bool
}

// Run asks for consent, runs jobs in order, one at a time, and adds what came
// of it to o. With acceptance criteria, a check is written first.
func Run(c *chamber.Chamber, o *record.Outcome, jobs []Job, acceptance string, known ...chamber.Block) {
	b := &builder{Chamber: c, known: known, reports: record.Section{Title: "The builders' reports"}}
	b.target = chamber.Step(c, "target", func() worktree.Target { return worktree.PlanTarget(c.Cwd, c.Run, c.Settings.InPlace) })
	b.history = worktree.History{Dir: b.target.Recorded(), Store: c.Spool("history.git")}
	where, onTop := b.target.Dir+", in place", ""
	if b.target.Branch != "" {
		where = fmt.Sprintf("%s, a new worktree of HEAD on the branch %s", b.target.Dir, b.target.Branch)
	}
	if changes := c.Earlier().Changes; len(changes) > 0 {
		onTop = ", on top of the build of " + changes[len(changes)-1].Run
		where = strings.Replace(where, "worktree of HEAD", "worktree", 1) + onTop
	}
	text := "Researchers are about to change files in " + where + "."
	for _, j := range jobs {
		text += fmt.Sprintf("\n%s (%s, %s): %s", j.ID, j.Owner, j.access(), j.Text)
	}
	fixer := jobs[max(slices.IndexFunc(jobs, func(j Job) bool { return j.Write }), 0)].Owner
	if acceptance != "" {
		text += "\nBefore that, " + fixer + " writes a check for your criteria."
	}
	if acceptance != "" || c.Settings.Check != "" {
		text += fmt.Sprintf("\nWhile the check fails, %s changes files again, up to %d times.", fixer, maxAttempts-1)
	}
	if c.Settings.Check != "" {
		text += "\nThe check is: " + c.Settings.Check
	}
	c.Checkpoint(record.Question{ID: "write", Step: "write", Text: text, Choices: []record.Choice{
		{Name: "stop", Means: "write nothing for now"}, {Name: "proceed", Means: "run these tasks"},
	}})
	c.Do("worktree", func() error { return b.target.Make(c.Cwd, c.Earlier()) })

	start := b.snapshot("start")
	check, red := b.prepareCheck(fixer, acceptance)
	guarded := b.snapshot("check")
	for _, j := range jobs {
		b.work("build-"+j.ID, j, "build", chamber.Vars{"Task": j.Text, "ID": j.ID, "Write": j.Write})
	}

	var notes []string
	checks := record.Section{Title: "The check"}
	if check != "" {
		green, attempts := b.repeat(check, fixer)
		checks.Code("$ " + check + "\n" + red.Output)
		checks.Say("That was before the build. After it:")
		checks.Code("$ " + check + "\n" + green.Output)
		o.Short = o.Short || !green.Passed || red.Passed && acceptance != ""
		var line string
		o.Check, line = checkResult(red, green, attempts)
		notes = append(notes, line)
	}
	end := b.lastSnapshot(start)
	if touched := b.touchedCheck(check, start, guarded, end); len(touched) > 0 {
		o.Check = cmp.Or(o.Check, record.CheckDoubtful)
		notes = append(notes, "A builder changed the check itself: "+strings.Join(touched, ", ")+".")
	}
	if b.skipped {
		o.Short, notes = true, append(notes, "A task did not finish; see the deviations.")
	}
	diff := c.Capture(record.DiffFile, func() string {
		patch, err := b.history.Diff(start, end)
		c.Must(err)
		return patch
	})
	changes := record.Section{Title: "The changes", Blocks: []record.Block{{File: diff.Path}}}
	place := "The changes are in " + where + "; nothing was committed."
	if diff.Text == "" {
		changes.Blocks, o.Short, place = nil, true, "No file was changed in "+where+"."
	}
	o.Headline = append(o.Headline, place)
	o.Locate(place, c.Run, diff.Text != "", b.target.Branch == "", onTop)
	o.Note(notes...)
	o.Sections = append(o.Sections, changes, checks, b.reports)
}

func checkResult(before, after chamber.CheckRun, attempts int) (record.CheckResult, string) {
	switch {
	case after.Hung:
		return record.CheckFails, "The check still fails: it did not end within --timeout, so it was not tried again."
	case !after.Passed:
		return record.CheckFails, "The check still fails after " + prose.Plural(attempts, "attempt") + "."
	case before.Passed:
		return record.CheckDoubtful, "The check passes, but it passed before the build too, so it proves nothing new."
	}
	return "", fmt.Sprintf("The check failed before the build and passes after %s.", prose.Plural(attempts, "attempt"))
}

func (b *builder) snapshot(name string) string {
	return chamber.Step(b.Chamber, "snapshot-"+name, func() string {
		tree, err := b.history.Snapshot()
		b.Must(err)
		return tree
	})
}

// lastSnapshot also stores the base, from which council apply merges when the history is gone.
func (b *builder) lastSnapshot(start string) string {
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

// work runs one job in a session of its own. A turn that may have written is never sent again unasked.
func (b *builder) work(step string, j Job, template string, v chamber.Vars) (report string) {
	live := b.Live()
	owner := live[max(slices.IndexFunc(live, func(s *chamber.Seat) bool { return s.Name == j.Owner }), 0)]
	if owner.Name != j.Owner {
		b.Note(step, fmt.Sprintf("%s went to %s, since %s was dropped.", step, owner.Name, j.Owner))
	}
	for try, id := 1, step; ; try, id = try+1, fmt.Sprintf("%s-again-%d", step, try) {
		b.Refine(id)
		visitor := b.Visit(owner, id, b.target, j.Write)
		answers := chamber.Ask(b.Chamber, chamber.Round[string]{
			Step: id, Seats: []*chamber.Seat{visitor}, Form: reply.Free("END-OF-WORK"), Optional: true, Once: j.Write,
			Prompt: chamber.ToAll(prompt(b.Chamber, template, v, b.known...)),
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

// prepareCheck returns the check's command, if there is one, and its run before the build.
func (b *builder) prepareCheck(writer, acceptance string) (command string, before chamber.CheckRun) {
	if command = b.Settings.Check; command != "" {
		before = b.RunCheck("check-before", b.target.Dir, command)
	}
	for try := 1; acceptance != "" && try <= 2; try++ {
		step := fmt.Sprint("write-check-", try)
		report := b.work(step, Job{Owner: writer, Write: true}, "check", chamber.Vars{"Command": b.Settings.Check, "Passed": try > 1})
		offered := (&form.Spec{Labels: []string{"CHECK"}}).Read(report).Get("CHECK")
		offered, _, _ = strings.Cut(offered, "\n")
		if offered = strings.Trim(offered, "` "); b.Settings.Check == "" && offered != command {
			command = b.confirm(step, offered)
		}
		if command == "" {
			b.Note(step+"/unchecked", "No check command was confirmed, so the build is unchecked.")
			break
		}
		if before = b.RunCheck(step+"-run", b.target.Dir, command); !before.Passed {
			break
		}
	}
	return command, before
}

func (b *builder) confirm(step, command string) string {
	if command == "" {
		return ""
	}
	a := b.Checkpoint(record.Question{
		ID: "check", Step: step + "/confirm", Text: "A researcher wrote a check. It would run with your rights, in " + b.target.Dir + ":\n  " + command,
		Choices: []record.Choice{
			{Name: "stop", Means: "pause, and read it first"}, {Name: "proceed", Means: "run this command"},
			{Name: "own", Means: "run another", Input: "the command"}, {Name: "skip", Means: "build without a check"},
		},
	})
	return map[string]string{"proceed": command, "own": a.Text}[a.Choice]
}

// repeat runs the check, and has the build mended until it passes. One that hangs would cost a whole timeout each time.
func (b *builder) repeat(check, fixer string) (last chamber.CheckRun, attempts int) {
	for attempts = 1; ; attempts++ {
		if last = b.RunCheck(fmt.Sprint("check-", attempts), b.target.Dir, check); last.Passed || last.Hung || attempts == maxAttempts {
			return last, attempts
		}
		b.work(fmt.Sprint("fix-", attempts), Job{Owner: fixer, Write: true}, "fix", chamber.Vars{"Output": "$ " + check + "\n" + last.Output})
	}
}

var testLike = regexp.MustCompile(`(?i)(^|[/_.-])(tests?|specs?|checks?)([/_.-]|$)`)

// touchedCheck lists the check's files that the build changed: those written for
// it, those that its command names, and tests that were there before.
func (b *builder) touchedCheck(check, start, guarded, end string) []string {
	return chamber.Step(b.Chamber, "check-touched", func() []string {
		written, err := b.history.Paths(start, guarded, "AM")
		changed, err2 := b.history.Paths(guarded, end, "MD")
		b.Must(cmp.Or(err, err2))
		return slices.DeleteFunc(changed, func(path string) bool {
			named, _ := filepath.Rel(b.target.Dir, filepath.Join(b.history.Dir, path)) // as the command would name it
			return check == "" || !slices.Contains(written, path) && !strings.Contains(check, named) && !testLike.MatchString(path)
		})
	})
}
