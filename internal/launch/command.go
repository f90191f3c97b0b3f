package launch

import (
	"context"
	"fmt"

	"council/internal/chamber"
)

// AttachCheck runs the --check of a question in the user's directory, and attaches what it prints.
func (p *Plan) AttachCheck(ctx context.Context) error {
	run, err := chamber.Shell(ctx, p.Launch.Cwd, p.Check, p.Start.Settings.Timeout, MaxFile/2)
	if err != nil {
		return fmt.Errorf("--check: %w", err)
	}
	p.attachLog(textFile{Name: "the output of the check", Data: []byte("$ " + p.Check + "\n" + run.Output)})
	return nil
}
