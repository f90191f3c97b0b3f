package launch

import (
	"fmt"
	"slices"
	"strings"

	"council/internal/agent"
	"council/internal/chamber"
	"council/internal/diff"
	"council/internal/record"
	"council/internal/runs"
)

// instructionsRoom is what a prompt is taken to need beside the task and the attachments.
const instructionsRoom = 16 << 10

// attachParts passes on the patch of a review that took it in parts: those with the files of the findings that the run is about
// and, if it names none, the others too. They get the room that is left, and the ones with a finding's own line come first.
func (p *Plan) attachParts(review *runs.Run, about []record.Finding) error {
	all := about == nil
	if all {
		about = review.Outcome.Review.Findings
	}
	patches := make([]string, len(review.Change.Parts))
	var withLine, withFile, others []int
	for i, path := range review.Change.Parts {
		patch, err := review.Text(path)
		if err != nil {
			return err
		}
		files := diff.Parse(patch)
		hasFile := func(f record.Finding) bool { return files[f.Path] != nil }
		hasLine := func(f record.Finding) bool { return f.Code != "" && hasFile(f) && strings.Contains(patch, f.Code) }
		switch patches[i] = patch; {
		case slices.ContainsFunc(about, hasLine):
			withLine = append(withLine, i)
		case slices.ContainsFunc(about, hasFile):
			withFile = append(withFile, i)
		case all:
			others = append(others, i)
		}
	}
	var tooMuch []string
	for _, i := range slices.Concat(withLine, withFile, others) {
		if !p.hasRoomFor(patches[i]) {
			tooMuch = append(tooMuch, fmt.Sprint(i+1))
			continue
		}
		p.attachArtifact(fmt.Sprintf("part %d of %d of the reviewed diff", i+1, len(patches)), patches[i])
	}
	p.noteFiles("Parts of the reviewed diff that do not fit in the prompt", tooMuch, "")
	return nil
}

// hasRoomFor reports whether, with text attached, the attachments keep to their limit and every seat can take the prompt.
func (p *Plan) hasRoomFor(text string) bool {
	var prompt strings.Builder
	prompt.WriteString(text)
	for _, a := range p.Start.Attachments {
		prompt.WriteString(p.files[a.Path])
	}
	if prompt.Len() > maxAttached {
		return false
	}
	prompt.WriteString(p.files[record.TaskFile] + strings.Repeat(" ", instructionsRoom))
	s := p.Start.Settings
	return !slices.ContainsFunc(p.Launch.Everyone(), func(seat *agent.Spec) bool {
		return chamber.Place(*seat, s, p.Launch, !s.Headless).Fits(prompt.String()) != nil
	})
}
