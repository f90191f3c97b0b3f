// Package tracks splits a topic into parts that pairs of seats debate at the same time.
package tracks

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/protocol/drafting"
	"council/internal/protocol/relay"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// Protocol is the pattern's.
var Protocol = protocol.Protocol{
	ID: "tracks/3", Run: tracks,
	Turns: func(s record.Settings, n int) int { return 3 + n*(s.Rounds+1) },
}

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

// Most is the most tracks that a run has.
const Most = 4

// A track is one part of the topic, between two seats of its own.
type track struct {
	id, topic string
	seats     []*chamber.Seat
	rounds    [][]reply.Statement
	restarted bool
	status    string // converged, open, failed, or what the user decided
	ruling    string
	// standing is where each seat says that the last round left the pair, if they were asked.
	standing []reply.Statement
}

var (
	trackLabels = []string{"POSITION", "THESIS", "AGREES WITH", "CHALLENGES", "DELTA"}
	trackForm   = reply.Checked(reply.Labelled("END-OF-TURN", trackLabels...), func(_ string, f reply.Fields) error {
		if f["CHALLENGES"] == "" {
			return errors.New("CHALLENGES is missing; write none if there are none")
		}
		return nil
	})
	synthesisLabels = []string{"RECOMMENDATION", "THEMES", "TRACK OUTCOMES", "ASSUMPTIONS", "RISKS", "ROADMAP", "SUCCESS CRITERIA", "DISSENT"}
)

func tracks(c *chamber.Chamber) record.Outcome {
	topics, clarified := c.Settings.Tracks, ""
	if len(topics) == 0 {
		topics, clarified = split(c)
		topics = confirm(c, topics)
	}
	var all []*track
	for i, topic := range topics {
		all = append(all, &track{id: fmt.Sprint("T", i+1), topic: topic, seats: chamber.Live(c.Bench()[2*i : 2*i+2])})
	}
	more := map[*track]int{}
	for _, t := range all {
		more[t] = c.Settings.Rounds
	}
	for len(more) > 0 {
		chamber.Parallel(c, all, func(_ int, t *track) bool {
			if t.debate(c, more[t], clarified); more[t] > 0 && t.status == "open" {
				t.askStanding(c, clarified)
			}
			return true
		})
		more = settleTracks(c, all)
	}

	o := record.Outcome{Status: record.Done}
	table := record.Table{Head: []string{"Track", "Topic", "Rounds", "Status"}}
	open := record.Section{Title: "Where pairs still disagree", Role: record.Dissent}
	var ids, logs []string
	converged := 0
	for _, t := range all {
		c.Write("tracks/"+t.step()+".md", "", t.log(c))
		table.Add("", t.id, t.topic, strconv.Itoa(len(t.rounds)), t.status)
		ids, logs = append(ids, t.id), append(logs, chamber.Material("track "+t.id, t.log(c)))
		if o.Short = o.Short || t.status == "failed"; t.status == "converged" {
			converged++
		} else {
			for _, a := range slices.Concat(t.standing, t.last()) {
				open.Quote(t.id+", "+a.Seat.Name, a.Turn, reply.Body(a.Text, trackForm.End, standingEnd))
			}
			open.Quote(t.id+", the user", "", t.ruling)
		}
	}
	o.Note(fmt.Sprintf("%d of %s converged.", converged, prose.Plural(len(all), "track")))
	synthesis, ok := drafting.Job[reply.Fields]{
		Step: "synthesis", Drafters: chamber.Shuffled(c, "synthesis", c.Bench()[:2*len(all)]), IDs: ids,
		Form: reply.Labelled("END-OF-SYNTHESIS", synthesisLabels...), Prompt: chamber.ToAll(prompt(c, "tracks synthesis", chamber.Vars{"Logs": logs})),
	}.Write(c)
	result := "No seat wrote a synthesis; see the tracks' logs."
	if o.Short = o.Short || !ok; ok {
		result = "Recommendation: " + inert.Clip(synthesis.Value["RECOMMENDATION"], 300)
		o.Sections = reply.SectionsOf(synthesis, synthesisLabels...)
	} else {
		o.Notes = append(o.Notes, result)
	}
	o.Headline = append(o.Headline, result, "Each track's log is in tracks/.")
	o.NameTracks(table)
	overview, feedback := record.Section{Title: "The tracks"}, record.Section{Title: "Feedback"}
	overview.Table(table)
	if a := c.Checkpoint(record.Question{
		ID: "feedback", Step: "feedback", Text: result + "\nWas this useful?", Unattended: "skip",
		Choices: []record.Choice{{Name: "skip", Means: "do not say"}, {Name: "yes", Means: "it was"}, {Name: "no", Means: "it was not"}},
	}); a.Choice != "skip" {
		feedback.Say("Asked whether this was useful, the user said " + a.Choice + ".")
	}
	o.Sections = append(o.Sections, overview, open, feedback)
	return o
}

func (t *track) step() string { return "track-" + t.id[1:] }

func (t *track) last() []reply.Statement {
	if len(t.rounds) == 0 {
		return nil
	}
	return t.rounds[len(t.rounds)-1]
}

// debate runs up to n more rounds. The first never converges: the seats have not seen each other.
func (t *track) debate(c *chamber.Chamber, n int, clarified string) {
	ask := func(step string, seats []*chamber.Seat) []reply.Statement {
		f := laterRoundForm
		if len(t.rounds) == 0 {
			f = trackForm
		}
		return chamber.Ask(c, chamber.Round[reply.Fields]{
			Step: step, Seats: seats, Form: f, Optional: true,
			Prompt: func(s *chamber.Seat) chamber.Prompt {
				shown := relay.Circulate(c, len(t.rounds), "turn", trackForm.End, t.last())
				return prompt(c, "track", chamber.Vars{"Topic": t.topic, "Clarified": clarified, "Turns": shown(s)})
			},
		})
	}
	for range n {
		step := fmt.Sprintf("%s/round-%d", t.step(), len(t.rounds)+1)
		c.Refine(step)
		turns := ask(step, t.seats)
		stalled := slices.DeleteFunc(slices.Clone(t.seats), func(s *chamber.Seat) bool { _, ok := chamber.Of(turns, s); return ok })
		if len(stalled) > 0 && !t.restarted {
			t.restarted = true
			c.Note(step, fmt.Sprintf("Track %s stalled, and was restarted.", t.id))
			for _, s := range stalled {
				c.Restart(step, s)
			}
			turns = append(turns, ask(step+"-again", stalled)...)
		}
		if len(turns) < 2 {
			t.status = "failed"
			return
		}
		t.rounds, t.status, t.standing = append(t.rounds, turns), "open", nil
		if len(t.rounds) > 1 && settled(turns[0], "CHALLENGES") && settled(turns[1], "CHALLENGES") {
			t.status = "converged"
			return
		}
	}
}

// settleTracks takes every disagreement to the user in one sitting, and returns the tracks to debate further.
func settleTracks(c *chamber.Chamber, all []*track) map[*track]int {
	more := map[*track]int{}
	for _, t := range all {
		if t.status != "open" {
			continue
		}
		a, b := t.last()[0].Value["POSITION"], t.last()[1].Value["POSITION"]
		text := fmt.Sprintf("Track %s did not converge: %s\na: %s\nb: %s", t.id, t.topic, a, b)
		for _, s := range t.standing {
			if !settled(s, disputed) {
				text += "\nStill disputed: " + s.Value[disputed]
			}
		}
		answer := c.Checkpoint(record.Question{
			ID: "disagreement", Step: fmt.Sprintf("%s/disagreement-%d", t.step(), len(t.rounds)),
			Text: text,
			Choices: []record.Choice{
				{Name: "open", Means: "leave it open"}, {Name: "a", Means: inert.Line(a)}, {Name: "b", Means: inert.Line(b)},
				{Name: "own", Means: "give your own answer", Input: "your answer"}, {Name: "dont-care", Means: "either will do"}, chamber.More,
			},
		})
		if answer.Choice == chamber.More.Name {
			more[t] = chamber.Rounds(answer)
		} else if answer.Choice != "open" {
			t.status, t.ruling = "decided by the user", map[string]string{"a": a, "b": b, "own": answer.Text, "dont-care": "Either will do."}[answer.Choice]
		}
	}
	return more
}

// log is the track's status and every round, since each refers to the one before it, under the labels that the seats cite.
func (t *track) log(c *chamber.Chamber) string {
	text := fmt.Sprintf("# %s: %s\n\nStatus: %s\n", t.id, inert.Cell(t.topic), t.status)
	if t.ruling != "" {
		text += "The user's ruling: " + inert.Cell(t.ruling) + "\n"
	}
	add := func(heading string, a reply.Statement) {
		text += fmt.Sprintf("\n## %s\n\n%s\n%s\n%[2]s\n", heading, inert.Fence(a.Text), reply.Body(a.Text, trackForm.End, standingEnd))
		if meant := a.Value[clarification]; meant != "" {
			text += "\nAsked what that meant: " + meant + "\n"
		}
	}
	for i, round := range t.rounds {
		labels := relay.Labels(c, i+1, round)
		for _, a := range round {
			add(fmt.Sprintf("Round %d, %s (turn %s)", i+1, a.Seat.Name, labels[a.Turn]), a)
		}
	}
	for _, a := range t.standing {
		add("After the last round, "+a.Seat.Name, a)
	}
	return text
}
