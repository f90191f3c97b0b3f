package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"council/internal/config"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/memory"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/secret"
	"council/internal/textfile"
	"council/internal/workdir"
	"council/styles"
)

const artifacts = "artifacts/"

func (p *Plan) attach(name, file, content string) {
	p.files[file] = content
	p.Start.Attachments = append(p.Start.Attachments, record.Attachment{Name: name, Path: file})
}

func (p *Plan) attachArtifact(name, content string) {
	p.attach(name, fmt.Sprintf("%s%02d-%s.txt", artifacts, len(p.Start.Attachments)+1, cmp.Or(inert.Slug(path.Base(name)), "file")), content)
}

// gather copies into the run everything that seats are given beside the task.
func (p *Plan) gather(o *config.Options, task string) error {
	project, _ := workdir.Project(p.Launch.Cwd)
	skill, err := textfile.Read(filepath.Join(project, ".agents", "skills", "caveman", "SKILL.md"), nil, 64<<10)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	p.files[record.ContractFile] = styles.Style(o.Style).Contract(skill)

	files, err := p.readAttachments(o)
	if err != nil {
		return err
	}
	for _, f := range files {
		p.attachArtifact(f.Name, string(f.Data))
	}
	if named := workdir.Unattached(o.Files(), task, files); len(named) > 0 && o.Context == record.Neutral {
		notice := "The task names " + inert.Clip(strings.Join(named, ", "), 400) + ", which the researchers cannot see."
		p.warn(notice+" Attach it with --artifact, or use --context repo.", notice)
	}
	if o.Plan != "" && p.Pattern.Takes("plan") {
		if p.files[record.PlanFile], err = o.Files().Text(o.Plan, MaxTask); err != nil {
			return err
		}
		if strings.TrimSpace(p.files[record.PlanFile]) == "" {
			return fmt.Errorf("the plan in %s is empty", o.Plan)
		}
	}
	if o.Memory {
		return p.recall(project, task, o.Budget)
	}
	return nil
}

func (p *Plan) readAttachments(o *config.Options) ([]workdir.File, error) {
	var a workdir.Attachments
	for _, name := range o.Artifacts {
		if err := a.Read(o.Files(), name); err != nil {
			return nil, hint.With(err, "--artifact takes text files or directories")
		}
	}
	p.noteFiles("Not attached, being hidden, a link or not text", a.Skipped, "")
	p.noteFiles("Not attached, being likely to hold a secret", a.Withheld, " To send one, name it with --artifact.")
	p.noteMasked(a.Masked)
	request, asked := p.changeRequest(o)
	if !asked {
		return a.Files, nil
	}
	change, err := p.readChange(request)
	if err != nil {
		return nil, err
	}
	err = a.Add(request.String(), []byte(change.Text()))
	return a.Files, err
}

// noteFiles gives a notice about some files, if there are any. The advice is for the user alone.
func (p *Plan) noteFiles(what string, names []string, advice string) {
	if len(names) > 0 {
		notice := what + ": " + inert.Clip(strings.Join(names, ", "), 400) + "."
		p.warn(notice+advice, notice)
	}
}

func (p *Plan) noteMasked(places []string) {
	p.noteFiles("What looks like a key is masked for the researchers", slices.Compact(places), " If it is real, take it out and replace it.")
}

// changeRequest reads --diff, --staged, --pr and --path. Paths alone mean their uncommitted
// changes; to a review, which always has a change, they narrow what differs from the default branch.
func (p *Plan) changeRequest(o *config.Options) (r workdir.ChangeRequest, asked bool) {
	revisions, paths, _ := strings.Cut(" "+o.Diff+" ", " -- ")
	r = workdir.ChangeRequest{Dir: o.Dir, Range: strings.TrimSpace(revisions), Staged: o.Staged, PR: o.PR, Forked: p.Pattern.Reviews, Paths: append(pathWords(paths), o.Paths...)}
	if r.Range == "" && !r.Staged && r.PR == "" && !p.Pattern.Reviews {
		r.Range = "HEAD"
	}
	return r, p.Pattern.Reviews || o.Diff != "" || o.Staged || o.PR != "" || len(o.Paths) > 0
}

var pathWord = regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`)

// pathWords cuts text at spaces, except inside quotes.
func pathWords(text string) (words []string) {
	for _, m := range pathWord.FindAllStringSubmatch(text, -1) {
		words = append(words, m[1]+m[2]+m[3])
	}
	return words
}

// readChange reads a change, records what it is of, and tells the user what seats will and will not get.
func (p *Plan) readChange(r workdir.ChangeRequest) (*workdir.Change, error) {
	change, err := workdir.ReadChange(r)
	if errors.Is(err, workdir.ErrNoChange) && p.Pattern.Reviews {
		err = fmt.Errorf("there is nothing to review: %w", err)
	}
	if err != nil {
		return nil, err
	}
	if p.Pattern.Reviews && len(change.Files) == 0 {
		return nil, hint.With(fmt.Errorf("there is nothing to review: %s has only files that are not shown, such as %s", r, change.LeftOut[0].Path), "to review a text file all the same, name it after --")
	}
	p.Launch.Change, p.named = r, change.Named
	p.Start.Change, p.Launch.Tree = &change.Change, change.Tree()
	var left []string
	for _, f := range change.LeftOut {
		left = append(left, f.Path+" ("+f.Reason+")")
	}
	p.noteFiles("Changed, but only listed in the diff", left, " To show a text file, name it with --path.")
	p.noteMasked(change.Masked)
	return change, nil
}

func (p *Plan) recall(project, task string, budget int) error {
	store, err := memory.Open(project)
	if err != nil {
		return err
	}
	entries, damaged := store.Entries()
	for _, err := range damaged {
		p.warn(err.Error(), err.Error())
	}
	loaded := memory.NewIndex(entries, task, time.Now()).Load(memory.Lens{Decisions: 3}, budget)
	p.warn("Memory: "+loaded.String()+".", "")
	if loaded.Text != "" {
		p.attach("project memory", "memory.md", loaded.Text)
	}
	return nil
}

// follow starts from an earlier run's brief, artifacts, answer and dissents.
func (p *Plan) follow(o *config.Options, earlier *runs.Run, words string) error {
	if earlier.Outcome == nil {
		return hint.With(errors.New(earlier.Run.Run+" has not finished"), "finish it with council resume, or steer it with council refine")
	}
	if earlier.Files[record.PlanFile] != "" && p.Pattern.Takes("plan") && o.Plan == "" && o.Lead == "" {
		return hint.With(errors.New("you were the lead of that run"), "give the plan as it stands now with --plan, or name a --lead")
	}
	p.Start.Follows = earlier.Run.Run
	reviewsAgain := earlier.Outcome.Review != nil && p.Pattern.Reviews
	for _, a := range earlier.Attachments {
		if strings.HasPrefix(a.Path, artifacts) {
			text, err := earlier.Text(a.Path)
			if err != nil {
				return err
			}
			if earlier.Change != nil && earlier.Change.IsDiff(text) {
				if reviewsAgain {
					continue
				}
				text = secret.MaskedPatch(text) // a stored run's may not be
			}
			p.attachArtifact(a.Name+", as the earlier council saw it", text)
		}
	}
	if reviewsAgain {
		return p.followReview(*earlier.Outcome.Review)
	}
	brief, err := earlier.Text(record.TaskFile)
	if err != nil {
		return err
	}
	p.attach("the earlier council's answer", "earlier/answer.md", strings.Join(earlier.Outcome.Headline, "\n")+"\n\n"+earlier.Outcome.Words(record.TheAnswer))
	if dissents := earlier.Outcome.Words(record.Dissent); dissents != "" {
		p.attach("the earlier council's dissents", "earlier/dissents.md", dissents)
	}
	if err := p.continueBuild(o, earlier); err != nil {
		return err
	}
	brief = strings.TrimRight(brief, "\r\n") + "\n\nFollow-up, after an earlier council's answer:\n" + words
	p.files[record.TaskFile] = brief
	_, err = Text([]byte(brief))
	return err
}

// followReview has the findings that stood looked at again. The reviewers get the change as it is now, and not as it was.
func (p *Plan) followReview(earlier record.Review) error {
	standing := slices.DeleteFunc(slices.Clone(earlier.Findings), func(f record.Finding) bool { return f.Status == record.Refuted })
	text, err := json.Marshal(record.Review{Verdict: earlier.Verdict, Findings: standing, Numbered: earlier.Numbered})
	p.files[record.EarlierFindingsFile] = string(text)
	return err
}

// checkSameChange refuses to follow up a review with another branch's or repository's change, unless the user names it.
// The earlier findings would not be there, and would all count as fixed.
func (p *Plan) checkSameChange(o *config.Options, earlier *runs.Run) error {
	if earlier == nil || earlier.Outcome.Review == nil || !p.Pattern.Reviews || o.Given("diff") || o.Given("pr") {
		return nil
	}
	was, now := earlier.Change, p.Start.Change
	branch := was.Branch
	if branch == "" && o.PR == "" && was.Head != now.Head {
		branch = workdir.OtherBranch(o.Dir, was.Head)
	}
	switch {
	case earlier.Project != p.Start.Project && !workdir.HasCommit(o.Dir, was.Base):
		return hint.With(errors.New("that review was of another repository"), "follow it up from there, or start anew with: council review")
	case branch != "" && branch != now.Branch:
		return hint.With(fmt.Errorf("that review was of the branch %s, and this is %s", branch, cmp.Or(now.Branch, "no branch")),
			"switch back, name the change with --diff, or start anew with: council review")
	}
	return nil
}
