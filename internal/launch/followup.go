package launch

import (
	"cmp"
	"errors"
	"strings"

	"council/internal/hint"
	"council/internal/protocol/findings"
	"council/internal/record"
	"council/internal/secret"
)

// follow starts from an earlier run's brief, artifacts, answer and dissents.
func (p *Plan) follow(r Request, words string) error {
	o, earlier := r.Options, r.Follows
	if earlier.Outcome == nil {
		return hint.With(errors.New(earlier.Run.Run+" has not finished"), "finish it with council resume, or steer it with council refine")
	}
	if earlier.Files[record.PlanFile] != "" && p.Pattern.Takes("plan") && o.Plan == "" && o.Lead == "" {
		return hint.With(errors.New("you were the lead of that run"), "give the plan as it stands now with --plan, or name a --lead")
	}
	p.Start.Follows, p.Launch.Origin = earlier.Run.Run, earlier.Dir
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
	brief, err := earlier.Text(record.TaskFile)
	switch {
	case err != nil:
		return err
	case reviewsAgain:
		return p.followReview(earlier, brief, words)
	case earlier.Outcome.Review != nil:
		return p.followFindings(r, brief)
	}
	answer := strings.Join(earlier.Outcome.Headline, "\n") + "\n\n" + earlier.Outcome.FullAnswer()
	if built := earlier.Outcome.Inspection; built != nil {
		answer += "\n\n" + findings.Listed(built.Findings)
	}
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
