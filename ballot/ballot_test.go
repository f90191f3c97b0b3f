package ballot

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"council/fusion"
)

// cases are ballots that a model wrote and labelled. Each name ends in how the ballot is meant.
func cases(t testing.TB, name string) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/" + name)
	if err != nil || len(archive.Files) < 10 {
		t.Fatal(name, err)
	}
	return archive.Files
}

func counted(reply string) Vote {
	b, err := Parse(reply)
	if err != nil {
		return "UNREADABLE"
	}
	vote, _ := b.Normalise()
	return vote
}

func TestNoObjectionCountsAsAnApproval(t *testing.T) {
	for _, c := range append(cases(t, "ballots.txtar"), cases(t, "approvals.txtar")...) {
		if !strings.HasSuffix(c.Name, " APPROVED") && counted(string(c.Data)) == Approved {
			t.Errorf("%s counts as an approval", c.Name)
		}
	}
	lines, err := os.ReadFile("testdata/objections.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(lines)) {
		fields := strings.ReplaceAll(line, "⏎", "\n")
		if !strings.Contains(fields, "CONCERNS") {
			fields += "CONCERNS: none\n"
		}
		if line[0] != '#' && counted("ACK DRAFT run 3fa9c1d20b7e\nVOTE: APPROVED\n"+fields+"END-OF-VOTE") == Approved {
			t.Errorf("an approval with %s", line)
		}
	}
}

func TestABallotReadsTheSameHoweverItIsSaved(t *testing.T) {
	for _, c := range cases(t, "ballots.txtar") {
		reply := string(c.Data)
		for how, saved := range map[string]string{
			"CRLF, BOM": "\ufeff" + strings.ReplaceAll(reply, "\n", "\r\n"),
			"CR, NBSP":  strings.NewReplacer("\n", "\r", " ", "\u00a0").Replace(reply),
			"indented":  "    " + strings.ReplaceAll(reply, "\n", "  \n    "),
		} {
			if got, want := counted(saved), counted(reply); got != want {
				t.Errorf("%s (%s): got %s, want %s", c.Name, how, got, want)
			}
		}
	}
}

func TestABallotInTheFormCostsNoTurn(t *testing.T) {
	for _, c := range cases(t, "strict.txtar") {
		if b, err := Parse(string(c.Data)); err != nil || len(b.Doubts) > 0 {
			t.Errorf("%s: %q, %v", c.Name, b.Doubts, err)
		}
	}
}

func TestADoubtfulBallotCountsAsItsWriterMeant(t *testing.T) {
	const reply = "FIDELITY: OK\nVOTE: APPROVED, if cheap\nCONCERNS: it may cost\nEND-OF-VOTE"
	f := Form{Stage: FirstVote}
	for meant, want := range map[Vote]Vote{Approved: Approved, Rejected: Rejected, Questioning: Questioning, "": Questioning} {
		b := f.Settle(reply, f.Doubts(reply), meant)
		if got, _ := b.Normalise(); got != want || len(b.Concerns) != 2 || b.Blocks() == (meant == Approved) {
			t.Errorf("meant as %q, it counts as %s with %+v", meant, got, b.Concerns)
		}
	}
}

func TestPicksAndMarksInOtherShapes(t *testing.T) {
	for _, c := range [][2]string{
		{"1. D1: B - it is cheap", "1.[minor] Shorten it."},
		{"D1 - b - it is cheap", "a) `[minor]` Shorten it."},
		{"- **D1** (cache): (b) it is cheap", `1. \[minor\] Shorten it.`},
	} {
		b := Form{FirstVote, true}.Read("VOTE: APPROVED\nDIVERGENCE PICKS:\n" + c[0] + "\nCONCERNS:\n" + c[1] + "\nEND-OF-VOTE\n")
		if len(b.Picks) != 1 || b.Picks[0].Option != "b" || b.Picks[0].Reason() != "it is cheap" {
			t.Errorf("%q reads as %+v", c[0], b.Picks)
		}
		if len(b.Concerns) != 1 || b.Concerns[0].Blocking || b.Concerns[0].Text != "Shorten it." {
			t.Errorf("%q reads as %+v", c[1], b.Concerns)
		}
	}
}

func TestPoll(t *testing.T) {
	yes := Ballot{Stated: Approved, Concerns: []Concern{{Text: "A typo."}}}
	for _, c := range []struct {
		ballots []Ballot
		quorum  int
		want    string
	}{
		{nil, 0, "false 0 0 0"},
		{[]Ballot{yes}, 1, "true 1 0 0"},
		{[]Ballot{yes}, 2, "false 1 0 0"},
		{[]Ballot{yes, yes}, 2, "true 2 0 0"},
		{[]Ballot{yes, yes, {Stated: Rejected}}, 2, "false 2 0 1"},
		{[]Ballot{yes, yes, {Stated: Questioning}}, 2, "false 2 1 0"},
		{[]Ballot{yes, yes, {}}, 2, "false 2 0 0"},
		{[]Ballot{yes, {Stated: Approved, Gap: "my TTL"}}, 2, "false 1 1 0"},
		{[]Ballot{yes, {Stated: Approved, Concerns: []Concern{{}, {Blocking: true}}}}, 2, "false 1 1 0"},
	} {
		var casts []Cast
		for _, b := range c.ballots {
			casts = append(casts, Cast{Ballot: b})
		}
		tally := Poll(0, casts, c.quorum, nil)
		if got := fmt.Sprint(tally.Consensus, tally.Number(Approved), tally.Number(Questioning), tally.Number(Rejected)); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.ballots, got, c.want)
		}
	}
}

func TestOnlyAPickOfAnOfferedOptionIsRecorded(t *testing.T) {
	options := []fusion.Option{{Letter: "a"}, {Letter: "b"}}
	b := Ballot{Stated: Approved, Picks: []Pick{{Row: "D1", Option: "b"}, {Row: "D2", Option: "c"}, {Row: "D3", Option: "a"}}}
	tally := Poll(0, []Cast{{Ballot: b}}, 1, []fusion.Row{{ID: "D1", Options: options}, {ID: "D2", Options: options}})
	if got := fmt.Sprint(tally.Votes[0].Picks); got != "map[D1:b]" || !tally.Consensus {
		t.Errorf("got %s, consensus %t", got, tally.Consensus)
	}
}

func TestCirculateHidesTheVoter(t *testing.T) {
	if statement := "CASE:\n1. **Fidelity:** lossless\n2. Speed"; Circulate(statement, "Cache Goblin") != statement {
		t.Error("a statement that is no ballot was cut")
	}
	got := Circulate("Hello.\nACK FUSION r 3fa9c1d20b7e\nACK DRAFT r 4fa9c1d20b7e\nFIDELITY: GAP my TTL\nVOTE: APPROVED\n"+
		"CONCERNS: as cache-goblin said\nEND-OF-VOTE\n", "Cache Goblin")
	if want := "VOTE: APPROVED\nCONCERNS: as [a researcher] said"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases(f, "ballots.txtar") {
		f.Add(string(c.Data))
	}
	formatting := regexp.MustCompile("[*`_]")
	f.Fuzz(func(t *testing.T, reply string) {
		if counted(reply) == Approved && !strings.Contains(strings.ToUpper(formatting.ReplaceAllString(reply, "")), "APPROVED") {
			t.Errorf("approval read from %q", reply)
		}
	})
}

func TestAFirstVoteIsKnownByEitherAck(t *testing.T) {
	got := counted("ACK DRAFT run 3fa9c1d20b7e\nACK FUSION run 3fa9c1d20b7f\nCONCERNS: none\nVOTE: APPROVED\nEND-OF-VOTE")
	if got != Questioning {
		t.Errorf("without its FIDELITY it counts as %s", got)
	}
}

func TestAReasonKeepsItsOwnMarks(t *testing.T) {
	reasons := map[string]string{"a - -1 is off": "-1 is off", "(a) .env": ".env", "a. Fast": "Fast", "a—fast": "fast", "a": ""}
	for words, want := range reasons {
		if got := (Pick{Option: "a", Words: words}).Reason(); got != want {
			t.Errorf("%q gives %q", words, got)
		}
	}
}

func TestAConditionInAHeadingBecomesAConcern(t *testing.T) {
	f, reply := Form{Stage: PlainVote}, "VOTE: APPROVED\nCONCERNS (only if it is tested first):\n1. [minor] A typo.\nEND-OF-VOTE"
	if got := f.Settle(reply, f.Doubts(reply), Questioning).Concerns; len(got) != 2 || !strings.Contains(got[1].Text, "tested first") {
		t.Error(got)
	}
}
