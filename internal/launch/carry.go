package launch

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"council/ballot"
	"council/internal/prose"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/secret"
)

const carriedReply = "earlier/reply-"

// carry gives a new run what an unfinished one had: its attachments, the builds that it continued, and its replies.
// A review reads its change and the project's rules again.
func (p *Plan) carry(old *runs.Run) error {
	l, err := old.Launch()
	if err != nil {
		return err
	}
	p.Start.Continues, p.Start.Follows, p.Launch.Earlier = old.Run.Run, old.Follows, l.Earlier
	p.earlierEdits = editsOf(old.Start, l)
	if !p.Pattern.Reviews {
		p.Start.Change, p.Launch.Change, p.Launch.Tree = old.Change, l.Change, l.Tree
		if old.Change != nil && old.Settings.Context == record.Repo && l.Tree.Commit == "" {
			const notice = "The diff is the earlier run's, and the project's files are today's, so the two may differ."
			p.warn(notice, notice)
		}
	}
	for _, a := range old.Attachments {
		text, err := old.Text(a.Path)
		switch isDiff := old.Change != nil && old.Change.IsDiff(text); {
		case err != nil:
			return err
		case isDiff && !p.Pattern.Reviews:
			p.attachArtifact(a.Name, secret.MaskedPatch(text))
		case isDiff, a.Path == memoryFile, path.Dir(a.Path) == record.RulesFolder:
		case strings.HasPrefix(a.Path, "earlier/") && !strings.HasPrefix(a.Path, carriedReply): // a follow-up passes on only artifacts
			p.attach(a.Name, a.Path, text)
		default:
			p.attachArtifact(a.Name, text)
		}
	}
	if old.Files[record.EarlierFindingsFile] != "" {
		if p.files[record.EarlierFindingsFile], err = old.Text(record.EarlierFindingsFile); err != nil {
			return err
		}
	}
	if target, built := old.Target(); built && old.Steps["worktree"] != nil && target.Branch != "" {
		p.warn("What its builders wrote so far stays in "+target.Root+".", "")
	} else if built && target.Branch == "" {
		const notice = "Whatever the earlier run's builders wrote in place is still in the project, and will not count as this run's change."
		p.warn(notice, notice)
	}
	return p.carryReplies(old)
}

// carryReplies attaches the latest replies that fit beside the old run's attachments.
func (p *Plan) carryReplies(old *runs.Run) error {
	turns, room := slices.DeleteFunc(old.Ordered(), func(t *record.Turn) bool { return !t.Usable() }), maxAttached
	for _, a := range old.Attachments {
		room -= len(old.Load(a.Path))
	}
	texts, kept := make([]string, len(turns)), 0
	for i, t := range slices.Backward(turns) {
		text, err := old.Text(t.Reply)
		if err != nil {
			return err
		}
		if text = secret.Masked(ballot.Circulate(text, t.Seat)); len(text) <= room {
			texts[i], room, kept = text, room-len(text), kept+1
		}
	}
	for i, text := range texts {
		if text != "" {
			name := fmt.Sprintf("reply %d of an unfinished earlier attempt, in its step %s", i+1, turns[i].Phase)
			p.attach(name, fmt.Sprintf("%s%02d.md", carriedReply, i+1), text)
		}
	}
	notice := fmt.Sprintf("This run goes on with %s, whose protocol %s has been replaced. The researchers start from its %s.",
		old.Run.Run, old.Protocol, prose.Plural(len(turns), "finished turn"))
	if kept < len(turns) {
		notice += fmt.Sprintf(" They get only %d of them, since attachments are limited to %d KiB.", kept, maxAttached>>10)
	}
	p.warn(notice, notice)
	return nil
}
