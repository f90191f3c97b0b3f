package launch

import (
	"fmt"
	"slices"
	"strings"

	"council/internal/diff"
	"council/internal/record"
	"council/internal/runs"
)

// attachParts passes on the patch of a review that took it in parts: those with the files of the findings and,
// with all, the others too. If not all of them fit, the ones with a finding's own line come first.
func (p *Plan) attachParts(review *runs.Run, about []record.Finding, all bool) error {
	patches, room := make([]string, len(review.Change.Parts)), maxAttached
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
	for _, a := range p.Start.Attachments {
		room -= len(p.files[a.Path])
	}
	var tooMuch []string
	for _, i := range slices.Concat(withLine, withFile, others) {
		if len(patches[i]) > room {
			tooMuch = append(tooMuch, fmt.Sprint(i+1))
			continue
		}
		room -= len(patches[i])
		p.attachArtifact(fmt.Sprintf("part %d of %d of the reviewed diff", i+1, len(patches)), patches[i])
	}
	p.noteFiles("Parts of the reviewed diff that are over the limit on attachments", tooMuch, "")
	return nil
}
