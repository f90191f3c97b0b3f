package chamber_test

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"council/internal/demo"
	"council/internal/record"
	"council/internal/rig/scripted"
)

var blocks = regexp.MustCompile(`(?sm)^(<(?:BRIEF|MATERIAL|DRAFT)[^\n]*>\n).*?\n(</\w+>)$`)

func TestASessionIsToldThingsOnce(t *testing.T) {
	for _, rounds := range []string{"1", "3"} { // with the closing form, and without
		dir, _ := scripted.Create(t, "--agents=0,1,2,3,4", "--rounds", rounds, "--criteria=Cheap")
		cast := &scripted.Cast{}
		cast.Drive(t, dir, nil)
		all := strings.Join(cast.Prompts, "")
		if fused, contracts := strings.Count(all, "\n<FUSED_RESULT "), strings.Count(all, "\nSTYLE CONTRACT"); fused != 5 || contracts != 5 {
			t.Errorf("five seats got the fusion %d times and the contract %d times", fused, contracts)
		}
		debates := 0
		for _, prompt := range cast.Prompts {
			if demo.Terminator(prompt) != "END-OF-DISCUSSION" {
				continue
			}
			debates++
			if wording := blocks.ReplaceAllString(prompt, "$1$2"); len(wording) > 2600 {
				t.Errorf("a debate prompt has %d bytes of the engine's wording:\n%s", len(wording), wording)
			}
			if head, _, _ := strings.Cut(prompt, "</BRIEF>"); !strings.HasPrefix(cast.Prompts[len(cast.Prompts)-1], head) {
				t.Errorf("later prompts do not open alike:\n%s", head)
			}
		}
		if debates < 5 {
			t.Errorf("%d debate prompts, want one for each seat", debates)
		}
	}
}

func TestASessionGetsALongBriefOnceAndNotItsOwnDraft(t *testing.T) {
	for forgetful, want := range map[bool][2]int{false: {4, 0}, true: {12, 1}} {
		dir, _ := scripted.CreateFor(t, "Which cache? CANARY"+strings.Repeat(" It must be fast.", 200))
		cast := &scripted.Cast{Forgetful: forgetful}
		cast.Drive(t, dir, nil)
		all := strings.Join(cast.Prompts, "")
		if got := [2]int{strings.Count(all, "CANARY"), strings.Count(all, `name="the draft"`)}; got != want {
			t.Errorf("with forgetful %t, the brief and the draft were sent %v times in %d prompts", forgetful, got, len(cast.Prompts))
		}
	}
}

func TestAnAuthorWhoseRevisionWasRefusedIsShownTheDraft(t *testing.T) {
	dir, _ := scripted.Create(t, "--agents=0,1,2,3,4")
	var revisions []string
	cast := &scripted.Cast{Reply: func(voice int, prompt string) string {
		switch {
		case strings.Contains(prompt, "\nRESPONSES:\n"):
			revisions = append(revisions, prompt)
			return "SUMMARY: Another text.\nANSWER:\nIt answers no concern.\nEND-OF-DRAFT"
		case demo.Terminator(prompt) == "END-OF-DISCUSSION" && voice == 0:
			return demo.Ack(prompt) + "\nCONCERNS: 1. [blocking] No.\nVOTE: QUESTIONING\nEND-OF-DISCUSSION"
		}
		return demo.Reply(voice, prompt)
	}}
	cast.Drive(t, dir, nil)
	second := slices.IndexFunc(revisions, func(prompt string) bool { return strings.Contains(prompt, "[blocking] No.") })
	if second < 0 || !strings.Contains(revisions[second], `name="the draft"`) {
		t.Errorf("the second revision is prompt %d of %d, and lacks the draft", second, len(revisions))
	}
}

func TestABadAckGetsTheDocumentAgain(t *testing.T) {
	dir, _ := scripted.Create(t)
	cast := &scripted.Cast{Reply: func(voice int, prompt string) string {
		if voice == 0 && !strings.Contains(prompt, "could not be used") {
			return strings.Replace(demo.Reply(voice, prompt), "ACK FUSION council-", "ACK FUSION other-", 1)
		}
		return demo.Reply(voice, prompt)
	}}
	r := cast.Drive(t, dir, nil)
	if n := strings.Count(strings.Join(cast.Prompts, ""), "\n<FUSED_RESULT "); n != 4 || r.Outcome.Status != record.Consensus {
		t.Errorf("the fusion was sent %d times, want 4; the run is %s", n, r.Outcome.Status)
	}
}

func TestTheBudgetPausesBeforeARound(t *testing.T) {
	dir, _ := scripted.Create(t, "--max-tokens=450")
	cast := &scripted.Cast{Answer: map[string]string{"budget": "stop"}}
	q, _ := cast.Drive(t, dir, nil).Pending()
	if q.ID != "budget" || !strings.Contains(q.Text, "500 tokens are spent") || len(cast.Prompts) != 5 {
		t.Fatalf("paused at %q after %d prompts", q.Text, len(cast.Prompts))
	}
	cast.Answer = nil
	r := cast.Drive(t, dir, nil)
	if report := r.Load("reports/details-1.md"); !strings.Contains(report, "| 90 | 0 | 10 |\n") {
		t.Errorf("the report lacks a turn's tokens, or guesses its cost:\n%s", report)
	}
}

// BenchmarkLongReplies plays a five-seat council whose plans and ballots have 1,200 words, and one with ten times as many.
func BenchmarkLongReplies(b *testing.B) {
	play := func(lines int) (time.Duration, uint64) {
		padding := strings.Repeat("Cache hit rate matters more than raw engine speed here.\n", lines)
		dir, _ := scripted.Create(b, "--agents=0,1,2,3,4")
		cast := &scripted.Cast{Reply: func(voice int, prompt string) string {
			return strings.NewReplacer("## RISKS", padding+"## RISKS", "OPEN POINTS", padding+"OPEN POINTS").Replace(demo.Reply(voice, prompt))
		}}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		if r := cast.Drive(b, dir, nil); r.Outcome.Status != record.Consensus {
			b.Fatal(r.Outcome.Headline)
		}
		runtime.ReadMemStats(&after)
		return time.Since(start), after.TotalAlloc - before.TotalAlloc
	}
	for b.Loop() {
		usual, usualBytes := play(120)
		long, longBytes := play(1200)
		b.ReportMetric(float64(usual.Milliseconds()), "usual-ms")
		b.ReportMetric(float64(long.Milliseconds()), "tenfold-ms")
		b.ReportMetric(float64(long)/float64(usual), "x-time")
		b.ReportMetric(float64(longBytes)/float64(usualBytes), "x-memory")
	}
}

// BenchmarkManyDecisions has five seats pick on 120 decisions each, and on 400.
func BenchmarkManyDecisions(b *testing.B) {
	play := func(decisions int) time.Duration {
		dir, _ := scripted.Create(b, "--agents=0,1,2,3,4", "--align=lexical")
		each := func(line func(i int) string) string {
			var text strings.Builder
			for i := range decisions {
				text.WriteString(line(i) + "\n")
			}
			return text.String()
		}
		cast := &scripted.Cast{Reply: func(voice int, prompt string) string {
			if demo.Terminator(prompt) == "END-OF-VOTE" {
				return demo.Ack(prompt) + "\nFIDELITY: OK\nVOTE: APPROVED\nCONCERNS: none\nDIVERGENCE PICKS:\n" +
					each(func(i int) string { return fmt.Sprintf("D%d: a - simplest", i+1) }) + "END-OF-VOTE"
			}
			if demo.Terminator(prompt) != "END-OF-PLAN" {
				return demo.Reply(voice, prompt)
			}
			return "## RECOMMENDATION\nUse cache " + fmt.Sprint(voice) + ".\n## KEY DECISIONS\n" +
				each(func(i int) string { return fmt.Sprintf("- topic%dx: choice%d", i, voice) }) + "END-OF-PLAN"
		}}
		start := time.Now()
		if r := cast.Drive(b, dir, nil); len(r.Turns) < 10 {
			b.Fatal(r.Outcome.Headline)
		}
		return time.Since(start)
	}
	for b.Loop() {
		b.ReportMetric(float64(play(400))/float64(play(120)), "x-time")
	}
}
