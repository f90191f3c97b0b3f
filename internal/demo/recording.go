package demo

import (
	"embed"
	"fmt"
	"strings"
)

// The recording is one council in which a real model had every seat: its task,
// and each reply as <turn>-<n>.md for the seats 0 to 2, or <turn>.md for the clerk and the author.
//
//go:embed recording
var recording embed.FS

// With the recorded seed, the seats have the names and the order that the replies refer to.
const (
	RecordedSeats = 3
	RecordedSeed  = "11"
)

// RecordedTask is the brief of the recording.
func RecordedTask() string {
	task, _ := recording.ReadFile("recording/task.md") // it is embedded
	return strings.TrimSpace(string(task))
}

// replay returns the recorded reply to a prompt about the recorded task, acknowledging this run's documents.
func replay(voice int, prompt string) (reply string, ok bool) {
	t := Turn{prompt: prompt}
	if !t.Has("<BRIEF>\n" + RecordedTask() + "\n</BRIEF>") {
		return "", false
	}
	turn := strings.ToLower(strings.TrimPrefix(Terminator(prompt), "END-OF-"))
	if t.Has("\nRESPONSES:\n") || turn == "vote" && !t.Has("\nFIDELITY: OK, or") {
		turn = "second-" + turn
	}
	for _, name := range []string{fmt.Sprint(turn, "-", voice), turn} {
		if text, err := recording.ReadFile("recording/" + name + ".md"); err == nil {
			return strings.TrimLeft(Ack(prompt)+"\n"+string(text), "\n"), true
		}
	}
	return "", false
}
