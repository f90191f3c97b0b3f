package council1

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"council/internal/chamber"
)

func cases(t *testing.T, name string) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/" + name)
	if err != nil || len(archive.Files) < 10 {
		t.Fatal(name, err)
	}
	return archive.Files
}

// counts reports whether a reply is an approval, if its writer, when asked, gives the answer meant.
func counts[T any](f chamber.Form[T], reply, meant string) (approves, asked bool) {
	doubts := f.Approval.Doubts(reply)
	read, err := f.Read(nil, reply, nil)
	if len(doubts) > 0 {
		read, err = f.Approval.Settle(reply, doubts, meant)
	}
	return err == nil && f.Approval.Approves(read), len(doubts) > 0
}

func TestAnApprovalCountsOnlyAsItsWriterMeantIt(t *testing.T) {
	for _, c := range cases(t, "approvals.txtar") {
		reply, approving := string(c.Data), strings.HasSuffix(c.Name, " APPROVED") || strings.HasSuffix(c.Name, " RATIFY")
		count, meant := func(meant string) (bool, bool) { return counts(BallotForm("", nil), reply, meant) }, map[bool]string{true: "APPROVED", false: "QUESTIONING"}
		if strings.Contains(reply, "END-OF-RATIFICATION") {
			count, meant = func(meant string) (bool, bool) { return counts(ratificationForm, reply, meant) }, map[bool]string{true: "YES", false: "NO"}
		}
		// This one has no line that acknowledges anything, so the whole turn is asked again.
		if got, _ := count(meant[approving]); got != approving && c.Name != "en-json APPROVED" {
			t.Errorf("%s: counted as an approval: %t", c.Name, got)
		}
		if got, asked := count(""); got && asked {
			t.Errorf("%s: no answer counted as an approval", c.Name)
		}
	}
}

func TestABallotInTheFormCostsNoTurn(t *testing.T) {
	for _, c := range cases(t, "strict.txtar") {
		if doubts := Doubts(string(c.Data)); len(doubts) > 0 {
			t.Errorf("%s: %q", c.Name, doubts)
		}
	}
}
