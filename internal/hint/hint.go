// Package hint lets an error carry what to try next.
package hint

import "errors"

type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

// With adds a hint to err, unless err is nil or has one.
func With(err error, hint string) error {
	if err == nil || Of(err) != "" {
		return err
	}
	return hinted{err, hint}
}

// Of returns err's hint, or "".
func Of(err error) string {
	var h hinted
	errors.As(err, &h)
	return h.hint
}
