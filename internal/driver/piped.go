package driver

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"council/internal/hint"
	"council/internal/launch"
	"council/internal/textfile"
)

// piped returns what is piped or redirected to a question, unless standard input has another use.
func (s *start) piped(ctx context.Context) ([]byte, error) {
	in, isFile := s.In.(*os.File)
	if !s.AttachPiped || !isFile || s.reviews() {
		return nil, nil
	}
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	isInput := func(path string) bool {
		named, err := os.Stat(s.Options.Files().Path(path))
		return path == "-" || err == nil && os.SameFile(info, named)
	}
	paths := append([]string{s.TaskFile, s.Options.Plan, s.Config}, s.Options.Artifacts...)
	if info.Mode()&fs.ModeCharDevice != 0 || slices.ContainsFunc(paths, isInput) {
		return nil, nil
	}
	patience := textfile.Patience{First: 5 * time.Second, Next: 10 * time.Second, Whole: s.Options.Timeout}
	data, err := textfile.Piped(ctx, in, launch.MaxFile, patience)
	if !errors.Is(err, textfile.ErrStillOpen) {
		return data, hint.With(err, "pipe less, such as the end of a log: tail -n 5000")
	}
	told := "Standard input has not ended, so only what came so far is attached."
	if len(data) == 0 {
		told = "Standard input is open but silent, so nothing from it is attached."
	}
	s.terminal().Warn(told + " To wait for its end, add --artifact -.")
	return data, nil
}
