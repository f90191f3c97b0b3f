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
)

var (
	fileName = lazy.Regexp(`[\w./-]*\w\.[A-Za-z]\w*|\b[A-Z][a-z]+file\b`)
	// An identifier is told from a word by its shape: snake_case, camelCase, a call, or code marks around it.
	identifier = lazy.Regexp("\\b[A-Za-z]\\w*_\\w+|\\b[A-Za-z][a-z0-9]+[A-Z]\\w*|\\b[A-Za-z]\\w{2,}\\(\\)|`[A-Za-z]\\w{2,}`")
)

// namedInProject returns a file or an identifier that the task names, the project has and no attachment is, or "".
func namedInProject(o *config.Options, task string) string {
	var attached []record.Attachment
	for _, name := range o.Artifacts {
		attached = append(attached, record.Attachment{Name: name})
	}
	if here := unattached(o.Files(), task, attached); len(here) > 0 {
		return here[0]
	}
	top, isGit := git.Top(o.Dir)
	if !isGit || len(attached) > 0 || hasChange(o) { // the names are likely to be from what is attached
		return ""
	}
	project := git.At(top)
	if names := fileName().FindAllString(task, mostNames); len(names) > 0 {
		files, _ := project.List("ls-files", "-z", "--cached", "--others", "--exclude-standard") // without them, nothing is recommended
		for _, name := range names {
			if slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix("/"+file, "/"+path.Clean(name)) }) {
				return name
			}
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
	found, _ := project.Text("grep", "--untracked", "-I", "-h", "-o", "-E", "-e", used, "--", ":!*.md") // it fails if there is none
	return regexp.MustCompile(either).FindString(found)
}

// mostNames is how many of a task's names are looked for.
const mostNames = 20
