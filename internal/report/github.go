package report

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"council/internal/prose"
	"council/internal/record"
)

// A pullReview is the body of GitHub's request to create a review of a pull request.
type pullReview struct {
	CommitID string          `json:"commit_id,omitempty"`
	Event    string          `json:"event"`
	Body     string          `json:"body"`
	Comments []inlineComment `json:"comments"`
}

type inlineComment struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Side string `json:"side"`
	Body string `json:"body"`
}

// mostComments is a margin: GitHub states no limit, and a review with very many times out.
const mostComments = 50

// GitHub is a review as JSON that gh api can post. GitHub refuses it whole
// for one comment outside the diff, so those findings stand in the body.
func GitHub(run *record.Run, d Digest, load Loader) (string, error) {
	out := pullReview{Event: "COMMENT", Comments: []inlineComment{}}
	if run.Change.Of == record.OfCommit {
		out.CommitID = run.Change.Head
	}
	shown, rest := rightSide(patch(run, load)), *d.Review
	rest.Findings, rest.Refuted = nil, nil
	for _, f := range d.Review.Findings {
		body := alone(run, f)
		if len(body) > commentSize {
			body = alone(run, f.abridged())
		}
		if f.Anchored && shown[fileLine{f.Path, f.Line}] && len(body) <= commentSize && len(out.Comments) < mostComments {
			out.Comments = append(out.Comments, inlineComment{f.Path, f.Line, "RIGHT", body})
		} else {
			rest.Findings = append(rest.Findings, f)
		}
	}
	if len(out.Comments) > 0 {
		rest.Elsewhere = []string{"The comments on the diff have " + prose.Plural(len(out.Comments), "finding") + "."}
	}
	d.Review = &rest
	out.Body = Comment(run, d, load)
	return prose.JSON(out)
}

// alone is one finding as Markdown.
func alone(run *record.Run, f Finding) string {
	m := &document{run: run}
	m.findings([]Finding{f})
	return m.String()
}

// patch is the run's diff. Its attachment follows the user's own, and opens with commit messages, which may quote any diff.
func patch(run *record.Run, load Loader) string {
	for _, a := range slices.Backward(run.Attachments) {
		if text := load(a.Path); run.Change.IsDiff(text) {
			return text[max(strings.LastIndex(text, "\n\ndiff --git "), 0):]
		}
	}
	return ""
}

type fileLine struct {
	path string
	line int
}

var hunkHeader = regexp.MustCompile(`^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// rightSide is the lines of the new files that a patch's hunks have. It leaves
// out context beyond GitHub's three lines, which the user's git may be set to give.
func rightSide(patch string) map[fileLine]bool {
	const context = 3
	shown, near := map[fileLine]bool{}, map[fileLine]bool{}
	count := func(digits string) int {
		if n, err := strconv.Atoi(digits); err == nil {
			return n
		}
		return 1
	}
	var at fileLine
	var old, fresh int // lines left in this hunk, in which nothing is a header
	for line := range strings.SplitSeq(patch, "\n") {
		added, removed := strings.HasPrefix(line, "+"), strings.HasPrefix(line, "-")
		if old <= 0 && fresh <= 0 {
			if name, ok := strings.CutPrefix(line, "+++ "); ok {
				at.path = newName(name)
			} else if m := hunkHeader.FindStringSubmatch(line); m != nil {
				old, at.line, fresh = count(m[1]), count(m[2]), count(m[3])
			}
			continue
		}
		if strings.HasPrefix(line, `\`) { // no newline at the end
			continue
		}
		first := at.line - context
		if !added {
			old--
		}
		if !removed {
			shown[at] = true
			at.line, fresh = at.line+1, fresh-1
		}
		for n := first; (added || removed) && n < at.line+context; n++ {
			near[fileLine{at.path, n}] = true
		}
	}
	for l := range shown {
		if !near[l] {
			delete(shown, l)
		}
	}
	return shown
}

// newName reads a name as git writes it: before a tab if it has a space, and quoted as C would if it is unusual.
func newName(written string) string {
	written = strings.TrimSuffix(written, "\t")
	if name, err := strconv.Unquote(written); err == nil {
		written = name
	}
	return strings.TrimPrefix(written, "b/")
}
