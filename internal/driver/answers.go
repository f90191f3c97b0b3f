package driver

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"council/internal/record"
	"council/internal/runs"
)

// answeredSteps lists the checkpoints of a run that have an answer, in a fixed order. A list of tracks that was refused is none.
func answeredSteps(r *runs.Run) []string {
	answers := maps.Clone(r.Answers)
	for n := 1; r.Questions[fmt.Sprint("tracks-", n+1)].ID != ""; n++ {
		delete(answers, fmt.Sprint("tracks-", n))
	}
	return slices.Sorted(maps.Keys(answers))
}

// decision words what an answer settles about the matter itself. It is empty for one that only steers the run.
func decision(q record.Question, a record.Answer) string {
	subject, _, _ := strings.Cut(q.Text, "\n")
	words := a.Text
	switch q.ID + " " + a.Choice {
	case "clarify answer":
		subject = q.Text
	case "disagreement own":
	case "tracks edit":
		subject = "Which tracks are to be debated?"
	case "decide a", "decide b": // they mean nothing without the text and the objections
		subject = q.Text
		fallthrough
	case "disagreement a", "disagreement b", "disagreement dont-care":
		if at := slices.IndexFunc(q.Choices, func(c record.Choice) bool { return c.Name == a.Choice }); at >= 0 {
			words = q.Choices[at].Means
		}
	default:
		if a.Choice == "decide" || q.ID == "decide" {
			return a.Text
		}
		return ""
	}
	return subject + "\nThe user's answer: " + words
}

// latestPlan returns the file with the plan of a run that the user led, as they last revised it.
func latestPlan(r *runs.Run) string {
	latest := record.PlanFile
	for n := 2; r.Files[fmt.Sprintf("plan-v%d.md", n)] != ""; n++ {
		latest = fmt.Sprintf("plan-v%d.md", n)
	}
	return latest
}
