package report

import (
	"council/internal/record"
	"council/internal/secret"
)

// Masked returns a copy of a run, its digest and its files with their keys masked, for a view that is sent elsewhere.
// Masking the view itself is not enough: a key that was escaped or cut short no longer looks like one.
func Masked(run *record.Run, status record.Status, load Loader) (*record.Run, Digest, Loader) {
	masked := func(path string) string { return secret.MaskedPatch(load(path)) }
	run = secret.MaskedCopy(run)
	return run, NewDigest(run, status, masked), masked
}
