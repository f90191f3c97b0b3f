package ballot

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

func cases(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/ballots.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestShapes(t *testing.T) {
	saved := map[string]func(string) string{
		"as written": func(s string) string { return s },
		"CRLF, BOM":  func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"CR, NBSP":   strings.NewReplacer("\n", "\r", " ", "\u00a0").Replace,
		"indented":   func(s string) string { return "    " + strings.ReplaceAll(s, "\n", "  \n    ") },
	}
	for _, c := range cases(t) {
		name, want, _ := strings.Cut(c.Name, " ")
		for how, save := range saved {
			got := Vote("UNREADABLE")
			b, err := Parse(save(string(c.Data)))
			if err == nil {
				got, _ = b.Normalise()
			}
			if string(got) != want {
				t.Errorf("%s (%s): got %s, want %s\n%+v %v", name, how, got, want, b, err)
			}
		}
	}
}

func TestPicks(t *testing.T) {
	for line, want := range map[string]Pick{
		"D1: b (also accept: a, c) - cheaper":                {Row: "D1", Option: "b", Also: []string{"a", "c"}},
		"- **D1:** **B** — cheaper (also accept: a or none)": {Row: "D1", Option: "b", Also: []string{"a", "none"}},
		"| D2 | none | not needed |":                         {Row: "D2", Option: "none"},
		"D2 (eviction): option c":                            {Row: "D2", Option: "c"},
		"D1: c now, b if reads pass 80%":                     {Row: "D1", Option: "c"},
		"D1: SWITCH to a because of 1X":                      {Row: "D1", Option: "a"},
		"D1: SWITCH b -> a":                                  {Row: "D1", Option: "a"},
		"D1: KEEP - nothing new":                             {Row: "D1", Verb: "KEEP"},
		"D1: a mix of both":                                  {Row: "D1"},
		"D1: not b":                                          {Row: "D1"},
		"D1: I cannot choose":                                {Row: "D1"},
		"D1: b - I do not also accept a":                     {Row: "D1", Option: "b"},
		"D1: b - I would also accept a smaller cache":        {Row: "D1", Option: "b"},
		"D2: n/a": {Row: "D2", Verb: "ABSTAIN"},
		"D1: SYNTHESIZE Redis - but small (also accept: b) - 1X": {Row: "D1", Text: "Redis - but small", Also: []string{"b"}},
		"C1: ACCEPT - a good idea":                               {Row: "C1", Verb: "ACCEPT"},
		"C1: ACCEPT b":                                           {Row: "C1", Option: "b"},
		"C1: ACCEPT WITH CHANGE cap at 4 GiB - see 1Y":           {Row: "C1", Text: "cap at 4 GiB"},
		"C1: REJECT - too costly":                                {Row: "C1", Verb: "REJECT"},
		"C1: REJECT a - too costly":                              {Row: "C1", Verb: "REJECT"},
		"C1: REJECT measure first - cheaper":                     {Row: "C1", Text: "measure first"},
	} {
		got := readPicks(line)
		for i := range got {
			got[i].Words = ""
		}
		if diff := cmp.Diff([]Pick{want}, got); diff != "" {
			t.Errorf("%s:\n%s", line, diff)
		}
	}
	if got := readPicks(" D1: a, D2: b; D3: none\n"); len(got) != 3 || got[2].Option != "none" {
		t.Errorf("picks on one line: %+v", got)
	}
}

func TestCirculateHidesTheVoter(t *testing.T) {
	got := Circulate("Hello.\nACK FUSION r 3fa9c1d20b7e\nFIDELITY: GAP my TTL\nVOTE: APPROVED\nCONCERNS: as cache-goblin said\nEND-OF-VOTE\n", "Cache Goblin")
	if want := "VOTE: APPROVED\nCONCERNS: as [a researcher] said"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases(f) {
		f.Add(string(c.Data))
	}
	f.Fuzz(func(t *testing.T, reply string) {
		b, err := Parse(reply)
		if err == nil && b.Stated == Approved && !strings.Contains(strings.ToUpper(strings.NewReplacer("*", "", "`", "", "_", "").Replace(reply)), "APPROVE") {
			t.Errorf("approval read from %q", reply)
		}
	})
}
