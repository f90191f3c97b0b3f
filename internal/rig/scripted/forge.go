package scripted

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"council/internal/journal"
	"council/internal/runs"
)

// Forge replaces text in the files of a run whose paths have part, and rebuilds the whole chain.
// If part is the journal's name, it replaces the text in every event's step and data.
func Forge(tb testing.TB, dir, part, old, replacement string) {
	tb.Helper()
	events, _, err := journal.Read(dir)
	Must(tb, err)
	salt, err := journal.ReadFile(dir, journal.Salt)
	Must(tb, err)
	found := false
	replace := func(text []byte) []byte {
		found = found || bytes.Contains(text, []byte(old))
		return bytes.ReplaceAll(text, []byte(old), []byte(replacement))
	}
	var chain []byte
	prev := ""
	for _, e := range events {
		for name := range e.Files {
			if strings.Contains(name, part) {
				content, err := journal.ReadFile(dir, name)
				content = replace(content)
				Must(tb, errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600)))
				e.Files[name] = journal.FileHash(name, content, salt)
			}
		}
		if part == journal.Name {
			e.Step, e.Data = string(replace([]byte(e.Step))), replace(e.Data)
		}
		e.Prev = prev
		line, err := e.Line()
		Must(tb, err)
		chain, prev = append(chain, line...), e.Hash
	}
	if !found {
		tb.Fatalf("%s has no %q to replace", part, old)
	}
	Must(tb, os.WriteFile(filepath.Join(dir, journal.Name), chain, 0o600))
}

// Outdate makes a run one of a protocol that council no longer has.
func Outdate(tb testing.TB, dir string) {
	tb.Helper()
	r, err := runs.Read(dir)
	Must(tb, err)
	// Format 1 has no such key to replace, and of two keys the later one counts.
	Forge(tb, dir, journal.Name, `"settings":{`, `"protocol":"`+r.Settings.Pattern+`/0","settings":{`)
}

// CutAfter leaves the journal in dir with its lines up to the first that has text.
func CutAfter(tb testing.TB, dir, text string) {
	tb.Helper()
	whole, err := journal.ReadFile(dir, journal.Name)
	before, after, found := strings.Cut(string(whole), text)
	if !found {
		tb.Fatalf("the journal has no %s: %v", text, err)
	}
	rest, _, _ := strings.Cut(after, "\n")
	Must(tb, os.WriteFile(filepath.Join(dir, journal.Name), []byte(before+text+rest+"\n"), 0o600))
}
