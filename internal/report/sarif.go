package report

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/inert"
	"council/internal/markup"
	"council/internal/prose"
	"council/internal/record"
)

type object = map[string]any

// levels gives each severity SARIF's level. A severity is also a rule, since no two findings share anything else.
var levels = map[string]string{"critical": "error", "high": "error", "medium": "warning", "low": "note"}

// SARIF is a review in SARIF 2.1.0, with a result for each finding that stands.
func SARIF(run *record.Run, d Digest) (string, error) {
	rules, results, notices := []object{}, []object{}, []object{}
	for _, severity := range record.Severities {
		rules = append(rules, object{
			"id":                   "review/" + severity,
			"shortDescription":     object{"text": "A defect of " + severity + " severity"},
			"fullDescription":      object{"text": "AI models reported this defect in a review, and it was not refuted in cross-examination."},
			"help":                 object{"text": "The message has the failing case, the fix, and how many reviewers stand behind it."},
			"defaultConfiguration": object{"level": levels[severity]},
		})
	}
	for _, f := range d.Review.Findings {
		results = append(results, sarifResult(run, f))
	}
	for _, gap := range d.Review.Gaps {
		notices = append(notices, object{"level": "error", "message": message(gap.By + ": " + gap.Text)})
	}
	for _, note := range d.Notes {
		notices = append(notices, object{"level": "note", "message": message(note)})
	}
	return prose.JSON(object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "council", "rules": rules}},
			"invocations": []object{{"executionSuccessful": len(d.Review.Gaps) == 0, "toolExecutionNotifications": notices}},
			"results":     results,
			"properties":  object{"run": run.Run, "verdict": run.Outcome.Review.Verdict, "reviewed": newReviewed(*run.Change)},
		}},
	})
}

func sarifResult(run *record.Run, f Finding) object {
	text := []string{strings.TrimSuffix(markup.Plain(inert.Line(f.Title)), ".") + ".", f.Support}
	path, physical := f.Path, object{}
	if f.Anchored {
		physical["region"] = object{"startLine": f.Line, "snippet": object{"text": f.Code}}
	} else {
		text = append(text, "Reported at "+f.Place+" ("+f.Adrift+").")
	}
	// Code scanning refuses a result with no file, and a reviewer may have named one outside the project.
	if files := slices.Concat(run.Change.Files, run.Change.LeftOut); (!filepath.IsLocal(path) || path == ".") && len(files) > 0 {
		path = files[0].Path
	}
	physical["artifactLocation"] = object{"uri": (&url.URL{Path: path}).String(), "uriBaseId": "%SRCROOT%"}
	for _, q := range f.Case {
		text = append(text, q.By+": "+q.Text)
	}
	upholding, denying := f.Sides()
	return object{
		"ruleId": "review/" + f.Severity, "level": levels[f.Severity],
		"message":   message(strings.Join(text, "\n\n")),
		"locations": []object{{"physicalLocation": physical}},
		"properties": object{
			"id": f.ID, "severity": f.Severity, "status": f.Status, "anchored": f.Anchored,
			"found_by": len(f.Finders()), "confirmed_by": upholding, "refuted_by": denying,
		},
	}
}

// A single brace would open one of SARIF's placeholders.
var braces = strings.NewReplacer("{", "{{", "}", "}}")

func message(text string) object { return object{"text": braces.Replace(prose.Plain(text))} }
