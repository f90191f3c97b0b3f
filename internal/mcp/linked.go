package mcp

import (
	"context"
	"strings"

	"council/internal/driver"
	"council/internal/journal"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/runs"
)

type followupArgs struct {
	runArgs
	Text string `json:"text,omitempty" jsonschema:"what the user adds or asks next, in their words; a review needs none to look again"`
}

type explainArgs struct {
	runArgs
	Finding string `json:"finding,omitempty" jsonschema:"the id of one of a review's findings, such as F2"`
	Text    string `json:"text,omitempty" jsonschema:"the user's question, in their words; needed unless there is a finding"`
}

func (s Server) followup(ctx context.Context, d driver.Driver, a followupArgs) (driver.State, error) {
	earlier, err := s.find(a.Run)
	if err == nil {
		earlier, err = s.origin(earlier, "followup")
	}
	if err != nil {
		return driver.State{}, err
	}
	l, err := earlier.Launch()
	if err != nil {
		return driver.State{}, err
	}
	options := map[string]string{}
	// The user may have allowed experiments on a pull request, but not on what was pushed to it since.
	if p, _ := pattern.Find(earlier.Settings.Pattern); p.Takes("experiments") && (l.Change.PR != "" || s.isForeign(l.Change.Range)) {
		options["experiments"] = "off"
	}
	r, err := textRequest(a.Text, options)
	if err != nil {
		return driver.State{}, err
	}
	return d.Followup(ctx, earlier.Dir, r)
}

func (s Server) explain(ctx context.Context, d driver.Driver, a explainArgs) (driver.State, error) {
	earlier, err := s.find(a.Run)
	switch {
	case err != nil:
	case earlier.Settings.Pattern == "fix" && a.Finding == "": // the question is about the fix itself, and not its review
		err = leftToUser(whyOnlyTheUsers(earlier), "explain", earlier)
	default:
		earlier, err = s.origin(earlier, "explain")
	}
	if err != nil {
		return driver.State{}, err
	}
	r, err := textRequest(a.Text, map[string]string{})
	if err != nil {
		return driver.State{}, err
	}
	return d.Explain(ctx, earlier.Dir, a.Finding, r)
}

// textRequest asks for a run that takes its seats, and all but these options, from an earlier one.
func textRequest(text string, options map[string]string) (driver.Request, error) {
	r, err := seatArgs{}.request(options)
	if strings.TrimSpace(text) != "" {
		r.Task = []byte(text)
	}
	return r, err
}

// origin returns the run that a command would start from, if a caller may start from it: r, or the one that r fixes or explains.
// Each step is checked before it is trusted, since a run that the caller can edit could name any other as its origin.
func (s Server) origin(r *runs.Run, command string) (*runs.Run, error) {
	p, _ := pattern.Find(r.Settings.Pattern) // an unknown one is refused below
	if why := whyOnlyTheUsers(r); why != "" && (!p.Linked || !within(journal.Runs(), r.Dir)) {
		return nil, leftToUser(why, command, r)
	}
	l, err := r.Launch()
	switch {
	case err != nil:
		return nil, err
	case !p.Linked && (r.Settings.Context != record.Neutral || l.Snapshot != ""): // the new run takes a snapshot too
		return r, s.checkRepository()
	case !p.Linked:
		return r, nil
	}
	earlier, err := r.Origin()
	if err != nil {
		return nil, err
	}
	if err := s.checkOurs(earlier, earlier.Run.Run); err != nil {
		return nil, err
	}
	return s.origin(earlier, command)
}
