package page

import (
	"fmt"
	"strings"
	"testing"

	"council/internal/demo"
	"council/internal/record"
	"council/internal/rig/scripted"
	"council/internal/runs"
)

// recorded plays the demo's real council. The author's drafts gain a command, which the revision changes,
// and one concern is made to remain under the verdict.
func recorded(t *testing.T) *runs.Run {
	t.Helper()
	dir, _ := scripted.CreateFor(t, demo.RecordedTask(), "--seed="+demo.RecordedSeed)
	r := (&scripted.Cast{Reply: func(voice int, prompt string) string {
		flag := "--concurrency=4"
		if strings.Contains(prompt, "\nRESPONSES:\n") {
			flag = "--concurrency=8 --acks-late"
		}
		return strings.NewReplacer(
			"K1: APPLIED", "K1: APPLIED, with --acks-late",
			"END-OF-DRAFT", "The host is a C5.\n\n```sh\ncd app\nworker "+flag+"\n```\nEND-OF-DRAFT",
		).Replace(demo.Reply(voice, prompt))
	}}).Drive(t, dir, nil)
	remains, k := record.Section{Title: "Concerns that remain", Role: record.Reservation}, r.Outcome.Revisions[0].Concerns[0]
	remains.Quote(k.By, k.Turn, k.Text)
	r.Outcome.Sections = append(r.Outcome.Sections, remains)
	return r
}

func TestThePageExplainsWhatItShowsAndNothingElse(t *testing.T) {
	r := recorded(t)
	author := r.Turns[r.Outcome.Revisions[0].Turn].Seat
	holds(t, "the page", pageOf(t, r), `A separate author, `+author+`, wrote it.*</header>`, `The host is a C5`, `!a proposed change`,
		`!>unknown<`, `probably for\s+<a href="#concern-0-0">concern K1`,
		`class="summary".*these concerns:.*class="remaining".*</header>`, `Back to “The verdict”`)
	if got := fmt.Sprint(legend(r.Run, "A C5 costs less than D99.")); got != "[]" {
		t.Errorf("the legend is %s", got)
	}
	old := stored(t, "jobs")
	holds(t, "the legend", fmt.Sprint(legend(old.Run, "See D2, and D3.")), `^\[D2 is a point on which the plans differed[^D]*$`)
}

func TestCodeChangesByLineAndACommandAsAWhole(t *testing.T) {
	draft := func(flag, wait string) string {
		return "Run `git push " + flag + "` now.\n\n```sh\nsleep " + wait + "\na\nb\nc\ngit push " + flag + "\n```\n"
	}
	r := revision{Concerns: []record.Concern{{Text: "Take a lease when you push."}, {Text: "Wait for 60 seconds."}, {Text: "It is long."}}}.
		between(draft("--force", "5"), draft("--force-with-lease", "60"))
	for got, want := range map[string]string{
		fmt.Sprint(r.Lines): "[Run <del><code>git push --force</code></del><ins><code>git push --force-with-lease</code></ins> now.]",
		fmt.Sprint(r.Code):  "[{[{- sleep 5} {+ sleep 60} {  a}] [1]} {[{  c} {- git push --force} {+ git push --force-with-lease} {  }] [0]}]",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestALinkLeadsToTheQuotedWords(t *testing.T) {
	const reply = `[{"why": "It goes wrong here. The key stays."}, {"why": "It goes wrong here. The second lock is \"held\" twice."}]`
	for quoted, want := range map[string]string{
		`It goes wrong here. The second lock is "held" twice.`: "The second lock",
		"It goes wrong here. The key stays.":                   "It goes wrong here. The key",
		"Nobody said anything like this.":                      "[{",
	} {
		if got := reply[locate(reply, quoted):]; !strings.HasPrefix(got, want) {
			t.Errorf("%s leads to %s", quoted, got)
		}
	}
}
