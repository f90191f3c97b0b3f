package ballot1

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"council/fusion"
)

func rowOf(id string, holders ...string) fusion.Row {
	r := fusion.Row{ID: id, Topic: "topic"}
	for i, h := range holders {
		r.Options = append(r.Options, fusion.Option{Letter: fusion.Letter(i), Text: id + " by " + h, Holders: []string{h}})
	}
	if id != "D1" {
		r.Options = append(r.Options, fusion.Option{Letter: fusion.None})
	}
	return r
}

func cast(t *testing.T, seat, body string) Cast {
	t.Helper()
	b, err := Parse("ACK MOTION run 3fa9c1d20b7e\n" + body + "\nEND-OF-DISCUSSION\n")
	if err != nil {
		t.Fatal(err)
	}
	return Cast{seat, b}
}

func twoSeats() *Table {
	agreed := fusion.Row{ID: "A1", Options: []fusion.Option{{Letter: "a", Text: "shared", Holders: []string{"p", "q"}}}}
	return NewTable("tag", []fusion.Row{agreed}, []fusion.Row{rowOf("D1", "p", "q"), rowOf("D2", "p")})
}

func open(t *Table) string {
	var s []string
	for _, r := range t.Open() {
		s = append(s, r.ID+":")
		for _, o := range r.Options {
			s = append(s, o.Letter)
		}
	}
	return strings.Join(s, " ")
}

func TestRules(t *testing.T) {
	const yes, no = "VOTE: APPROVED\nOPEN POINTS:\n", "VOTE: QUESTIONING\nOPEN POINTS:\n"
	type round struct {
		p, q, open string
		consensus  bool
	}
	for name, rounds := range map[string][]round{
		"approvals of different things are no consensus": {{yes + "D1: a", yes + "D1: b", "D1: a b", false}},
		"also accept finds common ground":                {{yes + "D1: a", yes + "D1: b (also accept: a)", "", true}},
		"words that name no option accept nothing":       {{yes + "D1: a\nD2: a", yes + "D1: a\nD2: never that", "D2: a none", false}},
		"an unknown row or option is ignored":            {{yes + "D1: a\nD9: a", yes + "D1: a\nD2: z", "", true}},
		"a change reopens an agreed row":                 {{yes + "D1: a", no + "D1: a\nPROPOSED CHANGES:\n1. [A1] other", "A1: a b none", false}},
		"a blocking concern is its own change, and a newer one replaces it": {
			{yes + "D1: a", no + "D1: a\nCONCERNS:\n1. too big", "C1: a none", false},
			{no + "C1: REJECT", no + "C1: REJECT\nCONCERNS:\n1. too slow", "C2: a none", false},
			{yes + "C2: ACCEPT", yes + "C2: ACCEPT", "", true},
		},
		"a replaced text stays only while another accepts it": {
			{no + "D1: SYNTHESIZE one", no + "D1: b", "D1: a b c", false},
			{no + "D1: SYNTHESIZE two", no + "D1: b (also accept: c)", "D1: a b c d", false},
			{no + "D1: SYNTHESIZE three", no + "D1: b", "D1: a b e", false},
		},
		"refusing a settled row is heard": {
			{no + "D1: a\nD2: a", no + "D1: a\nD2: a", "", false},
			{yes, yes + "D2: SWITCH none", "D2: a none", false},
		},
	} {
		table := twoSeats()
		for i, r := range rounds {
			tally := table.Count([]Cast{cast(t, "p", r.p), cast(t, "q", r.q)})
			if got := open(table); got != r.open || tally.Consensus != r.consensus {
				t.Errorf("%s, round %d: open %q, consensus %v; want %q, %v", name, i, got, tally.Consensus, r.open, r.consensus)
			}
		}
	}
}

func TestNoPickOnD1IsUnreadable(t *testing.T) {
	for _, picks := range []string{"", "D1: n/a", "D1: z", "D1: none", "D2: a"} {
		if twoSeats().Check("p", cast(t, "p", "VOTE: APPROVED\nOPEN POINTS:\n"+picks).Ballot) == nil {
			t.Errorf("%q was accepted", picks)
		}
	}
}

// A voter keeps its own account of what it said, so the property does not lean on the table's.
type voter struct {
	name, temper string
	said         map[string][]string
}

func (v *voter) ballot(rng *rand.Rand, round int, rows []fusion.Row, motion Motion, common map[string]string) string {
	text := "VOTE: APPROVED\nOPEN POINTS:\n"
	for _, r := range rows {
		pick := r.Options[rng.IntN(len(r.Options))].Letter
		switch i := slices.IndexFunc(motion, func(c Clause) bool { return c.Row == r.ID }); {
		case v.temper == "stubborn" && len(v.said[r.ID]) > 0:
			pick = v.said[r.ID][0]
		case v.temper == "agreeable" && i >= 0:
			pick = motion[i].Letter
		}
		line := "SWITCH " + pick
		v.said[r.ID] = []string{pick}
		if v.temper == "synthesising" {
			line = fmt.Sprintf("SYNTHESIZE idea %d of %s", round, v.name)
			v.said[r.ID] = []string{fmt.Sprintf("idea %d of %s", round, v.name)}
		}
		if also, ok := common[r.ID]; ok {
			line += " (also accept: " + also + ")"
			v.said[r.ID] = append(v.said[r.ID], also)
		}
		text += r.ID + ": " + line + " - reason\n"
	}
	if common == nil && rng.IntN(8) == 0 {
		text += fmt.Sprintf("PROPOSED CHANGES:\n1. change %d of %s\n", round, v.name)
	}
	return text
}

func TestMixedTempers(t *testing.T) {
	tempers := []string{"stubborn", "agreeable", "swapping", "synthesising"}
	debated, every := 0, sha256.New()
	for seed := range uint64(900) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var voters []*voter
		var names []string
		for i := range []int{2, 3, 5}[seed%3] {
			names = append(names, fmt.Sprint("seat", i))
			voters = append(voters, &voter{names[i], tempers[rng.IntN(4)], map[string][]string{}})
		}
		var rows []fusion.Row
		var common map[string]string
		if seed%2 == 0 {
			common = map[string]string{}
		}
		for i := range 1 + rng.IntN(4) {
			r := rowOf(fmt.Sprint("D", i+1), names...)
			rows = append(rows, r)
			if common != nil {
				common[r.ID] = r.Options[rng.IntN(len(r.Options))].Letter
			}
		}
		table := NewTable(fmt.Sprint(seed), nil, rows)
		var tally Tally
		for round := 0; round < 6 && !tally.Consensus; round++ {
			var casts []Cast
			for _, v := range voters {
				casts = append(casts, cast(t, v.name, v.ballot(rng, round, table.Open(), tally.Next, common)))
			}
			shown := tally.Next
			tally = table.Count(casts)
			if err := json.NewEncoder(every).Encode(tally); err != nil {
				t.Fatal(err)
			}
			if round > 0 && tally.Voted.String() != shown.String() {
				t.Fatalf("seed %d: the vote is not on the motion that was shown", seed)
			}
			if common != nil && !tally.Consensus {
				t.Fatalf("seed %d: a common option on every row, but no consensus: %+v", seed, tally)
			}
		}
		if !tally.Consensus {
			continue
		}
		debated += min(tally.Round, 1)
		for _, r := range rows {
			if n := len(slices.DeleteFunc(slices.Clone(tally.Voted), func(c Clause) bool { return c.Row != r.ID })); n != 1 {
				t.Fatalf("seed %d: the motion has %d options for %s", seed, n, r.ID)
			}
		}
		for _, c := range tally.Voted {
			for _, v := range voters {
				if said := v.said[c.Row]; !slices.Contains(said, c.Letter) && !slices.Contains(said, c.Text) {
					t.Fatalf("seed %d: consensus on %s=%s, but %s accepts only %v", seed, c.Row, c.Letter, v.name, said)
				}
			}
		}
	}
	// The digest is of the first release's tallies. A stored run replays only if every tie still breaks as it did.
	if digest := fmt.Sprintf("%.8x", every.Sum(nil)); digest != "eb64b1301bede1e8" {
		t.Errorf("the tallies have the digest %s: the frozen counting has changed", digest)
	}
	if debated < 20 {
		t.Errorf("only %d councils agreed after debate; the property is hardly exercised", debated)
	}
}
