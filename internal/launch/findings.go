package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"council/internal/change"
	"council/internal/config"
	"council/internal/dismissal"
	"council/internal/git"
	"council/internal/hint"
	"council/internal/protocol/findings"
	"council/internal/record"
	"council/internal/runs"
)

const refutedFile = "earlier/refuted.md"

// followReview passes on the findings that were not refuted, to be checked against the change as it is now.
// The refutations and the user's words of every round so far go along.
func (p *Plan) followReview(earlier *runs.Run, brief, words string) error {
	var open, refuted []record.Finding
	for _, f := range earlier.Outcome.Review.Findings {
		if f.Status == record.Refuted {
			refuted = append(refuted, f)
		} else {
			open = append(open, f)
		}
	}
	if text := earlier.Load(refutedFile) + findings.Listed(refuted); text != "" {
		p.attach("findings that earlier reviews refuted; report one again only if the refutation no longer holds", refutedFile, text)
	}
	if brief != record.ReviewTask && words != record.ReviewTask {
		p.files[record.TaskFile] = strings.TrimRight(brief, "\r\n") + "\n\nAfter an earlier review, the user added:\n" + words
	} else if brief != record.ReviewTask {
		p.files[record.TaskFile] = brief
	}
	if _, err := Text([]byte(p.files[record.TaskFile])); err != nil {
		return err
	}
	was := earlier.Outcome.Review
	return p.store(record.EarlierFindingsFile, record.Review{Verdict: was.Verdict, Findings: open, Numbered: was.Numbered})
}

func (p *Plan) store(file string, r record.Review) error {
	text, err := json.Marshal(r)
	p.files[file] = string(text)
	return err
}

// followFindings gives a run of another pattern a review's findings, whole, and the brief and rules that it had.
func (p *Plan) followFindings(r Request, brief string) error {
	earlier := r.Follows
	for _, a := range earlier.Attachments {
		if path.Dir(a.Path) == record.RulesFolder {
			p.attach(a.Name, a.Path, earlier.Load(a.Path))
		}
	}
	if p.Pattern.Linked && earlier.Change.Of == record.OfCommit && change.HasCommit(p.Launch.Cwd, earlier.Change.Head) {
		p.Launch.Tree, p.Launch.Earlier.Commit = git.Tree{Commit: earlier.Change.Head}, earlier.Change.Head
	}
	if brief != record.ReviewTask {
		p.attach("the brief of the earlier review", "earlier/brief.md", brief)
	}
	if p.Pattern.Name == "fix" {
		named := record.Review{Findings: r.Findings, Numbered: earlier.Outcome.Review.Numbered}
		return cmp.Or(p.checkFixable(r), p.store(record.EarlierFindingsFile, named))
	}
	about := r.Findings
	if about == nil {
		about = earlier.Outcome.Review.Findings
	}
	p.attach("what an earlier review of that change found", "earlier/answer.md", earlier.Outcome.Summary+"\n\n"+findings.Listed(about))
	return nil
}

// checkFixable refuses a fix that could not start from what was reviewed.
func (p *Plan) checkFixable(r Request) error {
	was, dir := r.Follows.Change, p.Launch.Cwd
	now, _ := git.At(dir).Text("branch", "--show-current") // it is empty when detached
	switch head, _ := git.At(dir).Text("rev-parse", "HEAD"); {
	case p.Launch.Earlier.Commit == "" && r.Follows.Project != p.Start.Project:
		return hint.With(errors.New("that review was of another repository"), "run this there")
	case was.Of == record.OfCommit && p.Launch.Earlier.Commit == "":
		return hint.With(fmt.Errorf("that review was of the commit %.12s, which this repository does not have", was.Head), "fetch it first")
	case was.Of == record.OfCommit && r.Options.InPlace && head != was.Head:
		return hint.With(fmt.Errorf("that review was of the commit %.12s, which is not checked out", was.Head), "leave out --in-place")
	case was.Of != record.OfCommit && was.Branch != now && was.Head != head && was.Branch != "":
		return hint.With(fmt.Errorf("that review was of the branch %s, and this is %s", was.Branch, cmp.Or(now, "no branch")), "switch back first")
	case was.Of == record.OfCommit:
		return checkTrusted(r, dir)
	}
	return nil
}

// checkTrusted refuses to start builders in what may be a stranger's commit, since their CLIs run the hooks that they find there.
// A commit in the history of what the user has checked out is the user's own.
func checkTrusted(r Request, dir string) error {
	const way = "if you trust it, check it out and run this again"
	g, commit := git.At(dir), r.Follows.Change.Head
	if g.Run("merge-base", "--is-ancestor", commit, "HEAD") == nil {
		return nil
	}
	if ofPullRequest(r.Follows) {
		return hint.With(fmt.Errorf("the pull request's commit %.12s is not checked out, and the agents would run any hooks in it", commit), way)
	}
	emptyTree, err := g.Text("hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return err
	}
	// Settings that are the same as the user's count too: the commit may have changed a script that they run.
	args := []string{"diff-tree", "-r", "-z", "--name-only", emptyTree, commit, "--"}
	for _, name := range append(projectSettings(r.Options.Kinds), ".github/hooks") {
		args = append(args, ":(top,icase,glob)**/"+name, ":(top,icase,glob)**/"+name+"/**")
	}
	settings, err := g.List(args...)
	if err != nil || len(settings) == 0 {
		return err
	}
	return hint.With(fmt.Errorf("the commit %.12s is not checked out, and has agent settings such as %q, which may run its code",
		commit, settings[0]), way)
}

// AttachDismissals gives a review what the user has dismissed in the project, in place of what an earlier call gave it.
func (p *Plan) AttachDismissals() error {
	delete(p.files, record.DismissedFile)
	all, err := dismissal.Of(p.Launch.Cwd).List()
	var dismissed []record.Finding
	for _, d := range all {
		dismissed = append(dismissed, d.Finding)
	}
	if err != nil || dismissed == nil {
		return err
	}
	return p.store(record.DismissedFile, record.Review{Findings: dismissed})
}

// checkSameChange refuses to follow up or carry a review with another branch's or repository's change, unless the user names it.
// The earlier findings would not be there, and would all count as fixed.
func (p *Plan) checkSameChange(o *config.Options, earlier *runs.Run) error {
	same := earlier != nil && earlier.Change != nil && earlier.Settings.Pattern == o.Pattern
	if !same || !p.Pattern.Reviews || o.Given("diff") || o.Given("pr") {
		return nil
	}
	was, now := earlier.Change, p.Start.Change
	branch := was.Branch
	if branch == "" && o.PR == "" && was.Head != now.Head {
		branch = change.OtherBranch(o.Dir, was.Head)
	}
	switch {
	case earlier.Project != p.Start.Project && !change.HasCommit(o.Dir, was.Base):
		return hint.With(errors.New("that review was of another repository"), "follow it up from there, or start anew with: council review")
	case branch != "" && branch != now.Branch && !change.Continues(o.Dir, was, now):
		ways := "switch back, name the change with --diff"
		if p.Start.Continues != "" { // resume has no --diff
			ways = "switch back"
		}
		return hint.With(fmt.Errorf("that review was of the branch %s, and this is %s", branch, cmp.Or(now.Branch, "no branch")),
			ways+", or start anew with: council review")
	}
	return nil
}
