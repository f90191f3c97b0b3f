package api

import (
	"io"
	"regexp"
	"strings"
)

const keyMark = "[key]"

// shortestKey keeps a placeholder such as "ollama", which servers without keys ask for, from being struck out of a reply.
const shortestKey = 12

// redact strikes the key out of a server's words, also where the server quotes only its two ends.
func redact(text, key string) string {
	if key == "" {
		return text
	}
	pattern := regexp.QuoteMeta(key)
	if len(key) < shortestKey {
		pattern = `\b` + pattern + `\b`
	}
	return regexp.MustCompile(pattern+`|[\w-]+\*{3,}[\w-]*`).ReplaceAllLiteralString(text, keyMark)
}

// A redactor strikes the key out of a stream, by holding back whatever could be its start.
type redactor struct {
	w         io.Writer
	key, held string
}

func (r *redactor) Write(p []byte) (int, error) {
	if len(r.key) < shortestKey {
		return r.w.Write(p)
	}
	text := strings.ReplaceAll(r.held+string(p), r.key, keyMark)
	safe := max(len(text)-len(r.key), 0)
	for !strings.HasPrefix(r.key, text[safe:]) {
		safe++
	}
	r.held = text[safe:]
	_, err := io.WriteString(r.w, text[:safe])
	return len(p), err
}

func (r *redactor) flush() error {
	_, err := io.WriteString(r.w, r.held)
	return err
}
