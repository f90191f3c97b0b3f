package council2

import (
	"fmt"
	"testing"

	"council/internal/chamber"
	"council/internal/pattern/council1"
)

func TestResponsesInOtherShapes(t *testing.T) {
	for lines, want := range map[string]string{
		"RESPONSES:\nK1 (minor): APPLIED\n- **K2** [blocking]: applied": "map[K1:{true APPLIED} K2:{true applied}]",
		"RESPONSES:\nK1-K3: APPLIED":                                    "map[K1:{true APPLIED} K2:{true APPLIED} K3:{true APPLIED}]",
		"RESPONSES:\nk1 and k2: APPLIED":                                "map[K1:{true APPLIED} K2:{true APPLIED}]",
		"**Responses:** K1: APPLIED; K2: DECLINED - taste":              "map[K1:{true APPLIED} K2:{false DECLINED - taste}]",
		"RESPONSES:\nK1:\nAPPLIED\nK1 was right.\nK2:":                  "map[K1:{true APPLIED}]",
		"K1: DECLINED - it is\n  only taste\nHere is the text.":         "map[K1:{false DECLINED - it is only taste}]",
	} {
		got, err := readText(lines + "\nSUMMARY: K9 units.\nANSWER:\nYes.\nEND-OF-DRAFT\n")
		if err != nil || fmt.Sprint(got.Responses) != want {
			t.Errorf("%q reads as %v, want %s (%v)", lines, got.Responses, want, err)
		}
	}
}

func TestTheSummaryHasNoneOfTheFormsFormatting(t *testing.T) {
	got, err := readText("**SUMMARY: Use Redis.**\n\n---\n\n**ANSWER:**\nYes.\nEND-OF-DRAFT\n")
	if err != nil || got.Summary != "Use Redis." {
		t.Errorf("the summary is %q (%v)", got.Summary, err)
	}
}

func TestPicksAndMarksInOtherShapes(t *testing.T) {
	for _, c := range [][2]string{
		{"1. D1: B - it is cheap", "1.[minor] Shorten it."},
		{"D1 - b - it is cheap", "a) `[minor]` Shorten it."},
		{"- **D1** (cache): (b) it is cheap", `1. \[minor\] Shorten it.`},
	} {
		b, _ := ballotForm{firstVote, true}.read("VOTE: APPROVED\nDIVERGENCE PICKS:\n" + c[0] + "\nCONCERNS:\n" + c[1] + "\nEND-OF-VOTE\n")
		if len(b.Picks) != 1 || b.Picks[0].Option != "b" || reason(b, "D1") != "it is cheap" {
			t.Errorf("%q reads as %+v", c[0], b.Picks)
		}
		if len(b.Concerns) != 1 || b.Concerns[0].Blocking || b.Concerns[0].Text != "Shorten it." {
			t.Errorf("%q reads as %+v", c[1], b.Concerns)
		}
	}
}

func TestADissentLeavesOutAnEmptyField(t *testing.T) {
	b, _ := ballotForm{stage: debating}.read("FINAL ANSWER: Wait.\nREMAINING DISAGREEMENT: None.\nCONCERNS: none\nVOTE: QUESTIONING\nEND-OF-DISCUSSION\n")
	if got := objection(council1.Cast{Value: b, Seat: &chamber.Seat{}}); got != "Wait." {
		t.Errorf("the dissent is %q", got)
	}
}
