package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"council/internal/change"
	"council/internal/config"
	"council/internal/hint"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/secret"
)

// follow starts from an earlier run's brief, artifacts, answer and dissents.
func (p *Plan) follow(o *config.Options, earlier *runs.Run, words string) error {
	if earlier.Outcome == nil {
		return hint.With(errors.New(earlier.Run.Run+" has not finished"), "finish it with council resume, or steer it with council refine")
	}
	if earlier.Files[record.PlanFile] != "" && p.Pattern.Takes("plan") && o.Plan == "" && o.Lead == "" {
		return hint.With(errors.New("you were the lead of that run"), "give the plan as it stands now with --plan, or name a --lead")
	}
	p.Start.Follows = earlier.Run.Run
	reviewsAgain := earlier.Outcome.Review != nil && p.Pattern.Reviews
	for _, a := range earlier.Attachments {
		if strings.HasPrefix(a.Path, artifacts) {
			text, err := earlier.Text(a.Path)
			if err != nil {
				return err
			}
			if earlier.Change != nil && earlier.Change.IsDiff(text) {
				if reviewsAgain {
					continue
				}
				text = secret.MaskedPatch(text) // an older run may have stored it unmasked
			}
			p.attachArtifact(a.Name+", as the earlier council saw it", text)
		}
	}
	if reviewsAgain {
		return p.followReview(*earlier.Outcome.Review)
	}
	brief, err := earlier.Text(record.TaskFile)
	if err != nil {
		return err
	}
	answer := strings.Join(earlier.Outcome.Headline, "\n") + "\n\n" + earlier.Outcome.FullAnswer()
	p.attach("the earlier council's answer", "earlier/answer.md", answer)
	dissents := earlier.Outcome.Words(record.Dissent)
	if earlier.Verdict != nil { // reviewers with one verdict may still differ on details
		dissents = cmp.Or(dissents, earlier.Outcome.Words(record.Open))
	}
	if dissents != "" {
		p.attach("the earlier council's dissents", "earlier/dissents.md", dissents)
	}
	if err := p.continueBuild(o, earlier); err != nil {
		return err
	}
	brief = strings.TrimRight(brief, "\r\n") + "\n\nFollow-up, after an earlier council's answer:\n" + words
	p.files[record.TaskFile] = brief
	_, err = Text([]byte(brief))
	return err
}

// followReview passes on the findings that were not refuted, to be checked against the change as it is now.
func (p *Plan) followReview(earlier record.Review) error {
	open := slices.DeleteFunc(slices.Clone(earlier.Findings), func(f record.Finding) bool { return f.Status == record.Refuted })
	text, err := json.Marshal(record.Review{Verdict: earlier.Verdict, Findings: open, Numbered: earlier.Numbered})
	p.files[record.EarlierFindingsFile] = string(text)
	return err
}

// checkSameChange refuses to follow up or carry a review with another branch's or repository's change, unless the user names it.
// The earlier findings would not be there, and would all count as fixed.
func (p *Plan) checkSameChange(o *config.Options, earlier *runs.Run) error {
	same := earlier != nil && earlier.Change != nil && earlier.Settings.Pattern == o.Pattern
	if !same || !p.Pattern.Reviews || o.Given("diff") || o.Given("pr") {
		return nil
	}
	was, now := earlier.Change, p.Start.Change
	branch := was.Branch
	if branch == "" && o.PR == "" && was.Head != now.Head {
		branch = change.OtherBranch(o.Dir, was.Head)
	}
	switch {
	case earlier.Project != p.Start.Project && !change.HasCommit(o.Dir, was.Base):
		return hint.With(errors.New("that review was of another repository"), "follow it up from there, or start anew with: council review")
	case branch != "" && branch != now.Branch && !change.Continues(o.Dir, was, now):
		ways := "switch back, name the change with --diff"
		if p.Start.Continues != "" { // resume has no --diff
			ways = "switch back"
		}
		return hint.With(fmt.Errorf("that review was of the branch %s, and this is %s", branch, cmp.Or(now.Branch, "no branch")),
			ways+", or start anew with: council review")
	}
	return nil
}
