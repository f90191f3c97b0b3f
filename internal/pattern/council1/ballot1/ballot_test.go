package ballot1

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"council/fusion"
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

func TestFields(t *testing.T) {
	lines, err := os.ReadFile("testdata/fields.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(lines)) {
		want, fields, _ := strings.Cut(strings.ReplaceAll(line, "⏎", "\n"), " ")
		b, err := Parse("ACK FUSION run 3fa9c1d20b7e\nVOTE: APPROVED\n" + fields + "END-OF-VOTE")
		if got, _ := b.Normalise(); want != "#" && string(got) != want {
			t.Errorf("got %q, %v for %s", got, err, line)
		}
	}
}

func TestPicks(t *testing.T) {
	for line, want := range map[string]Pick{
		"D1: b (also accept: a, c) - cheaper":                         {Row: "D1", Option: "b", Also: []string{"a", "c"}},
		"- **D1:** **B** — cheaper (also accept: a or none)":          {Row: "D1", Option: "b", Also: []string{"a", "none"}},
		"| D2 | none | not needed |":                                  {Row: "D2", Option: "none"},
		"D2 (eviction): option c":                                     {Row: "D2", Option: "c"},
		"D1: c now, b if reads pass 80%":                              {Row: "D1", Option: "c"},
		"D1: SWITCH to a because of 1X":                               {Row: "D1", Option: "a"},
		"D1: SWITCH b -> a":                                           {Row: "D1", Option: "a"},
		"D1: KEEP - nothing new":                                      {Row: "D1", Verb: "KEEP"},
		"D1: a mix of both":                                           {Row: "D1"},
		"D1: not b":                                                   {Row: "D1"},
		"D1: I cannot choose":                                         {Row: "D1"},
		"D1: b - I do not also accept a":                              {Row: "D1", Option: "b"},
		"D1: b - I would also accept a smaller cache":                 {Row: "D1", Option: "b"},
		"D2: b - I do not think we should also accept a, it is stale": {Row: "D2", Option: "b"},
		"D2: b - 1X says it would also accept a, I do not":            {Row: "D2", Option: "b"},
		"D2: b - simpler, but I would also accept c":                  {Row: "D2", Option: "b", Also: []string{"c"}},
		"D2: a is unsafe, so b":                                       {Row: "D2"},
		"- TTL (D2): b only":                                          {Row: "D2", Option: "b"},
		"D2 (TTL): b":                                                 {Row: "D2", Option: "b"},
		"**D6 — eviction:** b":                                        {Row: "D6", Option: "b"},
		"| D7 | eviction | b | cheap |":                               {Row: "D7", Option: "b"},
		"D1: SWITCH from (a) to (b)":                                  {Row: "D1", Option: "b"},
		"D2: SYNTHESIZE TTL 30 - 60 s":                                {Row: "D2", Text: "TTL 30 - 60 s"},
		"D2: SYNTHESIZE TTL 30 - 1X wants it":                         {Row: "D2", Text: "TTL 30"},
		"C1: REJECT too costly for now":                               {Row: "C1", Verb: "REJECT"},
		"D1: b - I can't also accept a":                               {Row: "D1", Option: "b"},
		"D1: Redis (b) (also OK: a)":                                  {Row: "D1", Option: "b", Also: []string{"a"}},
		"D1: b (also accept: a (with a TTL), c)":                      {Row: "D1", Option: "b", Also: []string{"a", "c"}},
		"D2: b (also accept: none of the others)":                     {Row: "D2", Option: "b"},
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
	if got := readPicks("D1: a\nD4, D5: b\n"); len(got) != 3 || got[2].Row != "D5" || got[1].Option+got[2].Option != "bb" {
		t.Errorf("one pick for two rows: %+v", got)
	}
	for first, want := range map[string]int{"D1: a\n": 1, "D1: a (also accept: none)\n": 0} {
		if got := readPicks(first + "D2: b (also accept: none)"); len(got[1].Also) != want {
			t.Errorf("after %q, D2 also accepts %v", first, got[1].Also)
		}
	}
	options := []fusion.Option{{Letter: "a"}, {Letter: "b"}}
	table := NewTable("", nil, []fusion.Row{{ID: "D1", Options: options}, {ID: "D2", Options: options}})
	if err := table.Check("", Ballot{Picks: readPicks("D1: a\nAs for D2, only b will do.")}); err == nil {
		t.Error("a pick that was not read would accept every option")
	}
}

func TestCirculateHidesTheVoter(t *testing.T) {
	if statement := "CASE:\n1. **Fidelity:** lossless\n2. Speed"; Circulate(statement, "Cache Goblin") != statement {
		t.Error("a statement that is no ballot was cut")
	}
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
