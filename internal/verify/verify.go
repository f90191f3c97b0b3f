// Package verify checks a run from its files alone, with or without private/.
// It trusts nothing that the journal says about a reply, and reads each one again.
package verify

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/journal"
	"council/internal/protocol"
	"council/internal/record"
)

// Results of a check. A note is no damage.
const (
	Passed = "ok"
	Noted  = "note"
	Failed = "FAIL"
)

// A Check is one line of the result.
type Check struct {
	Name   string `json:"name"`
	Result string `json:"result"`
	Text   string `json:"text"`
}

// Checks are all the lines.
type Checks []Check

// OK reports whether no check failed.
func (cs Checks) OK() bool {
	return !slices.ContainsFunc(cs, func(c Check) bool { return c.Result == Failed })
}

type verifier struct {
	*protocol.Audit
	dir    string
	checks Checks
	name   string // of the check under way
	failed bool   // it has failed
}

func (v *verifier) add(result, format string, args ...any) {
	v.checks, v.failed = append(v.checks, Check{v.name, result, strings.TrimSpace(fmt.Sprintf(format, args...))}), v.failed || result == Failed
}

// check runs one check. Unless that fails or has nothing to look at, what it returns is its line.
func (v *verifier) check(name string, run func() string) {
	v.name, v.failed = name, false
	if passed := run(); passed != "" && !v.failed {
		v.add(Passed, "%s", passed)
	}
}

// Run checks the run in dir. head, if given, is the start of the hash that its journal must end with.
func Run(dir, head string) Checks {
	v := &verifier{dir: dir, Audit: &protocol.Audit{Content: map[string]string{}}}
	v.Fail = func(format string, args ...any) { v.add(Failed, format, args...) }
	v.Note = func(format string, args ...any) { v.add(Noted, format, args...) }
	events, torn, err := journal.Read(dir)
	if err == nil {
		v.Run, err = record.Fold(events)
	}
	if err != nil {
		return Checks{{"chain", Failed, strings.ReplaceAll(err.Error(), dir+"/", "")}}
	}
	v.check("chain", func() string { return v.chain(len(events), torn) })
	v.check("head", func() string { return v.head(events, head) })
	v.check("files", v.files)
	v.check("report", v.report)
	v.check("plans", v.plans)
	v.check("acks", v.acks)
	v.check("scripts", v.scripts)
	v.recount()
	return v.checks
}

func (v *verifier) chain(events, torn int) string {
	switch {
	case torn > 0 && (v.Outcome != nil || v.Stop != nil):
		v.Fail("%s has %d bytes after its last event", journal.Name, torn)
	case torn > 0:
		v.Note("%s ends in the middle of a line, as after a crash; resume drops that line", journal.Name)
	}
	return fmt.Sprintf("%s has %d events, each linked to the one before", journal.Name, events)
}

func (v *verifier) head(events []journal.Event, want string) string {
	at := slices.IndexFunc(events, func(e journal.Event) bool { return strings.HasPrefix(e.Hash, want) })
	switch {
	case want == "":
		v.Note("%s; compare it with the one that the run printed, by --head", v.Head)
		return ""
	case len(want) < 12:
		v.Fail("%q is too short to prove anything: give 12 digits or more", want)
	case at < 0:
		v.Fail("%s ends in %s, and no line of it has the hash %s", journal.Name, v.Head, want)
	case at < len(events)-1:
		v.Fail("%s is line %d of %s, and vouches for none of the %d lines after it", want, at+1, journal.Name, len(events)-1-at)
	}
	return v.Head + " is the head that you gave"
}

func (v *verifier) files() string {
	_, err := os.Lstat(filepath.Join(v.dir, journal.Private))
	public := errors.Is(err, fs.ErrNotExist)
	salt, _ := journal.ReadFile(v.dir, journal.Salt) // reported below, like any file
	salted := journal.FileHash(journal.Salt, salt, nil) == v.Files[journal.Salt]
	checked := 0
	for _, path := range slices.Sorted(maps.Keys(v.Files)) {
		if strings.HasPrefix(path, journal.Private) && (public || !salted && path != journal.Salt) {
			continue
		}
		content, err := journal.ReadFile(v.dir, path)
		v.Content[path] = string(content)
		switch checked++; {
		case errors.Is(err, fs.ErrNotExist):
			v.Fail("%s is missing", path)
		case err != nil:
			v.Fail("%s cannot be read: %v", path, errors.Unwrap(err))
		case journal.FileHash(path, content, salt) != v.Files[path]:
			v.Fail("%s has changed", path)
		}
	}
	v.strays()
	if public {
		return fmt.Sprintf("%d files have their recorded hashes; this copy has no private/", checked)
	}
	return fmt.Sprintf("%d files have their recorded hashes", checked)
}

// strays names the public files that the journal does not vouch for.
func (v *verifier) strays() {
	_ = fs.WalkDir(os.DirFS(v.dir), ".", func(path string, d fs.DirEntry, err error) error { // what cannot be listed cannot mislead
		switch {
		case err != nil, path+"/" == journal.Private, path == journal.Inbox:
			return fs.SkipDir
		case !d.IsDir() && v.Files[path] == "" && path != journal.Name && path != record.ReportFile:
			v.Note("%s is no part of the run", path)
		}
		return nil
	})
}

func (v *verifier) report() string {
	content, err := journal.ReadFile(v.dir, record.ReportFile)
	if len(v.Reports) == 0 {
		if err == nil {
			v.Fail("%s is there, but %s stops before the end of the run", record.ReportFile, journal.Name)
		}
		return ""
	}
	latest := v.Reports[len(v.Reports)-1]
	if err != nil {
		v.Fail("%s is missing", record.ReportFile)
	} else if journal.FileHash(latest, content, nil) != v.Files[latest] {
		v.Fail("%s is not the last report that %s records", record.ReportFile, journal.Name)
	}
	return record.ReportFile + " is a copy of " + latest
}
