// Package demo holds the scripted researchers. To one brief they replay a recording
// of a real model; to any other they answer as if asked about a cache for Postgres.
// No model is asked, and they keep no state: everything they need is in the prompt.
package demo

import (
	"embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/template"

	"council/internal/lazy"
)

// Task returns the brief that suits a pattern.
func Task(pattern string) string {
	switch pattern {
	case "debate":
		return "Redis is the right cache to put in front of Postgres."
	case "collaborate":
		return "Cache settings: add cache.conf for the cache in front of Postgres."
	case "review":
		return "Review this change."
	case "panel":
		return "Cache proposal: put Redis in front of Postgres, write-through, with no expiry."
	}
	return "Which cache should we put in front of Postgres?"
}

// A Voice is one scripted researcher.
type Voice struct {
	Number                    int
	Cache, Why, Risk, Changes string
	TTL                       int
}

var voices = []Voice{
	{0, "Redis", "Rich types, replication, team already runs it.", "Stale reads if invalidation misses a write path.", "Load test shows Redis p99 above 5 ms.", 60},
	{1, "Memcached", "Plain key-value reads only. Multithreaded, little to operate.", "No replication: restart empties cache, load hits Postgres.", "Cold-start load would overwhelm Postgres.", 300},
	{2, "Redis", "Replica keeps cache warm through restart.", "One more stateful service to patch.", "Hit rate stays under 80%.", 60},
	{3, "Redis", "Managed offers everywhere; per-key expiry.", "Memory cost grows with key count.", "Working set exceeds 64 GiB.", 120},
	{4, "Memcached", "Lowest memory per key.", "No persistence.", "Need for sorted sets appears.", 300},
}

// Voices is how many there are.
func Voices() int { return len(voices) }

//go:embed *.tmpl
var replies embed.FS

var script = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).ParseFS(replies, "*.tmpl"))
})

var terminator = lazy.Regexp(`END-OF-[A-Z]+`)

// Terminator is the word that a prompt wants its reply to end with.
func Terminator(prompt string) string {
	return terminator().FindString(prompt[max(strings.LastIndex(prompt, "END-OF-"), 0):])
}

// Reply is a voice's answer to any of the engine's prompts.
func Reply(voice int, prompt string) string {
	if reply, ok := replay(voice, prompt); ok {
		return reply
	}
	end := Terminator(prompt)
	var text strings.Builder
	if err := script().ExecuteTemplate(&text, strings.TrimPrefix(end, "END-OF-"), Turn{voices[voice%len(voices)], prompt}); err != nil {
		text.WriteString("This scripted researcher has no lines for that.")
	}
	lines := slices.DeleteFunc(strings.Split(text.String(), "\n"), func(l string) bool { return l == "" })
	return strings.Join(append(lines, end), "\n") + "\n"
}

// Check is the command that fails in the sample project until Work is done.
const Check = "grep ttl cache.conf"

// Work makes in dir the changes that a prompt with edit permission asks for.
func Work(dir, prompt string) error {
	switch t := (Turn{prompt: prompt}); {
	case !t.Has("\nPermission mode: edit."):
		return nil
	case t.Has("\nCHECK: <"):
		return os.WriteFile(filepath.Join(dir, "check.sh"), []byte(Check+"\n"), 0o600)
	}
	return os.WriteFile(filepath.Join(dir, "cache.conf"), []byte("engine = redis\nttl = 60\n"), 0o600)
}
