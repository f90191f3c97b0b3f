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
	"council/internal/inert"
	"council/internal/journal"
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
	case a.Choice == "" && old.Outcome != nil, chamber.Pauses(q, a):
		return State{Run: old, Result: old.Result()}, nil
	case pattern.IsNewer(old.Start):
		return State{}, Failed(hint.With(fmt.Errorf("the run follows the protocol %q, which this council does not have", old.Protocol),
			"update council"))
	case a.Choice == "stop":
		return State{}, hint.With(fmt.Errorf("a run of the earlier protocol %s cannot be finished as it stands", old.Protocol),
			"council show "+id+" has what there is, and council resume "+id+" goes on in a new run")
	}
	lock, err := journal.Lock(old.Dir) // until the new run is stored, so that there is only one
	if err != nil {
		return State{}, hint.With(err, "follow it with: council wait "+id)
	}
	unlock := func() { _ = lock.Close() } // nothing was written through it
	defer unlock()
	for _, s := range runs.List() {
		if s.Continues != id {
			continue
		}
		if unlock(); a.Choice != "" {
			return State{}, hint.With(fmt.Errorf("%s goes on as %s, and takes no more answers", id, s.Run), "give yours to: council resume "+s.Run)
		}
		d.terminal().Warn(id + " goes on as " + s.Run + ".")
		return d.Resume(ctx, s.Dir, Resumption{Timeout: how.Timeout, Headless: how.Headless})
	}
	l, err := old.Launch()
	if err != nil {
		return State{}, err
	}
	anew := "start anew with: council run --task-file " + filepath.Join(old.Dir, record.TaskFile)
	if usesProject := old.Settings.Context != record.Neutral || old.Settings.Mode == record.Edit; isDir(l.Cwd) {
		d.Dir = l.Cwd
	} else if usesProject && runs.Project(d.Dir) != old.Project {
		return State{}, hint.With(fmt.Errorf("the run worked in %s, which is gone", l.Cwd), "put it back, or "+anew)
	}
	switch {
	case a.Choice == "", a.Choice == chamber.More.Name:
	case q.ID == "refinement", decision(q, a) != "":
		old.Answers[q.Step] = a // for request; it is not stored
	case a.Text != "":
		return State{}, hint.With(fmt.Errorf("a run of the earlier protocol %s goes on in a new run, which cannot take the answer %q",
			old.Protocol, a.Choice), "resume it without an answer, or "+anew)
	default:
		d.terminal().Warn(fmt.Sprintf("The answer %q is not carried into the new run, which asks again if it needs to.", a.Choice))
	}
	if l.Output != "" && !isDir(filepath.Dir(l.Output)) {
		d.terminal().Warn("The report will not be copied to " + l.Output + ", since that directory is gone.")
		l.Output = ""
	}
	for _, step := range answeredSteps(old) {
		q, a := old.Questions[step], old.Answers[step]
		if a.Text != "" && decision(q, a) == "" && a.Choice != "revise" && a.Choice != chamber.More.Name {
			d.terminal().Warn(fmt.Sprintf("Your earlier answer %q at the checkpoint %s is not carried into the new run.",
				a.Choice+" "+inert.Clip(a.Text, 100), q.ID))
		}
	}
	r, err := how.request(old, l, a)
	if err != nil {
		return State{}, Failed(err)
	}
	r.stored = unlock
	return d.startFrom(ctx, old, r, launch.Request{Continues: old})
}

// request asks for the old run again. The user's decisions become criteria.
func (how Resumption) request(old *runs.Run, l chamber.Launch, a record.Answer) (Request, error) {
	task, err := old.Text(record.TaskFile)
	criteria, unread := chamber.StoredCriteria(old.Run, old.Dir)
	err = errors.Join(err, unread)
	for _, step := range answeredSteps(old) {
		criteria = strings.TrimSpace(criteria + "\n\n" + decision(old.Questions[step], old.Answers[step]))
	}
	r := Request{Options: config.Defaults(), Task: []byte(task)}
	if _, gone := os.Stat(l.Config); gone == nil { // otherwise the launch lends its kinds
		r.Config = l.Config
	}
	given := map[string]string{"criteria": criteria, "tracks": strings.Join(old.Settings.Tracks, ";"), "output": l.Output}
	if l.Backup != nil {
		given["backup"] = strings.TrimSuffix(l.Backup.Kind.Name+":"+l.Backup.Model, ":")
	}
	if a.Choice == chamber.More.Name {
		given["rounds"] = strconv.Itoa(max(chamber.Rounds(a), old.Settings.Rounds))
	}
	if old.Files[record.PlanFile] != "" {
		given["plan"] = filepath.Join(old.Dir, latestPlan(old))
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
