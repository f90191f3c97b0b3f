package launch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"council/internal/config"
	"council/internal/git"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/memory"
	"council/internal/record"
	"council/internal/snapshot"
	"council/internal/textfile"
	"council/styles"
)

const artifacts, memoryFile = "artifacts/", "memory.md"

func (p *Plan) attach(name, file, content string) {
	p.files[file] = content
	p.Start.Attachments = append(p.Start.Attachments, record.Attachment{Name: name, Path: file})
}

func (p *Plan) attachArtifact(name, content string) {
	p.attach(name, fmt.Sprintf("%s%02d-%s.txt", artifacts, len(p.Start.Attachments)+1, cmp.Or(inert.Slug(path.Base(name)), "file")),
		content)
}

// gather copies into the run everything that seats are given beside the task.
func (p *Plan) gather(o *config.Options, task string) error {
	project, _ := git.Top(p.Launch.Cwd)
	skill, err := textfile.Read(filepath.Join(project, ".agents", "skills", "caveman", "SKILL.md"), nil, 64<<10)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	p.files[record.ContractFile] = styles.Style(o.Style).Contract(skill)

	files, err := p.readAttachments(o)
	if err != nil {
		return err
	}
	if p.Pattern.Reviews {
		if err := p.attachRules(project); err != nil {
			return err
		}
	}
	if p.Pattern.Reviews || o.Mode == record.Edit { // what is built is reviewed too
		if err := p.AttachDismissals(); err != nil {
			return err
		}
	}
	for _, f := range files {
		p.attachArtifact(f.Name, string(f.Data))
	}
	attached := slices.Clone(p.Start.Attachments)
	for _, h := range p.Start.Handouts {
		attached = append(attached, record.Attachment{Name: h.Name})
	}
	if named := unattached(o.Files(), task, attached); len(named) > 0 && o.Context == record.Neutral {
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

func (p *Plan) readAttachments(o *config.Options) ([]textFile, error) {
	a := attachments{byModel: p.byModel}
	for _, name := range o.Artifacts {
		if err := a.Read(o.Files(), name); err != nil {
			return nil, hint.With(err, "--artifact takes text files, images or directories")
		}
	}
	p.noteFiles("Not attached, being hidden, a link or not text", a.Skipped, "")
	p.noteFiles("Not attached, being likely to hold a secret", a.Withheld, " To send one, name it with --artifact.")
	if err := p.addChange(o, &a); err != nil {
		return nil, err
	}
	whole, others := a.fit()
	p.noteMasked(a.Masked)
	for _, f := range others {
		if err := p.attachAny(f); err != nil {
			return nil, err
		}
	}
	return whole, nil
}

// addChange adds the diff, if the run has one.
func (p *Plan) addChange(o *config.Options, a *attachments) error {
	request, asked := p.changeRequest(o)
	if !asked {
		return nil
	}
	c, err := p.readChange(request)
	if err == nil && p.byModel {
		err = checkNamedByModel(o.Files(), c.Named)
	}
	if err != nil {
		return err
	}
	p.extras = map[string]string{}
	for name, patch := range c.Aside {
		p.extras[snapshot.Diffs+"/"+name+".diff"] = patch
	}
	return a.Add(inert.Clip(request.String(), 300), []byte(c.Text())) // it may name any number of paths
}

// noteFiles gives a notice about some files, if there are any. The advice is for the user alone.
func (p *Plan) noteFiles(what string, names []string, advice string) {
	if len(names) > 0 {
		notice := what + ": " + inert.Clip(strings.Join(names, ", "), 400) + "."
		p.warn(notice+advice, notice)
	}
}

func (p *Plan) noteMasked(places []string) {
	p.noteFiles("What looks like a key is masked for the researchers", slices.Compact(places),
		" If it is real, take it out and replace it.")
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
		p.attach("project memory", memoryFile, loaded.Text)
	}
	return nil
}
