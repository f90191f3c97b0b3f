//go:build !darwin

package snapshot

// clone is not needed on Linux, where io.Copy shares a file's blocks if the file system can.
func clone(_, _ string) bool { return false }
