package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/diff"
	"council/internal/inert"
	"council/internal/markdown"
	"council/internal/prose"
	"council/internal/record"
)

type object = map[string]any

// levels gives each severity SARIF's level.
var levels = map[string]string{"critical": "error", "high": "error", "medium": "warning", "low": "note"}

// sarifRule is the rule of every finding. Code scanning matches alerts by rule, so it must not change with the severity.
const sarifRule = "review/defect"

// SARIF is a review in SARIF 2.1.0, with a result for each finding that stands.
func SARIF(run *record.Run, d Digest, load Loader) (string, error) {
	rules := []object{{
		"id":               sarifRule,
		"shortDescription": object{"text": "A defect found in review"},
		"fullDescription":  object{"text": "AI models reported this defect in a review, and the other reviewers did not refute it."},
		"help":             object{"text": "The message has the failing case, the fix, and how many reviewers stand behind it."},
	}}
	results, notices := []object{}, []object{}
	standing := slices.Concat(d.Review.Findings, d.Review.Older)
	files, prints := hunks(run, load), fingerprints(standing)
	for _, f := range standing {
		result := sarifResult(run, f, files[f.Path])
		result["partialFingerprints"] = prints[f.ID]
		results = append(results, result)
	}
	// Code scanning refuses an unsuccessful run. That is right only for an incomplete review
	// with nothing to show, which would otherwise close every open alert.
	successful, gapLevel := true, "warning"
	if len(d.Review.Gaps) > 0 && len(results) == 0 {
		successful, gapLevel = false, "error"
	}
	for _, gap := range d.Review.Gaps {
		notices = append(notices, object{"level": gapLevel, "message": message(gap.By + ": " + gap.Text)})
	}
	for _, note := range d.Notes {
		notices = append(notices, object{"level": "note", "message": message(note)})
	}
	return prose.JSON(object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "council", "rules": rules}},
			"invocations": []object{{"executionSuccessful": successful, "toolExecutionNotifications": notices}},
			"results":     results,
			"properties":  object{"run": run.Run, "verdict": run.Outcome.Review.Verdict, "reviewed": newReviewed(*run.Change)},
		}},
	})
}

// fingerprints has, by id, what identifies each finding across reviews: its file and its line's text, or its title if it has no line.
// Findings that share those are numbered by their place, which a new severity or origin does not change.
func fingerprints(findings []Finding) map[string]object {
	byPlace := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(side(a.Report), side(b.Report)), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Title, b.Title),
			cmp.Compare(a.ID, b.ID))
	}
	prints, seen, taken := map[string]object{}, map[string]int{}, map[spot]bool{}
	for _, f := range slices.SortedFunc(slices.Values(findings), byPlace) {
		text := f.Title
		if f.Anchored {
			text = f.Code
		}
		sum := sha256.Sum256([]byte(f.Path + "\x00" + strings.Join(strings.Fields(text), " ")))
		hash := fmt.Sprintf("%x", sum[:8])
		seen[hash]++
		value := fmt.Sprintf("%s:%d", hash, seen[hash])
		prints[f.ID] = object{"councilFinding/v1": value}
		// GitHub reads only this key. Its upload-sarif fills it in from the line, and warns if it finds another value,
		// so it is set only where that gives none, or would merge two findings on one line.
		if at := (spot{f.Path, f.Line, f.Old}); !f.Anchored || f.Old || taken[at] {
			prints[f.ID]["primaryLocationLineHash"] = value
		} else {
			taken[at] = true
		}
	}
	return prints
}

// nearestNew is the line of the new file that is closest to a removed one, or 0 if none is left around it.
func nearestNew(own []diff.Hunk, old int) int {
	for _, hunk := range own {
		at := slices.IndexFunc(hunk, func(l diff.Line) bool { return l.New == 0 && l.Old == old })
		for away := 1; at >= 0 && away < len(hunk); away++ {
			for _, i := range []int{at + away, at - away} {
				if i >= 0 && i < len(hunk) && hunk[i].New > 0 {
					return hunk[i].New
				}
			}
		}
	}
	return 0
}

func sarifResult(run *record.Run, f Finding, own []diff.Hunk) object {
	text := []string{strings.TrimSuffix(markdown.Plain(inert.Line(f.Title)), ".") + ".", f.Support}
	path, physical := f.Path, object{}
	switch {
	case !f.Anchored:
		text = append(text, "Reported at "+f.Place+" ("+f.Adrift+").")
	case f.Old:
		where := "on the file"
		if line := nearestNew(own, f.Line); line > 0 {
			physical["region"], where = object{"startLine": line}, "at the nearest line of the new file"
		}
		text = append(text, fmt.Sprintf("It is about the removed line %d, and stands %s, since SARIF has no old side: %s",
			f.Line, where, strings.TrimSpace(f.Code)))
	default:
		physical["region"] = object{"startLine": f.Line, "snippet": object{"text": f.Code}}
	}
	level := levels[f.Severity]
	switch f.Origin {
	case record.Older:
		level, text = "note", append(text, "It is older than the change, and fails nothing.")
	case record.Unfixed:
		text = append(text, unfixedWords)
	}
	// Code scanning refuses a result with no file, and a reviewer may have named one outside the project.
	if files := slices.Concat(run.Change.Files, run.Change.LeftOut); (!filepath.IsLocal(path) || path == ".") && len(files) > 0 {
		path = files[0].Path
	}
	physical["artifactLocation"] = object{"uri": (&url.URL{Path: path}).String(), "uriBaseId": "%SRCROOT%"}
	for _, q := range slices.Concat(f.Case, f.Said) {
		text = append(text, q.By+": "+q.Text)
	}
	upholding, denying := f.Sides()
	return object{
		"ruleId": sarifRule, "level": level,
		"message":   message(strings.Join(text, "\n\n")),
		"locations": []object{{"physicalLocation": physical}},
		"properties": object{
			"id": f.ID, "severity": f.Severity, "status": f.Status, "anchored": f.Anchored, "origin": origin(f.Report), "side": side(f.Report),
			"found_by": len(f.Finders()), "confirmed_by": upholding, "refuted_by": denying,
		},
	}
}

// A single brace would open one of SARIF's placeholders.
var braces = strings.NewReplacer("{", "{{", "}", "}}")

func message(text string) object { return object{"text": braces.Replace(prose.Plain(text))} }
