package page

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"council/internal/demo"
	"council/internal/record"
	"council/internal/report"
	"council/internal/rig/scripted"
	"council/internal/runs"
	"council/internal/ui"
)

var toCheck = regexp.MustCompile(`(?m)(?:^Also check|fail it\. Check) (F[F\d, ]+)\.`)

// largeReview plays a review of the usual size. The clerk wrongly merges two low findings, and the second look adds one.
func largeReview(t *testing.T, task string, flags ...string) *runs.Run {
	t.Helper()
	type object = map[string]any
	finding := func(severity, origin, title string) object {
		return object{"severity": severity, "origin": origin, "path": "cache.conf", "line": 2, "quote": "ttl = 0",
			"title": title, "why": "Because of " + title + ". " + strings.Repeat("It goes wrong. ", 40), "fix": "Mend it."}
	}
	removed := finding("high", "unfixed", "Expiry is gone")
	removed["side"], removed["quote"] = "old", "ttl = 60"
	first := []object{finding("low", "new", "Typo"), finding("low", "new", "Zebras leak"), removed, finding("high", "older", "Ancient")}
	for i := range 20 {
		first = append(first, finding([]string{"low", "medium"}[i%2], "new", fmt.Sprintf("Defect %c", 'A'+i)))
	}
	dir, _ := scripted.CreateFor(t, task, append(flags, "--pattern=review")...)
	return (&scripted.Cast{Forgetful: true, Reply: func(voice int, prompt string) string {
		end, opening, findings := demo.Terminator(prompt), "", []object{}
		reply := object{"read": "all", "unread": []string{}}
		switch {
		case end == "END-OF-ALIGNMENT" && !strings.Contains(prompt, "Latecomer"):
			return `{"groups": [[1, 2]]}` + "\n" + end
		case end == "END-OF-ALIGNMENT":
			return `{"groups": []}` + "\n" + end
		case end != "END-OF-FINDINGS":
			checks := []object{}
			for _, m := range toCheck.FindAllStringSubmatch(prompt, -1) {
				for id := range strings.SplitSeq(m[1], ", ") {
					checks = append(checks, object{"id": id, "says": "confirmed", "origin": "older", "evidence": "Traced."})
				}
			}
			opening, reply["checks"] = demo.Ack(prompt)+"\n", checks
			if voice == 1 && strings.Contains(prompt, "what they all missed") {
				findings = append(findings, finding("medium", "new", "Latecomer"))
			}
		case voice == 0:
			findings = first
		}
		reply["findings"] = findings
		text, _ := json.Marshal(reply)
		return opening + string(text) + "\n" + end
	}}).Drive(t, dir, nil)
}

func holds(t *testing.T, view, text string, patterns ...string) {
	t.Helper()
	for _, p := range patterns {
		pattern, lacks := strings.CutPrefix(p, "!")
		if regexp.MustCompile("(?s)"+pattern).MatchString(text) == lacks {
			t.Errorf("%s does not hold to %s", view, p)
		}
	}
}

func TestEveryViewOfALargeReview(t *testing.T) {
	r := largeReview(t, "")
	r.Change.Project, r.Change.Branch, r.Change.Subject = "shop", "retry", "Retry payments"
	r.Change.LeftOut = []record.ChangedFile{{Path: "go.sum", Reason: record.LeftLock}, {Path: ".env", Reason: "hidden and untracked"}}
	var ending, shown strings.Builder
	ui.NewTerminal(&ending).Ending(r, r.Result())
	ui.NewTerminal(&shown).Report(r)
	views := map[string]string{
		"the ending": ending.String(), "show": shown.String(), "Markdown": report.Markdown(r.Run, r.Digest(), r.Load, ""),
		"the page": regexp.MustCompile(`<head>(?s:.*)</head>|<nav(?s:.*)</nav>|<section id="audit"(?s:.*)|<[^>]*>`).
			ReplaceAllString(pageOf(t, r), ""),
	}
	for view, text := range views {
		holds(t, view, text, `!Review this change|The question`,
			`Do not merge.*shop · retry · Retry payments.*Needed no reading: .?go.sum.*Withheld, so not reviewed: .?\.env.*Findings.*`+
				`Typo.*Also reported: Zebras leak.*Older than the change.*Ancient.*What to fix first.*Because of Expiry is gone`,
			`removes this line.*claims to fix this, and does not`, `(>|&gt;) 2 - ttl = 60.*  2 (\+|&#43;) ttl = 0`,
			`found by 1 in the second look, and nobody was asked to check it`, `3 scripted stand-ins.*different angles.*took a second look`)
		if view != "the ending" {
			holds(t, view, text, `Because of Typo`, `Because of Zebras leak`, `Because of Ancient`)
		}
	}
	holds(t, "the ending", ending.String(), `!Because of (Typo|Ancient|Defect A)`, `\nFAIL\. Do not merge[^\n]*\n(To [^\n]*\n)+$`)
}

func TestWhatTheUserAskedOfAReviewIsShown(t *testing.T) {
	r := largeReview(t, "Mind the zebras.", "--criteria=No leaks.", "--fail-on=low", "--quick")
	var ending strings.Builder
	ui.NewTerminal(&ending).Ending(r, r.Result())
	for view, text := range map[string]string{
		"the ending": ending.String(), "Markdown": report.Markdown(r.Run, r.Digest(), r.Load, ""), "the page": pageOf(t, r),
	} {
		holds(t, view, text, `Mind the zebras.*No leaks.*What to fix first.*Because of Defect A`, `no second look`)
	}
}
