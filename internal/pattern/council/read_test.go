package council

import (
	"fmt"
	"testing"
)

func TestResponsesInOtherShapes(t *testing.T) {
	for lines, want := range map[string]string{
		"RESPONSES:\nK1 (minor): APPLIED\n- **K2** [blocking]: applied": "map[K1:{true APPLIED} K2:{true applied}]",
		"K1: PARTLY - no flag\nK2: APPLIED in part\nK3: APPLIED.":       "map[K1:{false PARTLY - no flag} K2:{false APPLIED in part} K3:{true APPLIED.}]",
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
