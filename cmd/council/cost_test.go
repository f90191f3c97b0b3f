package main

import (
	"strings"
	"testing"

	"council/internal/journal"
	"council/internal/record"
	"council/internal/rig"
	"council/internal/runs"
)

// BenchmarkCost plays each job on the demo's seats, which keep no session. The floor is one model asked once with the same material.
func BenchmarkCost(b *testing.B) {
	council, u := rig.Council(b), newUser(b)
	const demo = "demo --delay=300ms " // long enough for turns that run side by side to overlap
	for _, job := range [][2]string{
		{"council", demo}, {"opinion", demo + "--pattern=opinion"}, {"collaborate", demo + "--pattern=collaborate --yes --allow-writes"},
		{"quick-review", demo + "--pattern=review --quick"}, {"review", demo + "--pattern=review"},
		{"explain", "explain " + u.path("review") + " F1 Why?"}, {"fix", "fix " + u.path("review") + " --yes --allow-writes"},
	} {
		b.Run(job[0], func(b *testing.B) {
			cmd := u.command(append([]string{council}, strings.Fields(job[1]+" --run-dir "+u.path(job[0]))...)...)
			out, _ := cmd.CombinedOutput() // a review that finds something exits 5
			r, err := runs.Read(u.path(job[0]))
			if err != nil || r.Outcome == nil {
				b.Fatalf("%v\n%s", err, out)
			}
			floor := len(r.Load(record.TaskFile))
			for _, a := range r.Attachments {
				floor += len(r.Load(a.Path))
			}
			used := r.Result().Usage
			metrics(b, map[string]float64{
				"calls": float64(used.Calls), "steps": u.stepsInARow(r.Dir), "KB": float64(used.Bytes) / 1000, "floor-KB": float64(floor) / 1000,
			})
		})
	}
}

// stepsInARow counts the times that a prompt was sent while no other was being answered.
func (u user) stepsInARow(dir string) (steps float64) {
	events, _, err := journal.Read(dir)
	u.must(err)
	inFlight := 0
	for _, e := range events {
		switch e.Type {
		case record.SentTurn:
			if inFlight++; inFlight == 1 {
				steps++
			}
		case record.EndedTurn:
			inFlight--
		}
	}
	return steps
}
