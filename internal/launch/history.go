package launch

import (
	"cmp"
	"regexp"

	"council/internal/git"
	"council/internal/snapshot"
)

// addHistory gives the snapshot at root its latest commits, with their files and without their authors.
func addHistory(root string, s snapshot.Spec) error {
	log, err := git.At(s.Project).Output("log", "-n", "100", "--no-show-signature", "--no-color", "--no-renames", "--name-status",
		"--format=%ncommit %h, %as%n%w(0,4,4)%B", "--end-of-options", cmp.Or(s.Tree.Commit, "HEAD"), "--")
	if err != nil {
		return nil //nolint:nilerr // a project that is not in git, or has no commit, has no history
	}
	credit := regexp.MustCompile(`(?im)^ +([\w-]+-by:.*|[\w-]+:.*<\S+@\S+>.*)\n`)
	return snapshot.AddExtras(root, map[string]string{snapshot.History + "/log.txt": credit.ReplaceAllString(log, "")}, nil)
}
