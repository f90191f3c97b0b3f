package agent

import "context"

// trustAnswers counts how often this life's folder-trust dialog was accepted. A CLI that is still
// starting may draw the dialog and then discard what was pressed, so once is not always enough.
type trustAnswers struct {
	count  int
	choice string // the selected line, when the keys were last pressed
}

// mayTrust reports whether v is a folder-trust dialog that council accepts itself: one for a directory that the run made.
// The keys are repeated only while the selection is where it was, since they could otherwise choose another answer.
func (p *pane) mayTrust(v view) bool {
	unmoved := p.answers.count == 0 || p.answers.count < 3 && v.selected() == p.answers.choice
	return p.spec.OwnDir && !p.state.proven() && p.asksTrust(v) && unmoved
}

func (p *pane) giveTrust(ctx context.Context, v view) error {
	p.answers = trustAnswers{p.answers.count + 1, v.selected()}
	return p.press(ctx, p.spec.Kind.TrustKeys...)
}
