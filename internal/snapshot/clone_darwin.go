package snapshot

import "golang.org/x/sys/unix"

// clone copies a file without copying its bytes, where the file system can.
func clone(from, to string) bool { return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) == nil }
