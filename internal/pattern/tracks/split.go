package tracks

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"council/internal/chamber"
	"council/internal/config"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/record"
)

type splitting struct {
	Question string   `json:"question,omitempty"`
	Tracks   []string `json:"tracks,omitempty"`
}

// split has a seat cut the topic up, after at most one question to the user.
func split(c *chamber.Chamber) (topics []string, clarified string) {
	ask := func(step string, mayAsk bool) splitting {
		return chamber.Ask(c, chamber.Round[splitting]{
			Step: step, Seats: c.Bench()[:1], Prompt: chamber.ToAll(prompt(c, "split", chamber.Vars{"MayAsk": mayAsk, "Clarified": clarified})),
			Form: chamber.Form[splitting]{End: "END-OF-TRACKS", Read: func(_ *chamber.Seat, reply string, _ func(string)) (splitting, error) {
				f := (&form.Spec{Labels: []string{"QUESTION", "TRACKS"}, Ends: []string{"END-OF-TRACKS"}}).Read(reply)
				if list := form.List(f.Get("TRACKS")); len(list) >= 2 && len(list) <= Most {
					return splitting{Tracks: list}, nil
				}
				if question := f.Get("QUESTION"); mayAsk && !form.None(question) {
					return splitting{Question: question}, nil
				}
				return splitting{}, errors.New("TRACKS must list two to four tracks")
			}},
		})[0].Value
	}
	s := ask("split", true)
	if s.Question != "" {
		a := c.Checkpoint(record.Question{ID: "clarify", Step: "clarify", Text: s.Question, Choices: []record.Choice{
			{Name: "skip", Means: "let it assume"}, {Name: "answer", Means: "answer the question", Input: "your answer"},
		}})
		clarified = s.Question + "\nThe user's answer: " + cmp.Or(a.Text, "none; make a reasonable assumption")
		s = ask("split-again", false)
	}
	return s.Tracks, clarified
}

// confirm shows the tracks until the user leaves one to four of them.
func confirm(c *chamber.Chamber, topics []string) []string {
	for n := 1; ; n++ {
		text := "Debate these tracks (one to four)?"
		for i, topic := range topics {
			text += fmt.Sprintf("\n%d. %s", i+1, inert.Line(topic))
		}
		a := c.Checkpoint(record.Question{ID: "tracks", Step: fmt.Sprint("tracks-", n), Text: text, Choices: []record.Choice{
			{Name: "confirm", Means: "debate them all"},
			{Name: "edit", Means: "write the list yourself", Input: "the tracks, with semicolons between them"},
			{Name: "remove", Means: "leave some out", Input: "their numbers"},
		}})
		var chosen []string
		for i, topic := range topics {
			if a.Choice != "remove" || !form.Cites(a.Text, strconv.Itoa(i+1)) {
				chosen = append(chosen, topic)
			}
		}
		if a.Choice == "edit" {
			chosen = config.Split(a.Text + ";")
		}
		if len(chosen) >= 1 && len(chosen) <= Most && (a.Choice != "remove" || len(chosen) < len(topics)) {
			return chosen
		}
	}
}
