package panel

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/doubt"
	"council/internal/form"
	"council/internal/pattern/council1/ballot1"
)

// What a review counts as. All but noAnswer are keywords of the form.
const (
	approve        = "APPROVE"
	withConditions = "APPROVE WITH CONDITIONS"
	block          = "BLOCK"
	couldNotRead   = "COULD NOT READ"
	noAnswer       = "NO VERDICT"
)

// A review is a reply as it counts.
type review struct {
	ballot.Review
	Doubtful bool   `json:"doubtful,omitempty"`
	Leftover string `json:"leftover,omitempty"` // the words that the form does not account for

	dropped bool // its writer left the run after it
}

func (r review) undecided() bool { return r.Verdict == couldNotRead || r.Verdict == noAnswer }

// how says why a review counts as it does, unless that is plain.
func (r review) how() string {
	switch {
	case r.dropped && r.Verdict == block:
		return "blocked and then dropped out. The block stands."
	case r.dropped:
		return "dropped out after a reply that may object. That is no approval."
	case r.Verdict == noAnswer:
		return "was asked what its review meant, and gave no clear answer. That is no approval."
	case r.Doubtful:
		return "was asked what its review meant, and said " + r.Verdict + "."
	case r.Verdict == couldNotRead:
		return "could not read what it was to review. That is no approval."
	}
	return ""
}

var approving = []string{approve, withConditions}

// strictForm is the review as the doubt rule sees it. Its first field is the verdict.
func strictForm(vote doubt.Field, objecting ...string) doubt.Form {
	return doubt.Form{End: end, Fields: []doubt.Field{
		{Label: "VERDICT", Holds: doubt.Verdict, Approving: approving, Objecting: objecting},
		{Label: "BLOCKER", Holds: doubt.Nothing},
		{Label: "BLOCKERS", Holds: doubt.Nothing, Optional: true},
		{Label: "CONDITIONS", Holds: doubt.Entries},
		{Label: "OBSERVATIONS"},
		vote,
	}}
}

// approval is the doubt rule for a form with these objecting keywords.
func approval[T any](doubts func(string) []doubt.Doubt, objecting []string, meaning string, verdict func(T) string, settle func(string, []doubt.Doubt, string) (T, error)) *chamber.Approval[T] {
	return &chamber.Approval[T]{
		Doubts: doubts, Approving: approving, Objecting: objecting, Settle: settle,
		Approves: func(r T) bool { return slices.Contains(approving, verdict(r)) },
		Meaning: approve + " accepts what you reviewed as it stands. " + withConditions + " accepts it once your conditions are met. " +
			block + " means that it must not go ahead. " + meaning,
	}
}

// readAs reads a reply's fields under a given verdict.
func readAs(reply, verdict string) (ballot.Review, error) {
	f := strict2.Read(reply)
	r := ballot.Review{Verdict: verdict, Observations: f.Get("OBSERVATIONS")}
	if f.Without() == "" {
		return r, errors.New("there is nothing before " + end)
	}
	for _, label := range []string{"BLOCKER", "BLOCKERS"} {
		if text := f.Get(label); !doubt.IsNone(text) {
			r.Blocker = strings.TrimSpace(r.Blocker + "\n" + text)
		}
	}
	items := form.Items(f.Get("CONDITIONS"))
	for i, it := range items {
		if !doubt.IsNone(it.Text) && !form.Introduces(items, i) {
			r.Conditions = append(r.Conditions, it.Text)
		}
	}
	return r, nil
}

// asMeant reads a doubtful reply under its writer's answer, which no field may then contradict.
func asMeant(reply, meant string) (ballot.Review, error) {
	r, err := readAs(reply, meant)
	if slices.Contains(approving, meant) {
		r.Blocker = ""
	}
	if meant == approve {
		r.Conditions = nil
	}
	return r, err
}

// form1 is the review of panel/1, which knows only approvals and blocks: so no answer is a block.
var form1 = chamber.Form[ballot.Review]{
	End: end,
	Read: func(_ *chamber.Seat, reply string, _ func(string)) (ballot.Review, error) {
		return ballot1.ParseReview(reply)
	},
	Same: func(a, b ballot.Review) bool { return a.Verdict == b.Verdict && len(a.Conditions) == len(b.Conditions) },
	Approval: approval(doubts1, []string{block}, "It is also the answer if you could not read it.",
		func(r ballot.Review) string { return r.Verdict },
		func(reply string, _ []doubt.Doubt, meant string) (ballot.Review, error) {
			return asMeant(reply, cmp.Or(meant, block))
		}),
}

// doubts1 lets a VOTE field repeat the verdict, and say nothing else.
func doubts1(reply string) []doubt.Doubt {
	return strictForm(doubt.Field{Label: "VOTE", Holds: doubt.Verdict, Approving: []string{keyword(reply)}, Optional: true}, block).Doubts(reply)
}

// keyword is what a reply's VERDICT opens with, or "" if that is none of the keywords.
func keyword(reply string) string { return strict2.Fields[0].Keyword(strict2.Read(reply)) }

var (
	strict2 = strictForm(doubt.Field{Label: "VOTE", Holds: doubt.Foreign}, block, couldNotRead)
	form2   = chamber.Form[review]{
		End:  end,
		Read: func(_ *chamber.Seat, reply string, _ func(string)) (review, error) { return read2(reply) },
		Approval: approval(strict2.Doubts, []string{block, couldNotRead}, couldNotRead+" means that you did not see enough of it to judge.",
			func(r review) string { return r.Verdict }, settle2),
	}
)

func read2(reply string) (review, error) {
	r, err := readAs(reply, keyword(reply))
	if err == nil && r.Verdict == "" {
		err = errors.New("VERDICT is not one of the four keywords")
	}
	return review{Review: r}, err
}

func settle2(reply string, doubts []doubt.Doubt, meant string) (review, error) {
	r, err := asMeant(reply, cmp.Or(meant, noAnswer))
	return review{Review: r, Doubtful: true, Leftover: doubt.Words(doubts)}, err
}
