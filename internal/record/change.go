package record

import "strings"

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
	LeftRepository = "another repository" // a submodule or a nested clone
)

// A Change says what a run's diff is of. Its paths start at the top of the repository.
type Change struct {
	Base    string        `json:"base"`           // a commit, or git's empty tree where there is none
	Head    string        `json:"head,omitempty"` // under the index or the working tree, the commit checked out, if any
	Of      string        `json:"of"`
	Files   []ChangedFile `json:"files"` // those in the patch
	LeftOut []ChangedFile `json:"left_out,omitempty"`
	Branch  string        `json:"branch,omitempty"` // that the head is on, if any
}

// A ChangedFile is one file of a Change.
type ChangedFile struct {
	Path    string `json:"path"`
	From    string `json:"from,omitempty"` // its path before a rename
	Status  string `json:"status"`         // added, modified, deleted or renamed
	Added   int    `json:"added"`          // lines
	Removed int    `json:"removed"`
	Reason  string `json:"reason,omitempty"` // why it is left out
}

// IsDiff reports whether an attachment is this change's diff, which opens with its base.
func (c Change) IsDiff(attachment string) bool { return strings.HasPrefix(attachment, "Base: "+c.Base) }
