package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"council/internal/chamber"
	"council/internal/config"
	"council/internal/hint"
	"council/internal/launch"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/runs"
)

// carry resumes a run whose protocol this council no longer has, as a new run that is given its replies.
// The old directory is only read.
func (d Driver) carry(ctx context.Context, old *runs.Run, how Resumption) (State, error) {
	id := old.Run.Run
	q, a, err := how.answer(old)
	switch {
	case err != nil:
		return State{}, err
	case a.Choice == "" && old.Outcome != nil, chamber.Pauses(q, a), old.Result().Status == record.Running:
		return State{Run: old, Result: old.Result()}, nil
	case pattern.IsNewer(old.Start):
		return State{}, Failed(hint.With(fmt.Errorf("the run follows the protocol %q, which this council does not have", old.Protocol),
			"update council"))
	case a.Choice == "stop":
		return State{}, hint.With(fmt.Errorf("a run of the earlier protocol %s cannot be finished as it stands", old.Protocol),
			"council show "+id+" has what there is, and council resume "+id+" goes on in a new run")
	}
	for _, s := range runs.List() {
		if s.Continues == id {
			d.terminal().Warn(id + " goes on as " + s.Run + ".")
			return d.Resume(ctx, s.Dir, Resumption{Timeout: how.Timeout, Headless: how.Headless})
		}
	}
	r, err := how.request(old, a)
	if err != nil {
		return State{}, Failed(err)
	}
	if l, _ := old.Launch(); isDir(l.Cwd) { // startFrom reports a launch that cannot be read
		d.Dir = l.Cwd
	}
	return d.startFrom(ctx, old, r, launch.Request{Continues: old})
}

// request asks for the old run again. The words of an answer become criteria; its choice was about a step that the new run may not have.
func (how Resumption) request(old *runs.Run, a record.Answer) (Request, error) {
	task, err := old.Text(record.TaskFile)
	r := Request{Options: config.Defaults(), Task: []byte(task)}
	given := map[string]string{"criteria": chamber.StoredCriteria(old.Run, old.Dir), "tracks": strings.Join(old.Settings.Tracks, ";")}
	if a.Choice == chamber.More.Name {
		given["rounds"] = strconv.Itoa(max(chamber.Rounds(a), old.Settings.Rounds))
	} else if a.Text != "" && a.Choice != chamber.Replace.Name {
		given["criteria"] = strings.TrimSpace(given["criteria"] + "\n\n" + a.Text)
	}
	if old.Files[record.PlanFile] != "" {
		given["plan"] = filepath.Join(old.Dir, record.PlanFile)
	}
	if how.Headless {
		given["headless"] = "true"
	}
	if how.Timeout > 0 {
		given["timeout"] = how.Timeout.String()
	}
	for name, value := range given {
		if value != "" {
			err = errors.Join(err, r.Options.Set(name, value))
		}
	}
	return r, err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
