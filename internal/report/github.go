package report

import (
	"slices"

	"council/internal/diff"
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
// for one comment outside the diff, so those findings stand in the body, as do the older ones.
func GitHub(run *record.Run, d Digest, load Loader) (string, error) {
	out := pullReview{Event: "COMMENT", Comments: []inlineComment{}}
	if run.Change.Of == record.OfCommit {
		out.CommitID = run.Change.Head
	}
	files := hunks(run, load)
	for _, f := range run.Change.Files {
		if f.Decoded { // GitHub may show it as binary, with no lines
			delete(files, f.Path)
		}
	}
	shown, rest := commentable(files), *d.Review
	rest.Findings, rest.Refuted = nil, nil
	for _, f := range d.Review.Findings {
		body := alone(run, f)
		if len(body) > commentSize {
			body = alone(run, f.abridged(noChecks))
		}
		if f.Anchored && shown[spot{f.Path, f.Line, f.Old}] && len(body) <= commentSize && len(out.Comments) < mostComments {
			side := map[bool]string{false: "RIGHT", true: "LEFT"}[f.Old]
			out.Comments = append(out.Comments, inlineComment{f.Path, f.Line, side, body})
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
	f.Full = true
	m.findings([]Finding{f})
	return m.String()
}

// hunks are those of every part of the run's change, by file.
func hunks(run *record.Run, load Loader) map[string][]diff.Hunk {
	all := map[string][]diff.Hunk{}
	for _, patch := range run.Patches(load) {
		for path, own := range diff.Parse(patch) {
			all[path] = append(all[path], own...)
		}
	}
	return all
}

// A spot is a line of a file as it is now, or a removed line by its old number.
type spot struct {
	path string
	line int
	old  bool
}

func spotOf(path string, l diff.Line) spot {
	if l.New == 0 {
		return spot{path, l.Old, true}
	}
	return spot{path, l.New, false}
}

// commentable is the lines that GitHub's diff shows. It leaves out context beyond GitHub's three lines, which a patch may have.
func commentable(files map[string][]diff.Hunk) map[spot]bool {
	const context = 3
	shown := map[spot]bool{}
	for path, own := range files {
		for _, hunk := range own {
			for i, l := range hunk {
				near := hunk[max(i-context, 0):min(i+context+1, len(hunk))]
				if slices.ContainsFunc(near, func(l diff.Line) bool { return l.Sign() != " " }) {
					shown[spotOf(path, l)] = true
				}
			}
		}
	}
	return shown
}
