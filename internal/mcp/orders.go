package mcp

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"council/herdr"
	"council/internal/config"
	"council/internal/driver"
	"council/internal/pattern"
	"council/internal/record"
)

// seatArgs are what start and review share.
type seatArgs struct {
	Agents   []string `json:"agents,omitempty" jsonschema:"who sits, each as kind or kind:model, such as claude:opus or codex; by default the user's own choice"`
	Criteria string   `json:"criteria,omitempty" jsonschema:"what to judge against or look for"`
	NoWeb    bool     `json:"no_web,omitempty" jsonschema:"take away the researchers' search and fetch tools"`
}

type startArgs struct {
	Task      string   `json:"task" jsonschema:"the whole question, in the user's words; researchers see nothing of your conversation"`
	Pattern   string   `json:"pattern,omitempty" jsonschema:"council (the default: one agreed answer), opinion (answers side by side), debate (for and against), panel (adversarial review), lead (one plan, critiqued) or tracks (a broad topic in parts)"`
	Context   string   `json:"context,omitempty" jsonschema:"neutral for an empty directory, or repo to let researchers read a snapshot of the project"`
	Artifacts []string `json:"artifacts,omitempty" jsonschema:"files or directories inside the project that every researcher is given"`
	Rounds    *int     `json:"rounds,omitempty" jsonschema:"the most debate rounds"`
	seatArgs
}

type reviewArgs struct {
	Range  string   `json:"range,omitempty" jsonschema:"a git range such as main...HEAD, or HEAD for uncommitted work"`
	Staged bool     `json:"staged,omitempty" jsonschema:"review what is staged"`
	PR     uint     `json:"pr,omitempty" jsonschema:"the number of one of this project's pull requests"`
	Paths  []string `json:"paths,omitempty" jsonschema:"keep the change to these paths"`
	FailOn string   `json:"fail_on,omitempty" jsonschema:"the least severity that fails the review: critical, high, medium or low"`
	seatArgs
}

type answerArgs struct {
	runArgs
	Choice string `json:"choice,omitempty" jsonschema:"one of the question's choices; more extends a run that ended without consensus"`
	Text   string `json:"text,omitempty" jsonschema:"the words or the number of rounds, if the choice takes input"`
}

// request sets the options that are not empty, with those of a.
func (a seatArgs) request(options map[string]string) (r driver.Request, err error) {
	options["agents"], options["criteria"] = strings.Join(a.Agents, ";"), a.Criteria
	if a.NoWeb {
		options["web"] = "off"
	}
	if outsideHerdr() {
		options["headless"] = "true"
	}
	r.Options, err = config.Defaults(), checkAgents(a.Agents)
	for name, value := range options {
		if value != "" {
			err = errors.Join(err, r.Options.Set(name, value))
		}
	}
	return r, err
}

func outsideHerdr() bool {
	_, err := herdr.FromEnv()
	return err != nil
}

func (s Server) start(ctx context.Context, d driver.Driver, a startArgs) (driver.State, error) {
	// The pattern and the mode are always given, so that neither the config nor the task's words choose them.
	a.Pattern = cmp.Or(a.Pattern, "council")
	switch refusal := s.checkRepository(); {
	case refusal != nil && a.Context == record.Repo:
		return driver.State{}, refusal
	case refusal != nil:
		a.Context = cmp.Or(a.Context, record.Neutral)
	case a.Context == "" && s.configuredLive():
		a.Context = record.Repo
	}
	options := map[string]string{"pattern": a.Pattern, "context": a.Context}
	if p, err := pattern.Find(a.Pattern); err == nil && p.Takes("mode") {
		options["mode"] = record.ReadOnly
	}
	if a.Rounds != nil {
		options["rounds"] = strconv.Itoa(*a.Rounds)
	}
	r, err := a.request(options)
	for _, path := range a.Artifacts {
		err = errors.Join(err, s.checkInside(path), r.Options.Set("artifact", path))
	}
	if err := errors.Join(err, checkPattern(a.Pattern), checkContext(a.Context)); err != nil {
		return driver.State{}, err
	}
	r.Task = []byte(a.Task)
	return d.Start(ctx, r)
}

func (s Server) review(ctx context.Context, d driver.Driver, a reviewArgs) (driver.State, error) {
	if err := s.checkRepository(); err != nil {
		return driver.State{}, err
	}
	options := map[string]string{"diff": a.Range, "fail-on": a.FailOn}
	if s.isForeign(a.Range) {
		options["experiments"] = "off"
	}
	if a.Staged {
		options["staged"] = "true"
	}
	if a.PR != 0 {
		options["pr"] = strconv.FormatUint(uint64(a.PR), 10)
	}
	r, err := a.request(options)
	if err := errors.Join(err, checkRange(a.Range), checkNoFlags(a.Paths...)); err != nil {
		return driver.State{}, err
	}
	return d.Review(ctx, r, nil, a.Paths)
}

func (s Server) answer(ctx context.Context, d driver.Driver, a answerArgs) (driver.State, error) {
	r, err := s.find(a.Run)
	if err == nil {
		err = checkAnswer(r, a)
	}
	if err != nil {
		return driver.State{}, err
	}
	return d.Resume(ctx, r.Dir, driver.Resumption{Answer: a.Choice, Text: a.Text, Headless: outsideHerdr()})
}
