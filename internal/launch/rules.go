package launch

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"council/internal/change"
	"council/internal/inert"
	"council/internal/lazy"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/secret"
	"council/internal/snapshot"
	"council/internal/textfile"
)

// maxRules is how much of the project's rules goes into a review's prompt.
const maxRules = 64 << 10

// rulePaths lists where the rules for some changed files may be: every REVIEW.md first, and outer folders before inner ones.
func rulePaths(files []record.ChangedFile) (paths []string) {
	depth := map[string]int{".": 0}
	for _, f := range files {
		for _, name := range []string{f.Path, f.From} {
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				depth[dir] = strings.Count(dir, "/") + 1
			}
		}
	}
	dirs := slices.SortedFunc(maps.Keys(depth), func(a, b string) int { return cmp.Or(depth[a]-depth[b], cmp.Compare(a, b)) })
	for _, dir := range dirs {
		paths = append(paths, path.Join(dir, "REVIEW.md"))
	}
	for _, dir := range dirs {
		paths = append(paths, path.Join(dir, "AGENTS.md"), path.Join(dir, "CLAUDE.md"))
	}
	return paths
}

// attachRules gives a review the project's rules as the base has them. Those that do not fit are kept for the snapshot.
func (p *Plan) attachRules(project string) error {
	c := p.Start.Change
	paths := rulePaths(slices.Concat(c.Files, c.LeftOut))
	found, err := change.LinkedBaseFiles(project, c.Base, paths)
	if err != nil {
		return fmt.Errorf("the project's rules for reviewers could not be read: %w", err)
	}
	var texts, over []string
	twins := map[string][]string{}
	for _, name := range paths {
		if text := strings.TrimSpace(textfile.Lenient([]byte(found[name]))); text != "" && !strings.ContainsRune(text, 0) {
			if twins[text] = append(twins[text], name); len(twins[text]) == 1 {
				texts = append(texts, text)
			}
		}
	}
	room := maxRules
	for i, text := range texts {
		names := twins[text]
		if text = strings.ToValidUTF8(secret.Masked(text), "\ufffd") + "\n"; len(text) > room {
			for _, name := range names {
				p.extras[snapshot.Rules+"/"+name+".txt"] = text
			}
			over = append(over, names...)
			continue
		}
		room -= len(text)
		file := fmt.Sprintf("%s/%02d-%s.txt", record.RulesFolder, i+1, cmp.Or(inert.Slug(names[0]), "rules"))
		p.attach("the project's rules for "+governed(names)+": "+strings.Join(names, ", ")+", before this change", file, text)
	}
	p.noteFiles("Rules too long for the prompt, which only reviewers that read files get", over, "")
	return nil
}

// governed says which paths the files of rules apply to.
func governed(names []string) string {
	var dirs []string
	for _, name := range names {
		if path.Dir(name) == "." {
			return "all files"
		}
		dirs = append(dirs, path.Dir(name)+"/")
	}
	return "files under " + strings.Join(slices.Compact(dirs), " and ")
}

// fileImport matches the @path with which a file of instructions has a CLI load another file.
var fileImport = lazy.Regexp(`(?:^|\s)@[\w./~-]`)

// inheritBase keeps a change's instructions inert in every run that descends from its review, or from a run with --pr.
func (p *Plan) inheritBase(earlier *runs.Run) error {
	l, err := earlier.Launch()
	base := l.ReviewedBase
	if earlier.Change != nil && (earlier.Settings.Pattern == "review" || l.Change.PR != "") {
		base = earlier.Change.Base
	}
	if base != "" && change.HasCommit(p.Launch.Cwd, base) {
		p.Launch.ReviewedBase = base
	}
	return err
}

// disarmInstructions makes inert each file of instructions through which the change could instruct its reviewers: one that
// differs from the base's, and one that loads other files. It compares texts, since a diff of some paths may not show the edit.
func (p *Plan) disarmInstructions(project, base string) error {
	now, err := snapshot.Instructions(p.Launch.Snapshot)
	if err != nil || len(now) == 0 {
		return err
	}
	before, err := change.LinkedBaseFiles(project, base, slices.Collect(maps.Keys(now)))
	for name, text := range now {
		if was, had := before[name]; !had || text != was || fileImport().MatchString(text) {
			err = cmp.Or(err, snapshot.MakeInert(p.Launch.Snapshot, name))
		}
	}
	return err
}
