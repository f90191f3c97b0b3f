package verify

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"council/internal/journal"
	"council/internal/record"
	"council/internal/rig/scripted"
)

func TestMain(m *testing.M) { scripted.Main(m) }

// finished returns a moved copy of a finished run, and its head.
func finished(t *testing.T, flags ...string) (dir, head string) {
	t.Helper()
	from, _ := scripted.Create(t, flags...)
	head, dir = (&scripted.Cast{}).Drive(t, from, nil).Head, filepath.Join(t.TempDir(), "moved")
	scripted.Must(t, os.Rename(from, dir))
	if checks := Run(dir, head); !checks.OK() {
		t.Fatal(checks)
	}
	return dir, head
}

func want(t *testing.T, checks Checks, result, text string) {
	t.Helper()
	if checks.OK() != (result != Failed) || !slices.ContainsFunc(checks, func(c Check) bool { return c.Result == result && strings.Contains(c.Text, text) }) {
		t.Errorf("want %s with %q in %v", result, text, checks)
	}
}

func TestEveryFileDamagedInTurn(t *testing.T) {
	for _, public := range []bool{false, true} {
		dir, _ := finished(t)
		if public {
			scripted.Must(t, os.RemoveAll(filepath.Join(dir, journal.Private)))
			want(t, Run(dir, ""), Passed, "no private/")
		}
		other, files := []byte("another file"), 0
		scripted.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() {
				return err
			}
			path := filepath.Join(dir, name)
			whole, err := os.ReadFile(path)
			flipped := bytes.Clone(whole)
			flipped[len(whole)/2] ^= 1
			for _, damaged := range [][]byte{flipped, whole[:len(whole)-1], append(bytes.Clone(whole), ' '), nil, other} {
				if !bytes.Equal(damaged, whole) {
					err = errors.Join(err, os.WriteFile(path, damaged, 0o600))
					want(t, Run(dir, ""), Failed, name)
				}
			}
			err = errors.Join(err, os.Remove(path))
			want(t, Run(dir, ""), Failed, name)
			other, files = whole, files+1
			return errors.Join(err, os.WriteFile(path, whole, 0o600))
		}))
		if files < 30 {
			t.Errorf("only %d files were damaged", files)
		}
	}
}

func TestEveryJournalLineRemovedInTurn(t *testing.T) {
	dir, _ := finished(t)
	path := filepath.Join(dir, journal.Name)
	whole, err := os.ReadFile(path)
	scripted.Must(t, err)
	lines := slices.Collect(bytes.Lines(whole))
	for i := range lines {
		scripted.Must(t, os.WriteFile(path, bytes.Join(slices.Concat(lines[:i], lines[i+1:]), nil), 0o600))
		want(t, Run(dir, ""), Failed, journal.Name)
	}
}

// forge replaces text in the files whose paths have part, or in events' data, and rebuilds the whole chain.
func forge(t *testing.T, dir, part, old, replacement string) {
	t.Helper()
	events, _, err := journal.Read(dir)
	scripted.Must(t, err)
	var chain []byte
	prev := ""
	for _, e := range events {
		for name := range e.Files {
			if path := filepath.Join(dir, name); strings.Contains(name, part) {
				content, err := os.ReadFile(path)
				content = bytes.ReplaceAll(content, []byte(old), []byte(replacement))
				scripted.Must(t, errors.Join(err, os.WriteFile(path, content, 0o600)))
				e.Files[name] = journal.FileHash(name, content, nil)
			}
		}
		if part == journal.Name {
			e.Data = bytes.ReplaceAll(e.Data, []byte(old), []byte(replacement))
		}
		e.Prev = prev
		line, err := e.Line()
		scripted.Must(t, err)
		chain, prev = append(chain, line...), e.Hash
	}
	scripted.Must(t, os.WriteFile(filepath.Join(dir, journal.Name), chain, 0o600))
}

func TestARebuiltChain(t *testing.T) {
	first, review := []string{"--protocol=1"}, []string{"--pattern=review"}
	for _, c := range []struct {
		flags                        []string
		part, old, replacement, want string
	}{
		{first, "fused.md", "No replication: restart empties cache, load hits Postgres.", "", "\n- No replication: restart empties cache"},
		{first, "debate-1/", "VOTE: APPROVED\n", "VOTE: REJECTED\n", "does not read as it was recorded"},
		{first, "vote/", "ACK FUSION council", "ACK FUSION another", "does not acknowledge fused.md"},
		{first, ".prompt.md", "expiry: 300 s", "expiry: 900 s", "was never sent fused.md"},
		{first, "motions/", "Redis", "Valkey", "not the motion that the ballots before it produce"},
		{first, journal.Name, `"text":"Redis, in front`, `"text":"Valkey, in front`, "the adopted motion is not motions/motion-1.md"},
		{[]string{"--protocol=1", "--agents=0,2"}, journal.Name, `"text":"Redis, in front`, `"text":"Valkey, in front`, "is not in fused.md, which the ballots acknowledge"},
		{[]string{"--pattern=collaborate"}, "tasks/", "Write cache.conf", "Delete cache.conf", "the task list is not drafts/tasks-v1.md"},
		{first, journal.Name, `"vote":"QUESTIONING"`, `"vote":"APPROVED"`, "round 0 does not recount"},
		{nil, "debate-1/", "VOTE: APPROVED\n", "VOTE: APPROVED, if it is free\n", "does not read as it was recorded"},
		{nil, "vote/", "ACK DRAFT council", "ACK DRAFT another", "does not acknowledge drafts/draft-1.md"},
		{nil, "vote/", "ACK FUSION council", "ACK FUSION another", "does not acknowledge fused.md"},
		{nil, journal.Name, `"vote":"QUESTIONING"`, `"vote":"APPROVED"`, "round 0 does not recount"},
		{nil, journal.Name, "Use Redis", "Use Valkey", "the answer is not drafts/draft-2.md"},
		{nil, journal.Name, `"answer":"**Use Redis`, `"answer":"**Use Valkey`, "does not show its own answer"},
		{nil, "revision-1/", "Use Redis", "Use Valkey", "not what its author wrote"},
		{review, journal.Name, `"status":"refuted"`, `"status":"confirmed"`, "does not have the findings and statuses"},
		{review, journal.Name, `],"verdict":"FAIL"`, `],"verdict":"PASS"`, "add up to FAIL, not PASS"},
		{review, "examine/", "REFUTED -", "CONFIRMED -", "does not read as it was recorded"},
		{review, journal.Name, `"anchored":true,"code":"ttl = 0"`, `"anchored":true,"code":"ttl = 9"`, "is not the line that was quoted"},
		{[]string{"--rounds=0"}, journal.Name, `"no_consensus"`, `"consensus"`, "the last ballots do not bear out"},
		{[]string{"--pattern=panel"}, journal.Name, `],"verdict":"APPROVED WITH CONDITIONS"`, `],"verdict":"APPROVED"`, "add up to APPROVED WITH CONDITIONS, not"},
	} {
		dir, _ := finished(t, c.flags...)
		forge(t, dir, c.part, c.old, c.replacement)
		want(t, Run(dir, ""), Failed, c.want)
	}
}

func TestOnlyTheHeadShowsAConsistentForgery(t *testing.T) {
	dir, head := finished(t)
	want(t, Run(dir, head[:12]), Passed, "the head that you gave")
	want(t, Run(dir, head[:4]), Failed, "too short")
	forge(t, dir, record.TaskFile, "cache", "queue")
	want(t, Run(dir, ""), Noted, "--head")
	want(t, Run(dir, head), Failed, "no line of it has the hash")
}

func TestAnotherParserIsNoDamage(t *testing.T) {
	dir, _ := finished(t)
	forge(t, dir, "debate-1/", "VOTE: APPROVED\n", "VOTE: fine by me\n")
	forge(t, dir, journal.Name, fmt.Sprint(`"parser":`, record.Parser), `"parser":0`)
	want(t, Run(dir, ""), Noted, "the run used parser 0")
}
