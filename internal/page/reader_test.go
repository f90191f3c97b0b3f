package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"council/internal/demo"
	"council/internal/record"
	"council/internal/rig/scripted"
	"council/internal/runs"
	"council/internal/ui"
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
	if got := fmt.Sprint(legend(r.Run, "A C5 costs less than D99.", "")); got != "[]" {
		t.Errorf("the legend is %s", got)
	}
	old := stored(t, "jobs")
	holds(t, "the legend", fmt.Sprint(legend(old.Run, "Use D2.", "Is D2 any good?")), `^\[\]$`)
	holds(t, "the legend", fmt.Sprint(legend(old.Run, "See D2, and D3.", "")), `^\[D2 is a point on which the plans differed[^D]*$`)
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

func TestTheLegendFitsTheRunInAnyScript(t *testing.T) {
	r := stored(t, "jobs")
	holds(t, "the legend", fmt.Sprint(legend(r.Run, "D2については、1X은", "")), `D2 is a point`, `1X is an unsigned ballot`)
	for ballots, want := range map[int]string{2: "[]", 3: "[1Z is an unsigned ballot]", 5: "[1V is an unsigned ballot]"} {
		r.Counts[0].Ballots = make([]string, ballots)
		if got := fmt.Sprint(legend(r.Run, map[bool]string{true: "1V", false: "1Z"}[ballots == 5], "")); got != want {
			t.Errorf("with %d ballots: %s", ballots, got)
		}
	}
}

func TestTheLegendCoversTheTopAndTheAnswer(t *testing.T) {
	for _, role := range []string{record.Reservation, record.TheAnswer} {
		r := recorded(t)
		s := record.Section{Title: "More", Role: role}
		s.Say("As " + r.Fusion.Agreed[1].ID + " says.")
		r.Outcome.Sections = append(r.Outcome.Sections, s)
		holds(t, role, pageOf(t, r), r.Fusion.Agreed[1].ID+` is a point on which the plans agreed`)
	}
}

func TestADeclinedConcernSaysSo(t *testing.T) {
	r := stored(t, "colo")
	concerns := r.Outcome.Revisions[0].Concerns
	concerns[0].Applied, concerns[0].Response = false, "DECLINED: out of scope"
	concerns[1].Applied, concerns[1].Response = false, "APPLIED, but the rest is DECLINED"
	holds(t, "the page", pageOf(t, r), `id="concern-0-0".*>declined<.*id="concern-0-1".*>not applied in full<.*id="concern-0-2"`)
}

// withManyConcerns is the recorded run with fifteen long concerns left.
func withManyConcerns(t *testing.T) *runs.Run {
	t.Helper()
	r := recorded(t)
	remains := &r.Outcome.Sections[len(r.Outcome.Sections)-1]
	first := *remains.Blocks[0].Quote
	remains.Blocks = nil
	for i := range 15 {
		remains.Quote(first.By, first.Turn, fmt.Sprint("Worry ", i+1, ":", strings.Repeat(" it may be slow.", 5)))
	}
	return r
}

func TestManyConcernsDoNotBuryTheAnswer(t *testing.T) {
	holds(t, "a page with one", pageOf(t, recorded(t)), `!<details class="remaining`)
	r := withManyConcerns(t)
	holds(t, "the page", pageOf(t, r), `<details class="remaining evidence">.*Worry 15:.*</header>`)
	var ending, shown strings.Builder
	ui.NewTerminal(&ending).Ending(r, r.Result())
	ui.NewTerminal(&shown).Report(r)
	holds(t, "the ending", ending.String(), `Worry 4:[^:]*And 11 more: council show`, `!Worry 5:`)
	q := r.Digest().Reservations[0].Blocks[0].Quote
	holds(t, "show", shown.String(), q.By+`  `+q.Turn+`\n│ Worry 15:`)
}

func TestARevisionShowsWhatItDidToCode(t *testing.T) {
	const block = "```\nmake\n```\n"
	if r := (revision{}).between("Build.\n"+block+"Then ship it.\n", "Build.\nThen ship it.\n"+block); len(r.Lines) == 0 {
		t.Error("a block that moved is no change")
	}
	r := revision{}.between("Run ``echo `date` now`` or `a`, not `.\n", "Run ``echo `date` later`` or `a`, not `.\n")
	holds(t, "the diff", fmt.Sprint(r.Lines),
		"<del><code>echo `date` now</code></del><ins><code>echo `date` later</code></ins> or <code>a</code>, not `")
	r = revision{Concerns: []record.Concern{{Text: "把timeout改为30"}}}.between("```\ntimeout = 5\n```\n", "```\ntimeout = 30\n```\n")
	if !slices.Equal(r.Code[0].Concerns, []int{0}) {
		t.Errorf("the change is for the concerns %v", r.Code[0].Concerns)
	}
}
