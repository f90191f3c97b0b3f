package report

import (
	"cmp"

	"council/internal/record"
)

// reviewed and finding are a review's part of the Result.
type reviewed struct {
	Base    string   `json:"base"`
	Head    string   `json:"head"`
	Of      string   `json:"of"` // whether it is that commit, or the index or working tree on top of it
	Files   []string `json:"files"`
	LeftOut []string `json:"left_out"`
}

type finding struct {
	ID          string          `json:"id"`
	Severity    string          `json:"severity"`
	Status      record.Standing `json:"status"`
	Path        string          `json:"path"`
	Line        int             `json:"line"`
	Anchored    bool            `json:"anchored"`
	Code        string          `json:"code"`
	Title       string          `json:"title"`
	Why         string          `json:"why"`
	Fix         string          `json:"fix"`
	FoundBy     int             `json:"found_by"`
	ConfirmedBy int             `json:"confirmed_by"`
	RefutedBy   int             `json:"refuted_by"`
	Earlier     bool            `json:"earlier,omitempty"`
	Reason      string          `json:"reason,omitempty"` // of a dismissal
	Origin      string          `json:"origin"`
	Side        string          `json:"side"`
	Reports     []oneReport     `json:"reports,omitzero"`
	Proof       *record.Proof   `json:"proof"`
}

type oneReport struct {
	By       string        `json:"by"`
	Severity string        `json:"severity"`
	Origin   string        `json:"origin"`
	Path     string        `json:"path"`
	Line     int           `json:"line"`
	Side     string        `json:"side"`
	Anchored bool          `json:"anchored"`
	Code     string        `json:"code"`
	Title    string        `json:"title"`
	Why      string        `json:"why"`
	Fix      string        `json:"fix"`
	Proof    *record.Proof `json:"proof"`
}

// origin is new for a stored report that has none, since that is how it was judged.
func origin(r record.Report) string { return cmp.Or(r.Origin, record.New) }

func side(r record.Report) string {
	if r.Old {
		return "old"
	}
	return "new"
}

func newReviewed(c record.Change) *reviewed {
	paths := func(files []record.ChangedFile) []string {
		all := []string{}
		for _, f := range files {
			all = append(all, f.Path)
		}
		return all
	}
	return &reviewed{c.Base, c.Head, c.Of, paths(c.Files), paths(c.LeftOut)}
}

func newFindings(findings []record.Finding) []finding {
	all := []finding{}
	for _, f := range findings {
		upholding, denying := f.Sides()
		reports := []oneReport{}
		for _, r := range f.Reports {
			reports = append(reports, oneReport{
				By: r.By, Severity: r.Severity, Origin: origin(r), Path: r.Path, Line: r.Line, Side: side(r), Anchored: r.Anchored,
				Code: r.Code, Title: r.Title, Why: r.Why, Fix: r.Fix, Proof: r.Proof,
			})
		}
		all = append(all, finding{
			ID: f.ID, Severity: f.Severity, Status: f.Status, Path: f.Path, Line: f.Line, Anchored: f.Anchored, Code: f.Code,
			Title: f.Title, Why: f.Why, Fix: f.Fix, FoundBy: len(f.Finders()), ConfirmedBy: upholding, RefutedBy: denying,
			Earlier: f.Earlier, Reason: f.Reason, Origin: origin(f.Report), Side: side(f.Report), Reports: reports, Proof: f.BestProof(),
		})
	}
	return all
}
