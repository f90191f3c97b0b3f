package launch

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"council/internal/chamber"
	"council/internal/record"
)

// A Preview is what --dry-run shows. Fields may be added, and never changed.
type Preview struct {
	Pattern     string          `json:"pattern"`
	Summary     string          `json:"summary"`
	Settings    record.Settings `json:"settings"`
	Seats       []PreviewSeat   `json:"seats"`
	Calls       int             `json:"calls"`
	Estimate    Estimate        `json:"estimate"`
	Notices     []string        `json:"notices"`
	FirstPrompt string          `json:"first_prompt"`
}

// A PreviewSeat has no pseudonym: with a seed, it would tell who is who.
type PreviewSeat struct {
	Kind     string            `json:"kind"`
	Model    string            `json:"model,omitempty"`
	ReadOnly string            `json:"read_only"`
	Command  []string          `json:"command"`
	Env      map[string]string `json:"env,omitempty"`
}

// Preview runs the protocol up to its first prompt, in a directory that it then removes.
func (p Plan) Preview(ctx context.Context) (v Preview, err error) {
	s := p.Start.Settings
	v = Preview{Pattern: s.Pattern, Summary: p.Summary(), Settings: s, Calls: p.Calls(), Estimate: p.Estimate()}
	v.Seats, v.Notices = []PreviewSeat{}, append([]string{}, p.Warnings...) // never null in JSON
	dir, err := os.MkdirTemp("", "council-dry-run-")
	if err != nil {
		return v, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	p.Start.Run, p.Launch.Scratch = p.id(), filepath.Join(dir, "scratch")
	if s.Context == record.Repo { // an empty directory stands in, since no seat will look
		p.Launch.Snapshot = dir
		_, p.Launch.Folder = p.project()
	}
	for _, spec := range p.Launch.Seats {
		spec = chamber.Place(spec, s, p.Launch, !s.Headless)
		level, _ := p.enforcement(spec.Kind, s)
		l := spec.Launch("<session>", false, "<policy file>", "<prompt>")
		v.Seats = append(v.Seats, PreviewSeat{spec.Kind.Name, spec.Model, level, l.Argv, l.Env})
	}
	run, err := p.createIn(dir)
	if err != nil {
		return v, err
	}
	setup, err := run.Setup(nil)
	if err == nil {
		v.FirstPrompt, err = chamber.Preview(ctx, setup, p.Protocol.Run)
	}
	return v, errors.Join(err, run.Close())
}
