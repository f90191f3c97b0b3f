package record

import (
	"slices"

	"council/internal/diff"
)

// A Review is what a review of a change concludes.
type Review struct {
	Verdict string `json:"verdict"`
	// Findings are by severity, the refuted ones among them. In a follow-up they include the earlier ones that are not fixed.
	Findings []Finding `json:"findings"`
	Fixed    []Finding `json:"fixed,omitempty"` // of the earlier review
	// Numbered is how many ids this review and those before it gave out, so that none means two defects.
	Numbered int `json:"numbered"`
	// Gaps say what was not seen: who dropped out or did not read it all, a reply that could not be read, a file that nobody was shown.
	Gaps []Quote `json:"gaps,omitempty"`
}

// ReviewTask is the task of a review to which the user gave none.
const ReviewTask = "Review this change."

// The verdicts of a review.
const (
	Pass       = "PASS"
	Fail       = "FAIL"
	Incomplete = "INCOMPLETE"
)

// Judge returns the verdict that the findings and gaps add up to.
func (r Review) Judge(failOn string) string {
	switch {
	case slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Fails(failOn) }):
		return Fail
	case len(r.Gaps) > 0:
		return Incomplete
	}
	return Pass
}

// EarlierFindingsFile has, as a Review, the findings that a follow-up looks at again and how many were ever numbered.
const EarlierFindingsFile = "earlier/findings.json"

// DismissedFile has, as a Review, the findings that the user had dismissed in the project when the run began.
const DismissedFile = "dismissed.json"

// RulesFolder has the attachments with the project's rules for reviewers.
const RulesFolder = "rules"

// Severities lists the severities, the worst first.
var Severities = []string{"critical", "high", "medium", "low"}

// AtLeast reports whether a severity is as bad as another, or worse.
func AtLeast(severity, other string) bool {
	return slices.Index(Severities, severity) <= slices.Index(Severities, other)
}

// A Standing is how a finding came through the checks.
type Standing string

// The standings.
const (
	Confirmed   Standing = "confirmed"   // two or more stand behind it, and none refutes
	Refuted     Standing = "refuted"     // only its one finder stands behind it, and two or more refute
	Disputed    Standing = "disputed"    // any other refutation
	Fixed       Standing = "fixed"       // of an earlier finding
	Dismissed   Standing = "dismissed"   // by the user, for this defect at this code
	Unconfirmed Standing = "unconfirmed" // the rest
)

// A Finding is one defect, as everyone who reported it and examined it saw it.
type Finding struct {
	ID     string   `json:"id"`
	Status Standing `json:"status"`
	// Report is the one of Reports that stands for all, with the highest of their severities, and the origin that all add up to.
	Report
	Reports []Report `json:"reports"`
	Checks  []Check  `json:"checks,omitempty"`
	Reason  string   `json:"reason,omitempty"`  // the user's, for a dismissal
	Earlier bool     `json:"earlier,omitempty"` // it is from the review that this one follows up
}

// A Report is one reviewer's words about a defect.
type Report struct {
	By       string `json:"by"`
	Turn     string `json:"turn,omitempty"` // empty if it is in an earlier run
	Severity string `json:"severity"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	// Anchored means that code found the quote at that line; Code is then that line as the file has it.
	Anchored bool   `json:"anchored"`
	Code     string `json:"code"`
	Title    string `json:"title"`
	Why      string `json:"why"`
	Fix      string `json:"fix"`

	Origin string    `json:"origin,omitempty"` // New, Unfixed or Older; empty in a stored run that did not ask
	Old    bool      `json:"old,omitempty"`    // Line is a removed line, and counts in the file as it was
	Hunk   diff.Hunk `json:"hunk,omitempty"`   // an anchored line, among its neighbours
	Proof  *Proof    `json:"proof,omitempty"`
	// FileTag stands for the content of the file in which the quote was not found, so that a dismissal ends when that changes.
	FileTag string `json:"file_tag,omitempty"`
}

// Where a defect comes from.
const (
	New     = "new"     // the change brings it
	Unfixed = "unfixed" // the change claims to mend it, and does not
	Older   = "older"   // it was there before, and fails nothing
)

// A Check is what a reviewer said of a finding that it was asked to examine.
type Check struct {
	By       string `json:"by"`
	Turn     string `json:"turn"`
	Says     string `json:"says"` // CONFIRMED, REFUTED or UNSURE; of an earlier finding, PRESENT, FIXED or UNSURE
	Evidence string `json:"evidence"`
	Origin   string `json:"origin,omitempty"`
}

// Upholds reports whether the check says that the defect is there.
func (c Check) Upholds() bool { return c.Says == "CONFIRMED" || c.Says == "PRESENT" }

// Denies reports whether the check says that the defect is not there.
func (c Check) Denies() bool { return c.Says == "REFUTED" || c.Says == "FIXED" }

// Fails reports whether the finding fails a change.
func (f Finding) Fails(failOn string) bool {
	return f.Stands() && f.Origin != Older && AtLeast(f.Severity, failOn)
}

// Stands reports whether the finding is neither refuted, fixed nor dismissed.
func (f Finding) Stands() bool {
	return f.Status != Refuted && f.Status != Fixed && f.Status != Dismissed
}

// Finders lists the reviewers who reported the finding.
func (f Finding) Finders() (names []string) {
	for _, r := range f.Reports {
		if !slices.Contains(names, r.By) {
			names = append(names, r.By)
		}
	}
	return names
}

// Sides counts the checks that uphold the finding, and those that deny it.
func (f Finding) Sides() (upholding, denying int) {
	for _, c := range f.Checks {
		if c.Upholds() {
			upholding++
		} else if c.Denies() {
			denying++
		}
	}
	return upholding, denying
}
