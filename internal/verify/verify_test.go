package verify

import (
	"bytes"
	"errors"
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

func TestARebuiltChain(t *testing.T) {
	review := []string{"--pattern=review"}
	for _, c := range []struct {
		flags                        []string
		part, old, replacement, want string
	}{
		{nil, "fused.md", "No replication: restart empties cache, load hits Postgres.", "", " No replication: restart empties cache"},
		{nil, ".prompt.md", "expiry: 300 s", "expiry: 900 s", "was never sent fused.md"},
		{[]string{"--pattern=collaborate"}, "tasks/", "Write cache.conf", "Delete cache.conf", "the task list is not drafts/tasks-v1.md"},
		{nil, "debate-1/", "VOTE: APPROVED\n", "VOTE: APPROVED, if it is free\n", "does not read as it was recorded"},
		{nil, "vote/", "ACK DRAFT council", "ACK DRAFT another", "does not acknowledge drafts/draft-1.md"},
		{nil, "vote/", "ACK FUSION council", "ACK FUSION another", "does not acknowledge fused.md"},
		{nil, journal.Name, `"vote":"QUESTIONING"`, `"vote":"APPROVED"`, "round 0 does not recount"},
		{nil, journal.Name, "Use Redis", "Use Valkey", "the answer is not drafts/draft-2.md"},
		{nil, journal.Name, `"answer":"**Use Redis`, `"answer":"**Use Valkey`, "does not show its own answer"},
		{nil, "revision-1/", "Use Redis", "Use Valkey", "not what its author wrote"},
		{review, journal.Name, `"status":"refuted"`, `"status":"confirmed"`, "does not have the findings and statuses"},
		{review, journal.Name, `],"verdict":"FAIL"`, `],"verdict":"PASS"`, "add up to FAIL, not PASS"},
		{review, "examine/", `"refuted"`, `"confirmed"`, "does not read as it was recorded"},
		{review, journal.Name, `"anchored":true,"code":"ttl = 0"`, `"anchored":true,"code":"ttl = 9"`, "is not the line that was quoted"},
		{[]string{"--rounds=0"}, journal.Name, `"no_consensus"`, `"consensus"`, "the last ballots do not bear out"},
		{[]string{"--pattern=panel"}, journal.Name, `],"verdict":"APPROVED WITH CONDITIONS"`, `],"verdict":"APPROVED"`, "add up to APPROVED WITH CONDITIONS, not"},
	} {
		dir, _ := finished(t, c.flags...)
		scripted.Forge(t, dir, c.part, c.old, c.replacement)
		want(t, Run(dir, ""), Failed, c.want)
	}
}

func TestOnlyTheHeadShowsAConsistentForgery(t *testing.T) {
	dir, head := finished(t)
	want(t, Run(dir, head[:12]), Passed, "the head that you gave")
	want(t, Run(dir, head[:4]), Failed, "too short")
	scripted.Forge(t, dir, record.TaskFile, "cache", "queue")
	want(t, Run(dir, ""), Noted, "--head")
	want(t, Run(dir, head), Failed, "no line of it has the hash")
}
