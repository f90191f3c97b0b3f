package verify

import (
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/lazy"
	"council/internal/protocol"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// checkStoredOutcome holds the outcome of an earlier protocol to the documents and replies that it comes from.
func checkStoredOutcome(a *protocol.Audit) string {
	o := a.Outcome
	switch {
	case o.Review != nil: // recountReadings has judged its findings
	case byRows(a):
		checkMotion(a)
	default:
		if a.Settings.Pattern == "council" && (len(a.Counts) > 0 || o.Answer != "") {
			checkDraft(a)
		}
		checkQuotes(a)
	}
	for _, line := range slices.Concat(o.Headline, o.Notes) {
		if shown, ok := strings.CutPrefix(line, "COUNCIL VERDICT: "); ok && o.Review == nil && (a.Verdict == nil || shown != a.Verdict.Verdict) {
			a.Fail("the outcome shows the verdict %s, which is not the recorded one", shown)
		}
	}
	return protocol.CheckConsensus(a)
}

// checkDraft wants a council's answer to be the draft that was last voted on, unless the user's decision came after that.
func checkDraft(a *protocol.Audit) {
	o := a.Outcome
	if a.Content[o.Draft] != "SUMMARY: "+o.Summary+"\nANSWER:\n"+o.Answer+"\n" || o.Words(record.TheAnswer) != o.Answer {
		a.Fail("the answer is not the one in %s", o.Draft)
	}
	if o.Status == record.Consensus || a.Answers[o.Extend].Choice != "decide" {
		a.Acknowledged("the answer", a.Content[o.Draft], a.LastCount().Ballots)
	}
}

// checkMotion wants the adopted decisions to be in the document that the last ballots acknowledge.
func checkMotion(a *protocol.Audit) {
	last := a.LastCount()
	if !last.Consensus || len(last.Ballots) == 0 {
		return
	}
	t, _ := a.Reply(last.Ballots[0])
	a.Acknowledged("the adopted motion", a.Content[t.Acks], last.Ballots)
	for _, s := range a.Outcome.Sections {
		for _, b := range s.Blocks {
			if b.Table == nil || s.Role != record.TheAnswer && s.Title != record.VotedTitle {
				continue
			}
			for _, row := range b.Table.Rows {
				if n := len(row.Cells); n > 2 && row.Turn != "" && !says(a.Content[t.Acks], row.Cells[n-2]) {
					a.Fail("the adopted motion has a decision that is not in %s", t.Acks)
				}
			}
		}
	}
}

// checkQuotes wants every part of the answer to be in the reply that it is credited to, and a task list to be the one that was voted on.
func checkQuotes(a *protocol.Audit) {
	check := func(turn, words string) {
		if turn == "" { // the user's own
			return
		}
		// The turn need not be usable: a dropped reviewer's blocker stands.
		if t := a.Turns[turn]; t == nil || t.Result == nil || !says(a.Content[t.Reply], words) {
			a.Fail("the answer is not what its author wrote in the turn %s", turn)
		}
	}
	for _, s := range a.Outcome.Sections {
		for _, b := range s.Blocks {
			switch {
			case s.Role != record.TheAnswer:
			case b.Quote != nil:
				check(b.Quote.Turn, b.Quote.Text)
			case b.Table != nil && len(b.Table.Rows) > 0:
				for _, row := range b.Table.Rows {
					check(row.Turn, strings.Join(row.Cells[max(len(row.Cells)-1, 0):], ""))
				}
				if a.Settings.Pattern == "collaborate" {
					_, list := a.Reply(b.Table.Rows[0].Turn)
					a.Acknowledged("the task list", reply.Body(list, "END-OF-TASKS")+"\n", a.LastCount().Ballots)
				}
			}
		}
	}
}

var notWords = lazy.Regexp(`[^\pL\pN]+`)

// says reports whether text has the words of each line of quote, in their order.
// It ignores marks and spacing, which the readers of earlier protocols tidied in their own ways.
func says(text, quote string) bool {
	words := func(s string) string { return notWords().ReplaceAllString(" "+form.Respaced(s)+" ", " ") }
	text = words(text)
	return !slices.ContainsFunc(strings.Split(quote, "\n"), func(line string) bool { return !strings.Contains(text, words(line)) })
}
