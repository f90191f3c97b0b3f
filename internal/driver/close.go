package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"council/herdr"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/journal"
	"council/internal/runs"
)

// Close closes a run's workspace and removes its leftovers. With force, it first interrupts the process that drives the run,
// and removes an applied build's worktree even if it was worked on. It says what became of the workspace, even if the rest then fails.
func (d Driver) Close(ctx context.Context, run string, force bool) (said string, err error) {
	dir, err := runs.Find(d.Dir, run)
	if err != nil {
		return "", err
	}
	if journal.Driven(dir) && !force {
		return "", hint.With(errors.New("the run is still under way"), "council wait follows it, and council close --force interrupts it")
	}
	r, err := interrupt(ctx, dir)
	if err != nil {
		return "", err
	}
	return closeRun(ctx, r, force)
}

// interrupt stops the run in dir if it is under way, and reads it.
func interrupt(ctx context.Context, dir string) (*runs.Run, error) {
	if err := journal.Interrupt(dir); err != nil {
		return nil, Failed(err)
	}
	if err := awaitDriver(ctx, dir); err != nil {
		return nil, err
	}
	r, err := runs.Read(dir)
	return r, Failed(err)
}

// CloseAll closes every run that has left anything, and says what became of each.
// force interrupts those under way, and discards nobody's work.
func (d Driver) CloseAll(ctx context.Context, force bool, say func(string)) error {
	all := runs.List()
	addWorkspaces(ctx, all)
	orphans := removeOrphans(false, say)
	failures := forEach(ctx, all, func(s runs.Summary) error {
		r, err := runs.Read(s.Dir)
		if err != nil || s.Workspace != runs.Open && !r.HasLeftovers() && !r.SpentWorktree() {
			return nil //nolint:nilerr // a damaged run cannot say what it has left
		}
		driven := journal.Driven(s.Dir)
		if driven && !force {
			say(s.Run + ": still under way, so it stays open.")
			return nil
		}
		if driven {
			if r, err = interrupt(ctx, s.Dir); err != nil {
				return err
			}
			say(s.Run + ": interrupted; council resume goes on with it.")
		}
		tidied := r.HasLeftovers()
		said, err := closeRun(ctx, r, false)
		if said = strings.TrimSpace(strings.TrimPrefix(said, noWorkspace)); said == "" && tidied && err == nil {
			said = "Removed its temporary files."
		}
		if said != "" {
			say(s.Run + ": " + said)
		}
		return err
	})
	return cmp.Or(failures, orphans)
}

// closeIdle closes the panes of a finished run that a new one goes on from. They all stay if one is in use.
// The run's files stay in any case.
func (d Driver) closeIdle(ctx context.Context, earlier *runs.Run) {
	client, outside := herdr.FromEnv()
	if outside != nil || earlier.Outcome == nil || journal.Driven(earlier.Dir) {
		return
	}
	closed, err := closeUnused(ctx, client, earlier)
	if err != nil {
		d.terminal().Warn(fmt.Sprintf("The earlier workspace stays open (%v); try: council close %s", err, earlier.Run.Run))
	} else if closed {
		d.terminal().Say("Closed the idle panes of " + earlier.Run.Run + ".")
	}
}

func closeUnused(ctx context.Context, client *herdr.Client, r *runs.Run) (closed bool, err error) {
	workspace, _, err := r.Workspace(client)
	if err != nil {
		return false, err
	}
	panes, err := workspace.Remaining(ctx)
	if err != nil || slices.ContainsFunc(panes, inUse) {
		return false, err
	}
	return workspace.Close(ctx)
}

// inUse reports whether this command was typed in the pane, or its agent is in the middle of a task.
// The status unknown is no sign of that: Herdr 0.9 gives it to an idle Codex.
func inUse(p herdr.Pane) bool {
	return p.Status == "working" || p.Status == "blocked" || p.ID == os.Getenv("HERDR_PANE_ID")
}

// forEach goes on after a run that fails, and names each in its error.
func forEach(ctx context.Context, all []runs.Summary, act func(runs.Summary) error) (failures error) {
	for _, s := range all {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := act(s); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", s.Run, err))
		}
	}
	return Failed(failures)
}

const noWorkspace = "This run has no open workspace."

// closeRun is closeWorkspace, and then removes a worktree that is no longer needed. If it has extra work, only force does.
func closeRun(ctx context.Context, r *runs.Run, force bool) (said string, err error) {
	if said, err = closeWorkspace(ctx, r); err != nil || !r.SpentWorktree() {
		return said, err
	}
	more, caches := extraWork(r)
	if !force && more != "" {
		return fmt.Sprintf("%s Its worktree stays, since %s; council close --force %s discards it.", said, more, r.Run.Run), nil
	}
	if err := r.RemoveBuild(); err != nil {
		return said, Failed(err)
	}
	return said + " Removed its worktree and branch" + caches + ".", nil
}

// extraWork says what the run's worktree and branch hold besides the recorded build. more is work that only
// force may remove, if there is any. caches is a clause that names the build caches, which go with the worktree.
func extraWork(r *runs.Run) (more, caches string) {
	t, _ := r.Target()
	work, cached := r.Unrecorded()
	var held []string
	if r.WorkedOn() {
		held = append(held, "edits or commits that are no part of the recorded build")
	}
	if len(work) > 0 {
		held = append(held, "files that git ignores or the build did not record: "+someOf(work))
	}
	if len(held) > 0 {
		more = fmt.Sprintf("%s, on the branch %s, has %s", t.Root, t.Branch, strings.Join(held, ", and "))
	}
	if len(cached) > 0 {
		caches = ", with the build caches " + someOf(cached)
	}
	return more, caches
}

// someOf names the first of paths, and counts the rest.
func someOf(paths []string) string {
	const most = 20
	names := inert.Line(strings.Join(paths[:min(len(paths), most)], ", "))
	if len(paths) > most {
		names += fmt.Sprintf(" and %d more", len(paths)-most)
	}
	return names
}

// closeWorkspace closes the run's workspace and removes its leftovers.
func closeWorkspace(ctx context.Context, r *runs.Run) (said string, err error) {
	client, outside := herdr.FromEnv()
	workspace, _, err := r.Workspace(client)
	if err != nil {
		return "", Failed(err)
	}
	said = noWorkspace
	if workspace.State.ID != "" && (outside == nil || r.HasScratch()) { // without its scratch, it has been closed before
		if outside != nil {
			return "", hint.With(outside, "close the run from a pane of the Herdr that it ran in")
		}
		if closed, err := workspace.Close(ctx); err != nil {
			return "", Failed(err)
		} else if closed {
			said = "Closed the workspace " + workspace.Label() + "."
		}
	}
	return said, Failed(r.RemoveLeftovers())
}
