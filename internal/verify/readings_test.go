package verify

import (
	"os"
	"path/filepath"
	"testing"

	"council/internal/demo"
	"council/internal/journal"
	"council/internal/pattern"
	"council/internal/rig"
	"council/internal/rig/scripted"
	"council/internal/runs"
)

// outdated returns a copy of a frozen run, whose protocol is not today's.
func outdated(t *testing.T, name string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "run")
	scripted.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join(rig.Root(), "cmd/council/testdata", name))))
	r, err := runs.Read(dir)
	scripted.Must(t, err)
	if _, current := pattern.ProtocolOf(r.Start); current {
		scripted.Outdate(t, dir)
	}
	want(t, Run(dir, ""), Noted, "recounted from the recorded readings")
	return dir
}

func TestDamageToARunOfAnEarlierProtocol(t *testing.T) {
	const (
		rows, draft, panel, review = "format1/council", "format2/council", "format1/panel", "format2/findings"
		events, misread, unsound   = journal.Name, "as it was read", "does not add up as it was recorded"
		approval, conditional      = `"stated":"APPROVED","picks"`, `],"verdict":"APPROVED WITH CONDITIONS"`
	)
	for _, c := range []struct{ run, part, old, replacement, want string }{
		{rows, events, `"vote":"QUESTIONING"`, `"vote":"APPROVED"`, misread},
		{rows, events, `"vote":"QUESTIONING"`, `"vote":"REJECTED"`, misread},
		{rows, events, `"stated":"QUESTIONING","vote":"QUESTIONING"`, `"stated":"APPROVED","vote":"QUESTIONING"`, misread},
		{rows, events, approval, `"stated":"REJECTED","picks"`, misread},
		{rows, events, approval, `"gap":"It is not my plan.",` + approval, misread},
		{rows, events, approval, `"concerns":[{"text":"No.","blocking":true}],` + approval, misread},
		{rows, events, approval, `"changes":[{"required":true}],` + approval, misread},
		{rows, events, approval, `"stated":1,"picks"`, "has no reading"},
		{rows, events, `"ballots":["vote/postgres-ferret/1",`, `"ballots":[`, unsound},
		{rows, events, `"vote/researchers-wrangler/1"]`, `"vote/postgres-pirate/1"]`, misread},
		{rows, events, `"consensus":false`, `"consensus":true`, unsound},
		{rows, events, `"consensus":true`, `"consensus":false`, "the last ballots do not bear out"},
		{rows, "vote/", "ACK FUSION council", "ACK FUSION another", "does not acknowledge fused.md"},
		{rows, "motions/", "Redis", "Valkey", "does not acknowledge motions/"},
		{draft, events, `"index":{`, `"index":{"Cache Ghost":[],`, "has no ballot from Cache Ghost"},
		{draft, events, "Use Redis", "Use Valkey", "the answer is not the one in drafts/draft-2.md"},
		{draft, events, `"draft":"drafts/draft-2.md"`, `"draft":"drafts/draft-1.md"`, "the answer is not drafts/draft-2.md"},
		{panel, events, conditional, `],"verdict":"APPROVED"`, "add up to APPROVED WITH CONDITIONS, not APPROVED"},
		{panel, events, conditional, `],"verdict":"BLOCKED"`, "add up to APPROVED WITH CONDITIONS, not BLOCKED"},
		{panel, events, `"verdict":"APPROVE",`, `"verdict":"BLOCK",`, "add up to BLOCKED"},
		{panel, events, `"verdict":"APPROVE",`, `"verdict":"COULD NOT READ",`, "add up to INCOMPLETE"},
		{draft, events, `"summary":"Put`, `"summary":"Never put`, "the answer is not the one in"},
		{draft, events, `"draft":"drafts/draft-2.md",`, "", "the answer is not the one in"},
		{draft, events, `"consensus":true`, `"consensus":false`, unsound},
		{draft, events, `"stated":"APPROVED","vote":"APPROVED"`, `"stated":"APPROVED","vote":"QUESTIONING"`, unsound},
		{draft, events, `"kind":"DRAFT"`, `"kind":"FUSION"`, "not all on one draft"},
		{draft, "debate-1/", "VOTE: APPROVED", "VOTE: REJECTED", misread},
		{draft, events, `"protocol":"council/`, `"protocol":"council/9`, "does not know the protocol"},
		{draft, events, `"protocol":"council/`, `"protocol":"other/`, "does not know the protocol"},
		{rows, events, `"expiry: 60 s","3 of 3"`, `"expiry: 90 s","3 of 3"`, "a decision that is not in motions/"},
		{"format2/rows", events, `queries only.","3 of 3"`, `queries too.","3 of 3"`, "a decision that is not in"},
		{"format2/collaborate", events, "Write cache.conf", "Delete cache.conf", "not what its author wrote"},
		{"format2/collaborate", "tasks/", "T2 |", "T3 |", "the task list is not"},
		{"format2/opinion", events, `"text":"Redis, in`, `"text":"Valkey, in`, "not what its author wrote"},
		{"format2/lead", events, "Put Redis", "Put Valkey", "not what its author wrote"},
		{"format2/tracks", events, "Use Redis", "Use Valkey", "not what its author wrote"},
		{"format2/panel", events, "is sound once", "is unsound once", "not what its author wrote"},
		{"format2/panel", events, "VERDICT: APPROVED WITH CONDITIONS", "VERDICT: APPROVED", "shows the verdict APPROVED,"},
		{"format2/panel", "review/", "VERDICT: APPROVE\n", "VERDICT: BLOCK\n", "does not read as it was recorded"},
		{review, events, `"status":"confirmed"`, `"status":"refuted"`, "add up to PASS, not FAIL"},
		{review, events, `],"verdict":"FAIL"`, `],"verdict":"PASS"`, "add up to FAIL, not PASS"},
		{review, events, `{"verdict":"FAIL","findings"`, `{"verdict":"PASS","findings"`, "add up to FAIL, not PASS"},
	} {
		t.Run(c.replacement, func(t *testing.T) {
			dir := outdated(t, c.run)
			scripted.Forge(t, dir, c.part, c.old, c.replacement)
			want(t, Run(dir, ""), Failed, c.want)
		})
	}
}

func TestAnApprovalWithAConditionIsNoPlainOne(t *testing.T) {
	for _, r := range []reading{{Verdict: "APPROVE", Blocker: "It leaks."}, {Verdict: "APPROVE", Conditions: []string{"Test it."}}} {
		if got := r.panelVerdict(); got != "APPROVED WITH CONDITIONS" {
			t.Errorf("%+v allows %s", r, got)
		}
	}
}

func TestAChangeThatAPickImpliesIsNoDamage(t *testing.T) {
	dir := outdated(t, "format1/council")
	const approval = `"stated":"APPROVED","picks"`
	scripted.Forge(t, dir, journal.Name, approval, `"changes":[{"required":true,"implied":true}],`+approval)
	want(t, Run(dir, ""), Passed, "6 ballots in 2 rounds")
}

func TestTheBlockOfADroppedSeatIsNoDamage(t *testing.T) {
	dir, _ := scripted.Create(t, "--pattern=panel")
	(&scripted.Cast{Reply: func(voice int, prompt string) string {
		if voice == 1 {
			return "VERDICT: BLOCK\nBLOCKER: It drops the table.\n" // without its last line
		}
		return demo.Reply(voice, prompt)
	}}).Drive(t, dir, nil)
	scripted.Outdate(t, dir)
	want(t, Run(dir, ""), Passed, "bear out BLOCKED")
	scripted.Forge(t, dir, journal.Name, `"panel/0"`, `"panel/1"`) // which counted no dropped seat
	want(t, Run(dir, ""), Failed, "not BLOCKED")
}
