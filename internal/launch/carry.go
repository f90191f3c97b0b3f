package launch

import (
	"fmt"
	"path"
	"slices"

	"council/ballot"
	"council/internal/prose"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/secret"
)

// carry gives a new run what an unfinished one had: its attachments, the builds that it continued, and every reply that it got.
// A review reads its change and the project's rules again.
func (p *Plan) carry(old *runs.Run) error {
	l, err := old.Launch()
	if err != nil {
		return err
	}
	p.Start.Continues, p.Start.Follows, p.Launch.Earlier, p.earlierEdits = old.Run.Run, old.Follows, l.Earlier, l.Earlier.Changes
	if !p.Pattern.Reviews {
		p.Start.Change, p.Launch.Tree = old.Change, l.Tree
	}
	for _, a := range old.Attachments {
		text, err := old.Text(a.Path)
		switch isDiff := old.Change != nil && old.Change.IsDiff(text); {
		case err != nil:
			return err
		case isDiff && !p.Pattern.Reviews:
			p.attachArtifact(a.Name, secret.MaskedPatch(text))
		case !isDiff && a.Path != memoryFile && path.Dir(a.Path) != record.RulesFolder:
			p.attachArtifact(a.Name, text)
		}
	}
	if old.Files[record.EarlierFindingsFile] != "" {
		if p.files[record.EarlierFindingsFile], err = old.Text(record.EarlierFindingsFile); err != nil {
			return err
		}
	}
	replies := slices.DeleteFunc(old.Ordered(), func(t *record.Turn) bool { return !t.Usable() })
	for i, t := range replies {
		text, err := old.Text(t.Reply)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("reply %d of an unfinished earlier attempt, in its step %s", i+1, t.Phase)
		p.attach(name, fmt.Sprintf("earlier/reply-%02d.md", i+1), secret.Masked(ballot.Circulate(text, t.Seat)))
	}
	notice := fmt.Sprintf("This run goes on with %s, whose protocol %s has been replaced. The researchers start from its %s.",
		old.Run.Run, old.Protocol, prose.Plural(len(replies), "finished turn"))
	p.warn(notice, notice)
	if target, built := old.Target(); built && target.Branch != "" && old.Steps["worktree"] != nil {
		p.warn("What its builders wrote so far stays in "+target.Root+".", "")
	}
	return nil
}
