package report

import (
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/prose"
	"council/internal/record"
)

// A Tone is what a result means for its reader.
type Tone string

// The tones.
const (
	Good    Tone = "good"
	Mixed   Tone = "mixed" // there is an answer, and something to weigh against it
	Bad     Tone = "bad"
	Pending Tone = "pending"
)

const (
	remaining   = " The text does not take in these concerns:"
	notAllAgree = "Not all agree: their words are under the answer."
)

// weigh says how far to trust the answer.
func (d *Digest) weigh(run *record.Run, o record.Outcome, status record.Status) {
	d.Tone, d.Label = d.tone(run, o, status)
	d.Story = d.story(run, status)
	if i := o.Independent; i != nil && i.Of > 1 {
		d.Before = fmt.Sprintf("%d of %d agreed before seeing each other", i.Agreed, i.Of)
		if i.Agreed < 2 {
			d.Before = fmt.Sprintf("No two of the %d agreed before seeing each other", i.Of)
		}
		if i.ByWording {
			d.Before += " (compared by wording only, so more may have meant the same)"
		}
		d.Before += "."
	}
	d.Vote = o.Vote
	if last := run.LastCount(); d.Vote == "" && len(last.Votes) > 0 {
		d.Vote = fmt.Sprintf("%d of %d approved in the last vote.", last.Number(ballot.Approved), len(last.Votes))
	}
	switch {
	case run.Verdict != nil: // the label is the verdict, and needs no addition
	case len(d.Dissents) > 0:
		d.Objections = notAllAgree
	case o.Short, len(d.Reservations) > 0: // "nobody objects" would mislead
	case status == record.Consensus && len(d.Open) > 0:
		d.Objections = "Nobody objects, though they would choose differently on some points."
	case status == record.Consensus:
		d.Objections = "Nobody objects."
	}
	if len(d.Reservations) > 0 {
		d.Objections = strings.TrimSpace(d.Objections + remaining)
	}
	if o.Inspection != nil {
		d.judgeBuild(run, o)
	}
	d.Notes = slices.Concat(o.Notes, Drops(run))
	if run.Scripted {
		d.Notes = append(d.Notes, Scripted(run.Start))
	}
}

func (d *Digest) tone(run *record.Run, o record.Outcome, status record.Status) (Tone, string) {
	label := "Finished"
	if status == record.Consensus {
		label = "Agreed"
	}
	if run.Verdict != nil {
		label = sentenceCase(run.Verdict.Verdict)
	}
	switch {
	case status == record.Failed:
		return Bad, "Failed"
	case status == record.Paused:
		return Pending, "Paused: waiting for you"
	case !status.Over():
		return Pending, "Not finished: " + status.Words()
	case o.Review != nil:
		return map[string]Tone{record.Pass: Good, record.Fail: Bad, record.Incomplete: Mixed}[o.Review.Verdict], o.Review.Verdict
	case o.Check == record.CheckFails:
		return Bad, "The check fails"
	case status == record.NoConsensus && o.Words(record.Ruling) != "":
		return Mixed, "No consensus: you decided"
	case status == record.NoConsensus:
		return Bad, "No consensus"
	case o.Short && run.Verdict != nil:
		return Bad, label
	case o.Short:
		return Bad, "Short of what was asked"
	case run.Verdict != nil && run.Verdict.Verdict != "APPROVED":
		return Mixed, label
	case len(d.Dissents) > 0:
		return Mixed, label + ", with dissent"
	case len(run.Drops) > 0:
		return Mixed, label + ", but " + prose.Plural(len(run.Drops), "researcher") + " dropped out"
	case len(d.Reservations) > 0:
		return Mixed, label + ", with concerns"
	case o.Check == record.CheckDoubtful:
		return Mixed, label + ", with a caveat"
	case status == record.Done && voices(d.Answer) > 1:
		return Mixed, "No joint answer: the choice is yours"
	}
	return Good, label
}

// story says what happened. It reads only the record, so it fits every pattern.
func (d *Digest) story(run *record.Run, status record.Status) string {
	n := len(run.Seats())
	if run.Fusion != nil { // a separate author is not counted
		n = len(run.Fusion.Plans)
	} else if run.Verdict != nil {
		n = reviewers(run)
	}
	who := prose.Plural(n, "AI model")
	if run.Scripted && !run.Recorded {
		who = prose.Plural(n, "scripted stand-in") + " for AI models"
	}
	if d.Review != nil {
		return who + " (the reviewers, under made-up names)" + d.Review.story(run.Start, n)
	}
	who += " (the researchers, under made-up names)"
	switch votes := len(run.Counts); {
	case len(run.Turns) == 0:
		return "The researchers are AI models, and none has been asked yet."
	case !status.Over():
		return who + " began work on this, and have not finished."
	case run.Settings.Pattern == "fix" && run.Outcome.Inspection == nil:
		return "One model was asked to mend the findings, and changed nothing."
	case run.Settings.Pattern == "fix" && n == 1:
		return "One model mended the findings, and reviewed its own diff in a new session."
	case run.Settings.Pattern == "fix":
		return who + " worked on this: one mended the findings, and the others reviewed its diff."
	case run.Settings.Pattern == "explain":
		return "One model answered this, and nobody checked it."
	case votes > 0 && run.Fusion != nil:
		return who + " each answered alone, then voted on a joint answer in " + prose.Plural(votes, "round") + "." + author(run)
	case votes > 0:
		return who + " worked on this, and voted on the result in " + prose.Plural(votes, "round") + "."
	case run.Verdict != nil:
		return who + " each reviewed this alone, and their verdicts were added up."
	case voices(d.Answer) > 1:
		return who + " each gave an answer of their own, and nobody voted."
	}
	return who + " worked on this, and nobody voted on the result."
}

// author introduces the model that wrote the joint answer, unless it is one of the researchers.
func author(run *record.Run) string {
	for _, t := range slices.Backward(run.Ordered()) {
		planned := func(id string) bool { return run.Turns[id] != nil && run.Turns[id].Seat == t.Seat }
		if strings.HasPrefix(t.ID, "draft/") && t.Usable() && !slices.ContainsFunc(run.Fusion.Plans, planned) {
			return " A separate author, " + t.Seat + ", wrote it and had no vote."
		}
	}
	return ""
}

// independence counts the plans behind the most held recommendation, or is nil if no plans were compared.
func independence(run *record.Run) *record.Independent {
	if run.Fusion == nil {
		return nil
	}
	rows := slices.Concat(run.Fusion.Diverged, run.Fusion.Agreed)
	at := slices.IndexFunc(rows, func(r fusion.Row) bool { return r.Topic == "recommendation" })
	if at < 0 {
		return nil
	}
	aligned := slices.ContainsFunc(run.Ordered(), func(t *record.Turn) bool { return strings.HasPrefix(t.ID, "align/") && t.Usable() })
	i, holders := &record.Independent{Of: len(run.Fusion.Plans), ByWording: !aligned}, map[string]int{}
	for _, o := range rows[at].Options {
		holders[o.Letter] += len(o.Holders)
		i.Agreed = max(i.Agreed, holders[o.Letter])
	}
	return i
}

// sentenceCase lowers a label in capitals, and leaves any other text alone.
func sentenceCase(s string) string {
	if runes := []rune(s); len(runes) > 1 && s == strings.ToUpper(s) {
		return string(runes[0]) + strings.ToLower(string(runes[1:]))
	}
	return s
}
