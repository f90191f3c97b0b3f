package build

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/lazy"
	"council/internal/prose"
	"council/internal/record"
	"council/internal/secret"
)

// prepareCheck returns the check's command, if there is one, and its run before the build.
func (b *Builder) prepareCheck(writer, acceptance string) (command string, before chamber.CheckRun) {
	if command = b.Settings.Check; command != "" {
		before = b.RunCheck("check-before", b.target.Dir, command)
	}
	for try := 1; acceptance != "" && try <= 2; try++ {
		step := fmt.Sprint("write-check-", try)
		report := b.Work(step, Job{Owner: writer, Write: true}, prompt(b.Chamber, "check", chamber.Vars{"Command": b.Settings.Check, "Passed": try > 1}))
		offered := (&form.Spec{Labels: []string{"CHECK"}}).Read(report).Get("CHECK")
		offered, _, _ = strings.Cut(offered, "\n")
		if offered = strings.Trim(offered, "` "); b.Settings.Check == "" && (offered != command || !b.confined) {
			command = b.confirm(step, offered)
		}
		if command == "" {
			b.Note(step+"/unchecked", "No check command was confirmed, so the build is unchecked.")
			break
		}
		if before = b.Check(step+"-run", command); !before.Passed {
			break
		}
	}
	return command, before
}

// Check runs a check on the files as the build has them now.
func (b *Builder) Check(step, command string) chamber.CheckRun {
	if b.confined {
		return b.RunConfinedCheck(step, b.target, command)
	}
	return b.RunCheck(step, b.target.Dir, command)
}

// mostShown is how many bytes of a seat's check its checkpoint shows.
const mostShown = 12 << 10

// confirm shows the user a seat's check, with all that was written for it, and returns the command to run.
func (b *Builder) confirm(step, command string) string {
	if command == "" {
		return ""
	}
	now := b.snapshot(step)
	written := chamber.Step(b.Chamber, step+"/written", func() string {
		patch, err := b.history.Diff(b.start, now)
		b.Must(err)
		if patch = secret.MaskedPatch(patch); len(patch) > mostShown {
			return strings.ToValidUTF8(patch[:mostShown], "") + "\n… The rest is in " + b.target.Dir + "."
		}
		return patch
	})
	hasSandbox, how := b.HasSandbox(step+"/sandbox"), "There is no sandbox here, so it would run with your rights, in "+b.target.Dir
	if hasSandbox {
		how = "It would run in the sandbox, on a copy of " + b.target.Dir
	}
	a := b.Checkpoint(record.Question{
		ID: "check", Step: step + "/confirm", Text: "A researcher wrote a check. " + how + ":\n  " + command + "\n\n" + written,
		Choices: []record.Choice{
			{Name: "stop", Means: "pause, and read it first"}, {Name: "proceed", Means: "run this command"},
			{Name: "own", Means: "run another, with your rights", Input: "the command"}, {Name: "skip", Means: "build without a check"},
		},
	})
	b.confined = hasSandbox && a.Choice == "proceed"
	return map[string]string{"proceed": command, "own": a.Text}[a.Choice]
}

// repeat runs the check, and has the build mended until it passes. One that hangs would cost a whole timeout each time.
func (b *Builder) repeat(check, fixer string) (last chamber.CheckRun, attempts int) {
	for attempts = 1; ; attempts++ {
		if last = b.Check(fmt.Sprint("check-", attempts), check); last.Passed || last.Hung || attempts == maxAttempts {
			return last, attempts
		}
		b.Work(fmt.Sprint("fix-", attempts), Job{Owner: fixer, Write: true}, prompt(b.Chamber, "fix", chamber.Vars{"Output": "$ " + check + "\n" + last.Output}))
	}
}

var testLike = lazy.Regexp(`(?i)(^|[/_.-])(tests?|specs?|checks?)([/_.-]|$)`)

// touchedCheck lists the check's files that the build changed: those written for
// it, those that its command names, and earlier tests, unless those were only added to.
func (b *Builder) touchedCheck(check, start, guarded, end string) []string {
	return chamber.Step(b.Chamber, "check-touched", func() []string {
		written, err := b.history.Paths(start, guarded, "AM")
		changed, err2 := b.history.Paths(guarded, end, "MD")
		extended, err3 := b.history.OnlyAddedTo(guarded, end)
		b.Must(cmp.Or(err, err2, err3))
		return slices.DeleteFunc(changed, func(path string) bool {
			named, _ := filepath.Rel(b.target.Dir, filepath.Join(b.history.Dir, path)) // as the command would name it
			rewritesTest := testLike().MatchString(path) && !slices.Contains(extended, path)
			return check == "" || !slices.Contains(written, path) && !strings.Contains(check, named) && !rewritesTest
		})
	})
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
