package launch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"council/internal/change"
	"council/internal/config"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/lazy"
	"council/internal/record"
)

// changeRequest reads --diff, --staged, --pr and --path. Paths alone mean their uncommitted
// changes; to a review, which always has a change, they narrow what differs from the default branch.
func (p *Plan) changeRequest(o *config.Options) (r change.Request, asked bool) {
	revisions, paths, _ := strings.Cut(" "+o.Diff+" ", " -- ")
	r = change.Request{Dir: o.Dir, Range: strings.TrimSpace(revisions), Staged: o.Staged, PR: o.PR, Branch: o.Branch}
	r.Forked, r.Parted = p.Pattern.Reviews, p.Pattern.Reviews
	r.Paths = append(pathWords(paths), o.Paths...)
	if r.Range == "" && !r.Staged && r.PR == "" && !p.Pattern.Reviews {
		r.Range = "HEAD"
	}
	return r, p.Pattern.Reviews || hasChange(o)
}

var pathWord = lazy.Regexp(`"([^"]*)"|'([^']*)'|(\S+)`)

// pathWords cuts text at spaces, except inside quotes.
func pathWords(text string) (words []string) {
	for _, m := range pathWord().FindAllStringSubmatch(text, -1) {
		words = append(words, m[1]+m[2]+m[3])
	}
	return words
}

// readChange reads a change, records what it is of, and tells the user what seats will and will not get.
func (p *Plan) readChange(r change.Request) (*change.Change, error) {
	c, err := change.Read(r)
	if errors.Is(err, change.ErrEmpty) && p.Pattern.Reviews {
		err = fmt.Errorf("%w: %w", ErrNothingToReview, err)
	}
	if err != nil {
		return nil, err
	}
	worthReview := func(f record.ChangedFile) bool { return f.Reason == record.LeftLock || f.Reason == record.LeftDeleted }
	if p.Pattern.Reviews && len(c.Files) == 0 && !slices.ContainsFunc(c.LeftOut, worthReview) {
		cause := ErrNothingToReview
		if slices.ContainsFunc(c.LeftOut, record.ChangedFile.Unseen) {
			cause = errors.New("there is nothing to review that can be shown")
		}
		return nil, hint.With(fmt.Errorf("%w: %s has only files that are not shown, such as %s", cause, r,
			c.LeftOut[0].Path), "to review a text file all the same, name it after --")
	}
	p.Launch.Change, p.named = r, c.Named
	p.Start.Change, p.Launch.Tree = &c.Change, c.Tree()
	for i, part := range c.Split {
		name := fmt.Sprintf("parts/%d.diff", i+1)
		p.files[name], c.Parts = part.Patch, append(c.Parts, name)
	}
	if c.Stale != "" {
		p.warn(c.Stale, "")
	}
	if p.Pattern.Reviews && p.files[record.TaskFile] == record.ReviewTask {
		p.Start.Title = inert.Clip("Review of "+strings.TrimSuffix(c.Project+", "+c.Branch, ", ")+": "+c.Subject, 100)
	}
	var left []string
	for _, f := range c.LeftOut {
		left = append(left, f.Path+" ("+f.Reason+")")
	}
	before := p.Start.Notices
	p.noteFiles("Changed, but only listed in the diff", left, " To show a text file, name it with --path.")
	if p.Pattern.Reviews { // its report names them beside the verdict
		p.Start.Notices = before
	}
	p.noteMasked(c.Masked)
	return c, nil
}
