// Package skill holds /council, the instructions with which an agent CLI holds a
// council for its user, and puts them where each CLI looks.
package skill

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"council/internal/durable"
)

//go:embed skill.md
var body string

const description = "Hold a council: several coding agents research a task, vote and debate. Use only when the user asks for a council."

// A Host is a CLI that can be given the skill.
type Host struct {
	Kind   string
	Invoke string // what the user types
	Path   string

	head, tail string // around the body; a # comment may follow the first line of head
}

// Hosts lists them, with their paths for this user.
func Hosts() []Host {
	dir := func(variable, standard string) string {
		return cmp.Or(os.Getenv(variable), filepath.Join(os.Getenv("HOME"), standard))
	}
	front := fmt.Sprintf("description: %q\n", description)
	return []Host{
		{
			"claude", "/council", filepath.Join(dir("CLAUDE_CONFIG_DIR", ".claude"), "skills/council/SKILL.md"),
			"---\nname: council\n" + front + "argument-hint: \"[name=value ...] task\"\ndisable-model-invocation: true\nallowed-tools: Bash(council wait *)\n---\n",
			"\nThe request:\n\n$ARGUMENTS\n",
		},
		{
			"codex", "$council", filepath.Join(dir("CODEX_HOME", ".codex"), "skills/council/SKILL.md"),
			"---\nname: council\n" + front + "---\n",
			"\nThe request is the user's message, without the name of this skill.\n",
		},
		{
			"gemini", "/council", filepath.Join(dir("GEMINI_CLI_HOME", ""), ".gemini/commands/council.toml"),
			fmt.Sprintf("description = %q\nprompt = '''\n", description),
			"\nThe request:\n\n{{args}}\n'''\n",
		},
		{
			"opencode", "/council", filepath.Join(dir("XDG_CONFIG_HOME", ".config"), "opencode/commands/council.md"),
			"---\n" + front + "---\n",
			"\nThe request:\n", // OpenCode appends it, and would mangle a $& on the way into $ARGUMENTS
		},
	}
}

const stampStart = "# Written by council install. Checksum "

// stamp gives text a second line by which any later version can tell that nobody has edited it.
func stamp(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	return fmt.Sprintf("%s\n%s%.6x\n%s", first, stampStart, sha256.Sum256([]byte(text)), rest)
}

func (h Host) text() string { return stamp(h.head + body + h.tail) }

// A State is what stands at a host's path.
type State string

// The states, in words that follow the file's name.
const (
	Missing State = "is not installed"
	Current State = "is up to date"
	Stale   State = "is from another version of council"
	Edited  State = "has been edited"
	Foreign State = "was not written by council"
)

// State looks at the host's path.
func (h Host) State() (State, error) {
	data, err := os.ReadFile(h.Path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(h.Path); err == nil {
			return Foreign, nil // somebody's link, to a file that is away
		}
		return Missing, nil
	} else if err != nil {
		return "", err
	}
	text := string(data)
	before, after, stamped := strings.Cut(text, stampStart)
	_, after, _ = strings.Cut(after, "\n")
	switch {
	case text == h.text():
		return Current, nil
	case text == stamp(before+after):
		return Stale, nil
	case stamped:
		return Edited, nil
	}
	return Foreign, nil
}

// Write puts the skill at the host's path, in place of whatever is there.
func (h Host) Write() error {
	if err := durable.MkdirAll(filepath.Dir(h.Path), 0o700); err != nil {
		return err
	}
	return durable.WriteFile(h.Path, h.text(), 0o600, filepath.Dir(h.Path))
}

// Remove deletes the file at the host's path.
func (h Host) Remove() error {
	err := os.Remove(h.Path)
	if dir := filepath.Dir(h.Path); filepath.Base(dir) == "council" {
		_ = os.Remove(dir) // it stays if the user keeps something in it
	}
	return err
}
