package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"council/internal/change"
	"council/internal/hint"
)

// Review is Start on a change. As with git, words are a range and then paths, and a word that names a file is a path.
func (d Driver) Review(ctx context.Context, r Request, words, paths []string) (State, error) {
	o := &r.Options
	err := o.Set("pattern", "review")
	for i, word := range words {
		_, missing := os.Lstat(d.files(ctx).Path(word))
		switch {
		case missing == nil && !change.IsRevision(d.Dir, word):
			err = errors.Join(err, o.Set("path", word))
		case i == 0 && !o.Given("diff") && !strings.ContainsAny(word, " \n"):
			err = errors.Join(err, o.Set("diff", word))
		default:
			return State{}, hint.With(fmt.Errorf("%q is no path, and a review takes one range", word),
				"paths go after --, and what to look for in --criteria")
		}
	}
	for _, path := range paths {
		err = errors.Join(err, o.Set("path", path))
	}
	if err != nil {
		return State{}, err
	}
	return d.Start(ctx, r)
}
