package launch

import (
	"slices"
	"strings"

	"council/internal/config"
	"council/internal/lazy"
	"council/internal/markdown"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/runs"
)

// What a task's wording suggests. It only ever chooses which option a question recommends, or brings a notice.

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
	namesChange = lazy.Regexp(`(?im)` + aChange)
	// asksForCheck is looked for in the sentence that names the change.
	asksForCheck = lazy.Regexp(`(?i)(^\W*|, |\b(please|you|and|then|a|quick|code)[ -])(review|audit|critique|check|inspect|` +
		`(look|go) (over|at|through)|sanity[ -]check|double[ -]check)\b` +
		`|\b(ready|safe|ok|okay|good) to (merge|ship|push|land|commit)\b|\b(can|should) (i|we) (merge|land)\b|` +
		`\b(find|any|spot) (\w+ )?(bugs|defects|problems|issues|regressions)\b|\b(anything|what's|what is) wrong\b`)
	bareReview = lazy.Regexp(`(?i)^\W*(please )?(do a )?(code[ -])?review( (my|the|this) (code|work))?( please)?` +
		`( before (i|we) (merge|push|commit)( it)?| before merging)?\W*$`)
	proposal    = lazy.Regexp(`(?i)\b(proposed|planned|suggested|following) (\w+ )?changes?\b`)
	sentence    = lazy.Regexp(`[.?!]\s+|\n`)
	pasted      = lazy.Regexp("(?m)^(```|diff --git |@@ -\\d)")
	patchLine   = lazy.Regexp(`(?m)^(diff --git |@@ -\d)`)
	patchStart  = lazy.Regexp(`(?m)^(diff --git |@@ -\d|--- \S.*\n\+\+\+ |(From|commit) [0-9a-f]{40}\b)`)
	printsPatch = lazy.Regexp(`\b(diff|show|format-patch|log -p)\b`)
	namedCommit = lazy.Regexp(`(?i)\bcommit ([0-9a-f]{7,40})\b`)
)

func opening(task string) string { return strings.TrimSpace(task[:min(len(task), 4000)]) }

// ownWords returns a task without its blocks of code, and up to any patch that has no fence. hasCode reports whether it has either.
func ownWords(task string) (words string, hasCode bool) {
	var lines []string
	for _, b := range markdown.Parse(task) {
		hasCode = hasCode || b.Kind == markdown.Code || strings.HasPrefix(b.Prefix, "    ") && !b.Item()
		if b.Kind != markdown.Code {
			lines = append(lines, b.Prefix+b.Text+strings.Join(slices.Concat(b.Rows...), " "))
		}
	}
	words = strings.Join(lines, "\n")
	if strings.TrimSpace(words) == "" && strings.HasPrefix(strings.TrimLeft(task, "\r\n"), " ") { // the whole task is indented
		words, hasCode = task, pasted().MatchString(task)
	}
	if at := patchStart().FindStringIndex(words); at != nil {
		return words[:at[0]], true
	}
	return words, hasCode
}

func hasChange(o *config.Options) bool {
	return o.Diff != "" || o.Staged || o.PR != "" || len(o.Paths) > 0
}

// carriesChange reports whether the user has brought the change along, as text or as a patch file.
func carriesChange(o *config.Options, task string) bool {
	return pasted().MatchString(task) || slices.ContainsFunc(o.Artifacts, func(name string) bool {
		return name == "-" || strings.HasSuffix(name, ".diff") || strings.HasSuffix(name, ".patch")
	})
}

// asksForReview reports whether the task asks to have a change in the repository checked.
func asksForReview(o *config.Options, task string) bool {
	text := opening(task)
	switch {
	case carriesChange(o, task), asksEdit().MatchString(text), proposal().MatchString(text):
		return false
	case hasChange(o) && asksReview().MatchString(text), len(o.Artifacts) == 0 && bareReview().MatchString(text),
		namedCommit().MatchString(text) && asksReview().MatchString(text):
		return true
	}
	return slices.ContainsFunc(sentence().Split(text, -1), func(s string) bool {
		return namesChange().MatchString(s) && asksForCheck().MatchString(s)
	})
}

// fitsReview reports whether the task asks for a review, and the flags allow one.
func fitsReview(o *config.Options, task string) bool {
	p, _ := pattern.Find("review") // it is in the table
	return asksForReview(o, task) && p.Misfit(o) == "" && (!o.Given("context") || o.Context == record.Repo)
}

// warnOfChange says so if the task speaks of a change that the flags have not chosen. Words alone choose none.
// earlier is the run that this one goes on from, if any.
func (p *Plan) warnOfChange(o *config.Options, task string, earlier *runs.Run) {
	switch {
	case hasChange(o) || carriesChange(o, task):
	case earlier != nil && (p.Pattern.Reviews || p.Pattern.Linked || earlier.Change != nil || earlier.Settings.Mode == record.Edit):
	case p.Pattern.Reviews && task != record.ReviewTask:
		p.warn("The task's words do not choose the change: this reviews all that differs from the default branch. "+
			"For another, give --pr, --staged or --diff.", "")
	case !p.Pattern.Reviews && asksForReview(o, task) && !p.hasPatch():
		p.warn("No diff is attached. If the task is about a change in this project, use council review, or attach it with --diff.",
			"No diff was attached, so the researchers were not shown the change that the task may be about.")
	}
}

// hasPatch reports whether an attachment has a patch, or the check is likely to print one.
func (p *Plan) hasPatch() bool {
	isPatch := func(a record.Attachment) bool { return patchLine().MatchString(p.files[a.Path]) }
	return printsPatch().MatchString(p.Check) || slices.ContainsFunc(p.Start.Attachments, isPatch)
}
