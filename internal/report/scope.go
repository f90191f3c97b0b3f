package report

import (
	"fmt"
	"strings"

	"council/internal/inert"
	"council/internal/prose"
	"council/internal/record"
	"council/internal/secret"
)

// Title names a run on one line: by its task, or by its change if it is a review with no task of the user's own.
func Title(title string, c *record.Change) string {
	if c == nil || title != record.ReviewTask {
		return title
	}
	return "Review of " + Subject(c)
}

// Subject names a change by its branch and its subject, or else by its files.
func Subject(c *record.Change) string {
	switch named := joined(c.Branch, c.Subject); {
	case named != "":
		return named
	case len(c.Files) == 0:
		return "a change"
	case len(c.Files) == 1:
		return inert.Line(c.Files[0].Path)
	}
	return inert.Line(c.Files[0].Path) + " and " + prose.Plural(len(c.Files)-1, "more file")
}

func joined(parts ...string) string { return inert.Line(strings.Join(nonEmpty(parts), " · ")) }

func scope(c record.Change) []string {
	commit := func(id string) string { return prose.Span(id[:min(len(id), 12)]) }
	head := commit(c.Head)
	if c.Of != record.OfCommit {
		head = map[string]string{record.OfIndex: "what is staged", record.OfWorkingTree: "the working tree"}[c.Of]
		if c.Head != "" && c.Head != c.Base {
			head += ", on top of " + commit(c.Head)
		}
	}
	var added, removed int
	for _, f := range c.Files {
		added, removed = added+f.Added, removed+f.Removed
	}
	lines := []string{
		"From " + commit(c.Base) + " to " + head + ".",
		fmt.Sprintf("%s, +%d −%d: %s.", prose.Plural(len(c.Files), "file"), added, removed, firstFiles(c.Files)),
	}
	var needless, deleted, withheld []record.ChangedFile
	for _, f := range c.LeftOut {
		switch {
		case f.Reason == secret.IsHidden || f.Reason == secret.IsSecret:
			withheld = append(withheld, f)
		case f.Reason == record.LeftDeleted:
			deleted = append(deleted, f)
		case !f.Unseen(): // the gaps name the others
			needless = append(needless, f)
		}
	}
	if len(needless) > 0 {
		lines = append(lines, "Needed no reading: "+firstFiles(needless)+".")
	}
	if len(deleted) > 0 {
		lines = append(lines, "Not shown, for lack of room: "+firstFiles(deleted)+".")
	}
	if len(withheld) > 0 {
		lines = append(lines, "Withheld, so not reviewed: "+firstFiles(withheld)+".")
	}
	return lines
}

func firstFiles(files []record.ChangedFile) string {
	const most = 8
	var names []string
	for _, f := range files[:min(len(files), most)] {
		name := prose.Span(inert.Clip(f.Path, 200))
		if f.Reason != "" {
			name += " (" + f.Reason + ")"
		}
		names = append(names, name)
	}
	if len(files) > most {
		names = append(names, fmt.Sprintf("and %d more", len(files)-most))
	}
	return strings.Join(names, ", ")
}
