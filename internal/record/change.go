package record

import (
	"slices"
	"strings"

	"council/internal/secret"
)

// What the head of a change is.
const (
	OfCommit      = "commit"
	OfIndex       = "index"
	OfWorkingTree = "working-tree"
)

// Why a changed file is listed, and its diff is not shown. Package secret has the reasons for an untracked one.
const (
	LeftLock       = "lock file"
	LeftGenerated  = "generated"
	LeftBinary     = "binary"
	LeftDeleted    = "deleted" // wholly, in a change too large to show its deletions
	LeftLarge      = "too large to compare"
	LeftLongLine   = "a line is too long to show"
	LeftDisguised  = "source code that reads as binary"
	LeftRepository = "another repository" // a nested clone, or a submodule with uncommitted work
)

// A Change says what a run's diff is of. Its paths start at the top of the repository.
type Change struct {
	Base    string        `json:"base"`           // a commit, or git's empty tree where there is none
	Head    string        `json:"head,omitempty"` // under the index or the working tree, the commit checked out, if any
	Of      string        `json:"of"`
	Files   []ChangedFile `json:"files"` // those in the patch
	LeftOut []ChangedFile `json:"left_out,omitempty"`

	Project string `json:"project,omitempty"` // the name of the repository's folder
	Branch  string `json:"branch,omitempty"`  // that the head is on, if any
	Subject string `json:"subject,omitempty"` // a pull request's title, or the newest commit's
	// Parts are the run's files with the patch, if a review takes it in several. Its attachment then has only what comes before the patch.
	Parts []string `json:"parts,omitempty"`
}

// A ChangedFile is one file of a Change.
type ChangedFile struct {
	Path    string `json:"path"`
	From    string `json:"from,omitempty"` // its path before a rename
	Status  string `json:"status"`         // added, modified, deleted or renamed
	Added   int    `json:"added"`          // lines
	Removed int    `json:"removed"`
	Reason  string `json:"reason,omitempty"`  // why it is left out
	Decoded bool   `json:"decoded,omitempty"` // council made its hunks from decoded text, so git's own diff may lack them
}

// Unseen reports whether a file was left out although somebody should have read it, so that a review cannot pass.
func (f ChangedFile) Unseen() bool {
	return !slices.Contains([]string{"", LeftLock, LeftGenerated, LeftBinary, LeftDeleted, secret.IsHidden, secret.IsSecret}, f.Reason)
}

// Patches returns the patch of each part of the run's change.
func (s Start) Patches(load func(path string) string) (parts []string) {
	for _, path := range s.Change.Parts {
		parts = append(parts, load(path))
	}
	// The diff's attachment follows the user's own, and opens with commit messages, which may quote any diff.
	for _, a := range slices.Backward(s.Attachments) {
		if text := load(a.Path); parts == nil && s.Change.IsDiff(text) {
			return []string{strings.TrimLeft(text[max(strings.LastIndex(text, "\n\ndiff --git "), 0):], "\n")}
		}
	}
	return parts
}

// IsDiff reports whether an attachment is this change's diff, which opens with its base.
func (c Change) IsDiff(attachment string) bool { return strings.HasPrefix(attachment, "Base: "+c.Base) }
