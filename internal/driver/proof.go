package driver

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"council/internal/dismissal"
	"council/internal/git"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/sandbox"
	"council/internal/secret"
	"council/internal/snapshot"
)

// Prove runs the proofs of a review's findings on the caller's files, in the sandbox, and shows each result.
// With no ids, it runs all that showed a defect which the user has not dismissed.
func (d Driver) Prove(ctx context.Context, run string, ids []string, show func(record.Finding, record.ScriptRun)) error {
	r, err := d.origin(run)
	if err != nil {
		return err
	}
	dismissed, err := dismissal.Of(d.Dir).List()
	if err != nil {
		return Failed(err)
	}
	findings, err := withProofs(r, ids, dismissed)
	if err != nil {
		return err
	}
	project, _ := git.Top(d.Dir)
	if err := d.checkProject(r); err != nil {
		return err
	}
	if err := sandbox.SelfTest(ctx); err != nil {
		return Failed(err)
	}
	exit := 0
	err = snapshot.Spec{Project: project}.Use(func(tree string) error {
		box := sandbox.New(ctx, sandbox.Project{Top: project}, tree)
		for _, f := range findings {
			result, err := box.Run(ctx, sandbox.Job{Tree: tree, Script: f.BestProof().Script})
			if err != nil {
				return err
			}
			result.Output = secret.Masked(result.Output)
			if show(f, result); result.Exit == 1 {
				exit = ExitFindings
			} else if result.Exit != 0 {
				exit = max(exit, ExitShort)
			}
		}
		return nil
	})
	if err != nil || exit == 0 {
		return cmp.Or(ctx.Err(), Failed(err))
	}
	return Exit{Code: exit}
}

func withProofs(r *runs.Run, ids []string, dismissed []dismissal.Dismissal) ([]record.Finding, error) {
	findings, err := findingsOf(r, ids)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(findings, func(f record.Finding) bool { return f.BestProof() == nil }); at >= 0 {
		return nil, fmt.Errorf("%s has no proof", findings[at].ID)
	}
	for _, f := range r.Outcome.Review.Findings {
		counts := f.Stands() && f.Origin != record.Older && !isDismissed(dismissed, f, r.Outcome.Review)
		if p := f.BestProof(); len(ids) == 0 && counts && p != nil && p.After != nil && p.After.Exit == 1 {
			findings = append(findings, f)
		}
	}
	if len(findings) == 0 {
		return nil, fmt.Errorf("no finding of %s has a proof that showed its defect", r.Run.Run)
	}
	return findings, nil
}
