package panel

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// counted is the verdict of a panel of one, whose writer answers meant if it is asked.
func counted(t *testing.T, reply, meant string) (verdict string, asked bool) {
	t.Helper()
	r, err := read(nil, reply, nil)
	doubts := strict.Doubts(reply)
	if len(doubts) > 0 {
		r, err = settle(reply, doubts, meant)
	}
	if err != nil {
		t.Fatal(err)
	}
	return addUp([]review{r}), len(doubts) > 0
}

func TestAReviewCountsAsItsWriterMeant(t *testing.T) {
	cases, err := txtar.ParseFile("testdata/reviews.txt")
	if err != nil {
		t.Fatal(err)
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
			for _, reply := range replies {
				got, asked := counted(t, reply, meant)
				if got != want || asked && strings.HasPrefix(name, "trial") {
					t.Errorf("got %s, asked: %v, for\n%s", got, asked, reply)
				}
				if got, _ := counted(t, reply, ""); asked && got != incomplete {
					t.Errorf("with no answer, got %s, want %s", got, incomplete)
				}
			}
		})
	}
}

func TestWhichReviewsAreAskedAbout(t *testing.T) {
	const rest = "\nBLOCKER: none\nCONDITIONS: none\nOBSERVATIONS: It is small.\n"
	for _, c := range []struct {
		reply string
		asked bool
	}{
		{"VERDICT: APPROVE" + rest, false},
		{"**Verdict:** approve" + rest, false},
		{"VERDICT: APPROVE" + rest + "VOTE: APPROVE\n", true},
		{"VERDICT: APPROVE" + rest + "VOTE: APPROVE WITH CONDITIONS\n", true},
		{"VERDICT: APPROVE" + rest + "VOTE: BLOCK\n", true},
		{"VERDICT: APPROVE" + rest + "VERDICT: BLOCK\n", true},
		{"Do not merge this.\nVERDICT: APPROVE" + rest, true},
		{"VERDICT: COULD NOT READ" + rest, false},
		{"VERDICT: APPROVE\n", true},
	} {
		reply := c.reply + end
		if asked := len(strict.Doubts(reply)) > 0; asked != c.asked {
			t.Errorf("asked: %v, about\n%s", asked, reply)
		}
	}
}
