package panel

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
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
	Verdict      string   `json:"verdict"`
	Blocker      string   `json:"blocker,omitempty"`
	Conditions   []string `json:"conditions,omitempty"`
	Observations string   `json:"observations,omitempty"`
	Doubtful     bool     `json:"doubtful,omitempty"`
	Leftover     string   `json:"leftover,omitempty"` // the words that the form does not account for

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

var approving, objecting = []string{approve, withConditions}, []string{block, couldNotRead}

// readAs reads a reply's fields under a given verdict.
func readAs(reply, verdict string) (review, error) {
	f := strict.Read(reply)
	r := review{Verdict: verdict, Observations: f.Get("OBSERVATIONS")}
	if f.Without() == "" {
		return r, errors.New("there is nothing before " + end)
	}
	for _, label := range []string{"BLOCKER", "BLOCKERS"} {
		if text := f.Get(label); !form.IsNone(text) {
			r.Blocker = strings.TrimSpace(r.Blocker + "\n" + text)
		}
	}
	items := form.Items(f.Get("CONDITIONS"))
	for i, it := range items {
		if !form.IsNone(it.Text) && !form.Introduces(items, i) {
			r.Conditions = append(r.Conditions, it.Text)
		}
	}
	return r, nil
}

// keyword is what a reply's VERDICT opens with, or "" if that is none of the keywords.
func keyword(reply string) string { return strict.Fields[0].Keyword(strict.Read(reply)) }

var (
	strict = form.Strict{End: end, Fields: []form.Field{
		{Label: "VERDICT", Holds: form.Verdict, Approving: approving, Objecting: objecting},
		{Label: "BLOCKER", Holds: form.Nothing},
		{Label: "BLOCKERS", Holds: form.Nothing, Optional: true},
		{Label: "CONDITIONS", Holds: form.Entries},
		{Label: "OBSERVATIONS"},
		{Label: "VOTE", Holds: form.Foreign},
	}}
	reviewForm = chamber.Form[review]{End: end, Read: read, Approval: &chamber.Approval[review]{
		Doubts: strict.Doubts, Approving: approving, Objecting: objecting, Settle: settle,
		Approves: func(r review) bool { return slices.Contains(approving, r.Verdict) },
		Meaning: approve + " accepts what you reviewed as it stands. " + withConditions + " accepts it once your conditions are met. " +
			block + " means that it must not go ahead. " + couldNotRead + " means that you did not see enough of it to judge.",
	}}
)

func read(_ *chamber.Seat, text string, _ func(string)) (review, error) {
	r, err := readAs(text, keyword(text))
	if err == nil && r.Verdict == "" {
		err = errors.New("VERDICT is not one of the four keywords")
	}
	return r, err
}

// settle reads a doubtful reply under its writer's answer, which no field may then contradict.
func settle(text string, doubts []form.Doubt, meant string) (review, error) {
	r, err := readAs(text, cmp.Or(meant, noAnswer))
	if slices.Contains(approving, meant) {
		r.Blocker = ""
	}
	if meant == approve {
		r.Conditions = nil
	}
	r.Doubtful, r.Leftover = true, form.LeftOver(doubts)
	return r, err
}
