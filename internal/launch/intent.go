package launch

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"council/internal/change"
	"council/internal/config"
	"council/internal/hint"
	"council/internal/pattern"
	"council/internal/record"
)

const (
	pullWords = `(?:pr|pull[ -]request)`
	// aChange matches words that name an existing change: "my branch", and not "my branch naming".
	aChange = `(?:(?:\b(?:my|our|this|these|the|that|current|last|latest|recent|staged|uncommitted|local) ` +
		`(?:[\w./'"` + "`" + `-]+ ){0,2}?` +
		`(?:branch|diff|patch|changes?|changeset|commits?|edits|mr|merge request|working tree|` + pullWords + `)` +
		`|\b(?:staged|uncommitted|unpushed) (?:work|files|code)|` +
		`\bwhat(?: i(?:'ve| have)?| we(?:'ve| have)?|'s| is| has)? (?:just )?(?:changed|staged|committed))` +
		`(?:\s*$|\s*[^\w\s-]|\s+-| (?:before|for|and|against|on|in|to|into|from|since|with|that|which|i|we|is|are|so|please|now|` +
		`carefully|thoroughly|ready|safe|good|ok|okay|looks?|vs|breaks?|have|has|be)\b)` +
		`|\b` + pullWords + ` ?#?\d+\b|/pull/\d+|\bbranch \S*[/_-]\w|\b[a-z][\w/~^-]*\.\.\.?(?:head\b|\w+[/_-]\w)|` +
		`\b(?:main|master)\.\.\.?\w)`
)

var (
	namesChange = regexp.MustCompile(`(?im)` + aChange)
	// asksForCheck is looked for in the sentence that names the change.
	asksForCheck = regexp.MustCompile(`(?i)(^\W*|, |\b(please|you|and|then|a|quick|code)[ -])(review|audit|critique|check|inspect|` +
		`(look|go) (over|at|through)|sanity[ -]check|double[ -]check)\b` +
		`|\b(ready|safe|ok|okay|good) to (merge|ship|push|land|commit)\b|\b(can|should) (i|we) (merge|land)\b|` +
		`\b(find|any|spot) (\w+ )?(bugs|defects|problems|issues|regressions)\b|\b(anything|what's|what is) wrong\b`)
	bareReview = regexp.MustCompile(`(?i)^\W*(please )?(do a )?(code[ -])?review( (my|the|this) (code|work))?( please)?` +
		`( before (i|we) (merge|push|commit)( it)?| before merging)?\W*$`)
	proposal = regexp.MustCompile(`(?i)\b(proposed|planned|suggested|following) (\w+ )?changes?\b`)
	sentence = regexp.MustCompile(`[.?!]\s+|\n`)
	pasted   = regexp.MustCompile("(?m)^(```|diff --git |@@ -\\d)")

	namedPull   = regexp.MustCompile(`(?i)(https://\S+/pull/\d+)|\b` + pullWords + ` ?#?(\d+)\b`)
	namedRange  = regexp.MustCompile(`([\w/~^-]+(?:\.[\w/~^-]+)*)\.\.\.?([\w/~^-]+(?:\.[\w/~^-]+)*)`)
	namedBranch = regexp.MustCompile(`(?i)\bbranch \W?([\w./-]*\w)`)
	branchNamed = regexp.MustCompile(`(?i)([\w./-]*\w)\W? branch\b`)
	namedBase   = regexp.MustCompile(`(?i)\b(?:against|into|since|vs\.?) (?:the )?\W?([\w./~-]*\w)`)
	namedCommit = regexp.MustCompile(`(?i)\bcommit ([0-9a-f]{7,40})\b`)
	lastCommits = regexp.MustCompile(`(?i)\b(?:last|latest|most recent) (?:(\d+|two|three|four|five) )?commits?\b`)
	staged      = regexp.MustCompile(`(?i)\bstaged\b`)
)

func opening(task string) string { return strings.TrimSpace(task[:min(len(task), 4000)]) }

func hasChange(o *config.Options) bool {
	return o.Diff != "" || o.Staged || o.PR != "" || len(o.Paths) > 0
}

// carriesChange reports whether the user has brought the change along, as text or as a patch file.
func carriesChange(o *config.Options, task string) bool {
	return pasted.MatchString(task) || slices.ContainsFunc(o.Artifacts, func(name string) bool {
		return name == "-" || strings.HasSuffix(name, ".diff") || strings.HasSuffix(name, ".patch")
	})
}

// AsksForReview reports whether the task asks to have a change in the repository checked.
func AsksForReview(o *config.Options, task string) bool {
	text := opening(task)
	switch {
	case carriesChange(o, task), asksEdit.MatchString(text), proposal.MatchString(text):
		return false
	case hasChange(o) && asksReview.MatchString(text), len(o.Artifacts) == 0 && bareReview.MatchString(text),
		namedCommit.MatchString(text) && asksReview.MatchString(text):
		return true
	}
	return slices.ContainsFunc(sentence.Split(text, -1), func(s string) bool {
		return namesChange.MatchString(s) && asksForCheck.MatchString(s)
	})
}

// fitsReview reports whether the task asks for a review, and the flags allow one.
func fitsReview(o *config.Options, task string) bool {
	p, _ := pattern.Find("review") // it is in the table
	return AsksForReview(o, task) && p.Misfit(o) == "" && (!o.Given("context") || o.Context == record.Repo)
}

// Route makes review the default pattern if the task asks for a review and nothing is attached.
func Route(o *config.Options, task string) {
	if fitsReview(o, task) && !hasChange(o) && len(o.Artifacts) == 0 {
		config.Default(o, "pattern", &o.Pattern, "review")
	}
}

// Aim sets --diff, --staged or --pr of a review to the change that its task names, unless one is set.
func Aim(o *config.Options, task string) {
	if o.Diff != "" || o.Staged || o.PR != "" {
		return
	}
	text := opening(task)
	revision := func(patterns ...*regexp.Regexp) string {
		for _, p := range patterns {
			for _, m := range p.FindAllStringSubmatch(text, -1) {
				if change.IsRevision(o.Dir, m[1]) {
					return m[1]
				}
			}
		}
		return ""
	}
	base := revision(namedBase)
	if m := namedPull.FindStringSubmatch(text); m != nil {
		o.PR = m[1] + m[2]
	} else if revision(namedRange) != "" {
		o.Diff = namedRange.FindString(text)
	} else if m := namedCommit.FindStringSubmatch(text); m != nil {
		o.Diff = m[1] + "^!"
	} else if m := lastCommits.FindStringSubmatch(text); m != nil && m[1] == "" {
		o.Diff = "HEAD^!"
	} else if m != nil {
		o.Diff = "HEAD~" + strings.NewReplacer("two", "2", "three", "3", "four", "4", "five", "5").Replace(strings.ToLower(m[1])) + "..HEAD"
	} else if branch := revision(namedBranch, branchNamed); branch != "" && branch != base {
		o.Diff = change.BranchRange(o.Dir, base, branch)
	} else {
		o.Diff, o.Staged = base, base == "" && staged.MatchString(text) && !strings.Contains(strings.ToLower(text), "unstaged")
	}
}

// checkChangeAttached is for a pattern other than review. It refuses a task that asks to check a change when no diff
// is attached. It only warns if the wording is unclear, or if the seats may find the change themselves.
func (p *Plan) checkChangeAttached(o *config.Options, task string) error {
	asks, names := AsksForReview(o, task), namesChange.MatchString(opening(task)) && len(o.Artifacts) == 0
	switch {
	case hasChange(o) || carriesChange(o, task):
	case asks && names && o.Context != record.Live:
		return hint.With(errors.New("the task asks about a change, and none is attached for the "+o.Pattern+" pattern to see"),
			"use council review, or attach it with --diff main...HEAD, --staged, --pr N or --artifact")
	case asks || names:
		const notice = "The task speaks of a change, but no diff is attached, so nothing here is a review of one."
		p.warn(notice+" For that, use council review, or attach it with --diff.", notice)
	}
	return nil
}
