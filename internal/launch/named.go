package launch

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"council/internal/config"
	"council/internal/git"
	"council/internal/lazy"
	"council/internal/record"
	"council/internal/secret"
)

var (
	fileName = lazy.Regexp(`[\w./-]*\w\.[A-Za-z]\w*|\b[A-Z][a-z]+file\b`)
	// An identifier is told from a word by its shape: snake_case, camelCase, a call, or code marks around it.
	identifier = lazy.Regexp("\\b[A-Za-z]\\w*_\\w+|\\b[A-Za-z][a-z0-9]+[A-Z]\\w*|\\b[A-Za-z]\\w{2,}\\(\\)|`[A-Za-z]\\w{2,}`")
)

// namedInProject returns a file or an identifier that the task names, a snapshot would have and no attachment is, or "".
// brought means that material comes with the task.
func namedInProject(o *config.Options, task string, brought bool) string {
	var attached []record.Attachment
	for _, name := range o.Artifacts {
		attached = append(attached, record.Attachment{Name: name})
	}
	top, _, _ := placeIn(o.Files(), ".")
	local := map[string]string{} // the task's spellings, by path from the top
	for _, name := range unattached(o.Files(), task, attached) {
		if _, rel, inside := placeIn(o.Files(), name); inside {
			local[rel] = name
		}
	}
	var named string
	if len(local) > 0 && inSnapshot(top, func(file string) bool {
		named = local[file]
		return named != ""
	}) {
		return named
	}
	top, isGit := git.Top(o.Dir)
	if !isGit || brought || len(attached) > 0 || hasChange(o) { // the names are likely to be from what is attached
		return ""
	}
	if names := fileName().FindAllString(task, mostNames); len(names) > 0 {
		var at int
		if inSnapshot(top, func(file string) bool {
			at = slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix("/"+file, "/"+path.Clean(name)) })
			return at >= 0
		}) {
			return names[at]
		}
	}
	names := identifier().FindAllString(task, mostNames)
	if len(names) == 0 {
		return ""
	}
	for i, name := range names {
		names[i] = strings.Trim(name, "`()")
	}
	// It must be declared, called or assigned there: a product's name in a comment does not count.
	either := "(" + strings.Join(names, "|") + ")"
	used := `(class|def|enum|fn|func|function|interface|struct|trait|type|const|var|let) ` + either + `($|[^[:alnum:]_])|` +
		`(^|[^[:alnum:]_])` + either + `(\(| *:?=)` // git on macOS does not know \b
	found, _ := git.At(top).Text("grep", "--untracked", "-I", "-h", "-o", "-E", "-e", used, "--", ":!*.md") // it fails if there is none
	return regexp.MustCompile(either).FindString(found)
}

// inSnapshot reports whether a snapshot of the project at top would have a file whose path is wanted. It stops at the first.
func inSnapshot(top string, wanted func(path string) bool) bool {
	gate := secret.NewGate(top)
	for e, err := range git.Files(top) {
		if err == nil && e.Info.Mode().IsRegular() && wanted(e.Path) && (e.Tracked || gate.Withheld(e.Path) == "") {
			return true
		}
	}
	return false
}

// mostNames is how many of a task's names are looked for.
const mostNames = 20
