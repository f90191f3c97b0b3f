package durable

import "testing"

// OnSync puts flush in the place of a directory's flush, for the length of a test.
func OnSync(t *testing.T, flush func(dir string) error) {
	before := syncDir
	syncDir = flush
	t.Cleanup(func() { syncDir = before })
}
