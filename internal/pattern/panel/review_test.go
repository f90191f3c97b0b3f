package panel

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"council/ballot"
	"council/internal/chamber"
)

// counted is the verdict of a panel of one, whose writer answers meant if it is asked.
func counted[T any](t *testing.T, f chamber.Form[T], as func(T) review, reply, meant string) (verdict string, asked bool) {
	t.Helper()
	r, err := f.Read(nil, reply, func(string) {})
	doubts := f.Approval.Doubts(reply)
	if len(doubts) > 0 {
		r, err = f.Approval.Settle(reply, doubts, meant)
	}
	if err != nil {
		t.Fatal(err)
	}
	return addUp([]review{as(r)}), len(doubts) > 0
}

func TestAReviewCountsAsItsWriterMeant(t *testing.T) {
	cases, err := txtar.ParseFile("testdata/reviews.txt")
	if err != nil {
		t.Fatal(err)
	}
	versions := map[string]func(t *testing.T, reply, meant string) (string, bool){
		"BLOCKED": func(t *testing.T, reply, meant string) (string, bool) {
			return counted(t, form1, func(r ballot.Review) review { return review{Review: r} }, reply, meant)
		},
		incomplete: func(t *testing.T, reply, meant string) (string, bool) {
			return counted(t, form2, func(r review) review { return r }, reply, meant)
		},
	}
	vote := regexp.MustCompile(`(?m)^VOTE: .*\n`)
	for _, c := range cases.Files {
		t.Run(c.Name, func(t *testing.T) {
			name, label, _ := strings.Cut(c.Name, " ")
			want := strings.ReplaceAll(label, "_", " ")
			meant := map[string]string{"APPROVED": approve, "APPROVED WITH CONDITIONS": withConditions, "BLOCKED": block}[want]
			replies := []string{string(c.Data)}
			if name != "en-vote-says-block" { // the only one whose meaning is in that line
				replies = append(replies, vote.ReplaceAllString(replies[0], ""))
			}
			for unanswered, count := range versions {
				for _, reply := range replies {
					got, asked := count(t, reply, meant)
					if got != want || asked && strings.HasPrefix(name, "trial") {
						t.Errorf("got %s, asked: %v, for\n%s", got, asked, reply)
					}
					if got, _ := count(t, reply, ""); asked && got != unanswered {
						t.Errorf("with no answer, got %s, want %s", got, unanswered)
					}
				}
			}
		})
	}
}

func TestWhichReviewsAreAskedAbout(t *testing.T) {
	const rest = "\nBLOCKER: none\nCONDITIONS: none\nOBSERVATIONS: It is small.\n"
	for _, c := range []struct {
		reply    string
		one, two bool
	}{
		{"VERDICT: APPROVE" + rest, false, false},
		{"**Verdict:** approve" + rest, false, false},
		{"VERDICT: APPROVE" + rest + "VOTE: APPROVE\n", false, true},
		{"VERDICT: APPROVE" + rest + "VOTE: APPROVE WITH CONDITIONS\n", true, true},
		{"VERDICT: APPROVE" + rest + "VOTE: BLOCK\n", true, true},
		{"VERDICT: APPROVE" + rest + "VERDICT: BLOCK\n", true, true},
		{"Do not merge this.\nVERDICT: APPROVE" + rest, true, true},
		{"VERDICT: COULD NOT READ" + rest, true, false},
		{"VERDICT: APPROVE\n", true, true},
	} {
		reply := c.reply + end
		if one, two := len(form1.Approval.Doubts(reply)) > 0, len(form2.Approval.Doubts(reply)) > 0; one != c.one || two != c.two {
			t.Errorf("asked in panel/1: %v, in panel/2: %v, about\n%s", one, two, reply)
		}
	}
}
