//go:build agents

package agents

import (
	"os"
	"testing"

	"council/internal/agent"
	"council/internal/rig/herdrtest"
	"council/internal/rig/mockmodel"
)

// Sent as keys, a prompt loses its question marks, and the turn fails as typed into.
func TestGeminiGetsItsPromptWholeInASmallWindow(t *testing.T) {
	isolate(t)
	const plan = "Redis.\nEND-OF-PLAN"
	gemini.start(t, func(mockmodel.Request) mockmodel.Answer { return mockmodel.Answer{Text: plan} })
	server := herdrtest.Start(t, os.Environ())
	server.Attach(80, 24)
	workspace := &agent.Workspace{Herdr: server.Client, Topic: "test", Scratch: tempDir(t), Save: func(string, any) error { return nil }}
	spec := agent.Spec{Kind: builtIn(gemini.name), Transport: agent.Pane, Name: "Cache Goblin", Key: "cache-goblin", Dir: tempDir(t), OwnDir: true}
	s := &sitting{Seat: workspace.Seat(spec, agent.State{}), t: t, spec: spec}
	for range 2 {
		if reply, err := s.ask(t.Context(), "Which cache? And why?"); err != nil || reply.Text != plan {
			t.Fatalf("got %q, %v", reply.Text, err)
		}
	}
}
