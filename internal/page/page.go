// Package page writes a run as one HTML file that is safe to send. It shows nothing
// from private/ and no path of the sender's, and the page has no script and makes no request.
package page

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"council/fusion"
	"council/internal/inert"
	"council/internal/record"
	"council/internal/report"
	"council/internal/runs"
	"council/internal/verify"
)

//go:embed parts
var files embed.FS

// A part is an entry of the contents. Its ID names its template, and it is left out if that writes nothing.
type part struct {
	ID, Title string
	Body      template.HTML
}

// parts are in the order of the page. The audit trail is last, because it links back to wherever a turn was cited.
var parts = []part{
	{ID: "asked", Title: "What was asked"},
	{ID: "gaps", Title: report.GapsTitle},
	{ID: "findings", Title: report.FindingsTitle},
	{ID: "older", Title: report.OlderTitle},
	{ID: "full", Title: report.FullTitle},
	{ID: "fixed", Title: report.FixedTitle},
	{ID: "refuted", Title: report.RefutedTitle},
	{ID: "answer", Title: "The answer in full"},
	{ID: "dissent", Title: "Who objects"},
	{ID: "yours", Title: "Still yours to decide"},
	{ID: "alone", Title: "What each answered alone"},
	{ID: "moves", Title: "Who changed their mind"},
	{ID: "revisions", Title: "What the votes changed"},
	{ID: "evidence", Title: "The evidence"},
	{ID: "audit", Title: "Audit trail"},
}

// A view is what the templates see.
type view struct {
	report.Digest
	Run       *record.Run
	Lang      string
	Opening   string           // of a question that would fill the first screen
	Waiting   *record.Question // at which the run is paused
	Unagreed  bool             // the summary is that of a draft which the vote did not carry
	Courses   []course
	Revisions []revision
	Plans     []plan
	Legend    []string
	Top       template.HTML
	Checks    verify.Checks
	Parts     []part
}

// A plan is what one researcher answered before it saw the others.
type plan struct{ Seat, Turn, Recommends, Answer string }

// Render returns the page of a run, finished or not.
func Render(r *runs.Run, checks verify.Checks) ([]byte, error) {
	s := newSource(r)
	v := s.view()
	v.Checks = slices.DeleteFunc(slices.Clone(checks), func(c verify.Check) bool { return c.Result == verify.Noted && c.Name == "head" })
	t, err := template.New("").Funcs(s.funcs()).ParseFS(files, "parts/*")
	if err != nil {
		return nil, err
	}
	var discussion string
	for _, p := range append([]part{{ID: "top", Title: "The verdict"}}, parts...) {
		var body strings.Builder
		s.part = p.Title
		if err := t.ExecuteTemplate(&body, p.ID, v); err != nil {
			return nil, err
		}
		if p.Body = trusted(strings.TrimSpace(body.String())); p.ID == "top" {
			v.Top = p.Body
		} else if p.Body != "" {
			v.Parts = append(v.Parts, p)
		}
		if slices.Contains([]string{"top", "answer", "dissent", "yours", "moves", "revisions"}, p.ID) {
			discussion += body.String()
		}
	}
	v.Legend = legend(v.Run, discussion, v.Question)
	var out bytes.Buffer
	err = t.ExecuteTemplate(&out, "page.html", v)
	return out.Bytes(), err
}

func (s *source) view() view {
	v := view{Digest: s.Digest(), Run: s.Run.Run, Courses: courses(s.Run.Run), Revisions: s.revisions()}
	v.Lang = language(v.Question, v.Summary, record.Outcome{Sections: v.Answer}.Words(record.TheAnswer))
	if v.Review != nil {
		v.Question = cmp.Or(v.Review.Of, report.Title(record.ReviewTask, s.Change))
	}
	v.Opening = opening(s.clean(v.Question))
	if o := s.Outcome; o != nil {
		v.Unagreed = o.Status == record.NoConsensus && o.Draft != "" && o.Words(record.Ruling) == ""
	}
	if q, ok := s.Pending(); ok {
		v.Waiting = &q
	}
	if s.Fusion != nil {
		for _, id := range s.Fusion.Plans {
			if t := s.Turns[id]; t.Usable() {
				answer := fusion.Plan{Text: s.load(t.Reply)}.Answer(s.Settings.Sections)
				v.Plans = append(v.Plans, plan{t.Seat, id, follow(s.Run.Run, t).Began, answer})
			}
		}
		if !slices.ContainsFunc(v.Plans, func(p plan) bool { return !s.quotesWhole(v.Answer, p) }) {
			v.Plans = nil // the answer is the plans themselves, as an opinion's is
		}
		// The merged document is the plans and their differences again.
		v.Audit = slices.DeleteFunc(v.Audit, func(a record.Section) bool { return a.Blocks[0].File == s.Fusion.Document })
	}
	return v
}

// quotesWhole reports whether the sections have all that a plan answered.
func (s *source) quotesWhole(sections []record.Section, p plan) bool {
	return slices.ContainsFunc(sections, func(section record.Section) bool {
		return slices.ContainsFunc(section.Blocks, func(b record.Block) bool {
			return b.Quote != nil && b.Quote.Turn == p.Turn && s.clean(b.Quote.Text) == p.Answer
		})
	})
}

// The most of a question, in bytes and in lines, that leaves room for the answer on a phone's first screen.
const (
	questionBytes = 640
	questionLines = 6
)

// opening is how a long question begins, up to the end of a word. It is empty for one that fits.
func opening(question string) string {
	lines := strings.Split(question, "\n")
	if len(question) <= questionBytes && len(lines) <= questionLines {
		return ""
	}
	head := inert.Line(strings.Join(lines[:min(len(lines), questionLines/2)], " "))
	if len(head) > questionBytes/2 {
		head = strings.ToValidUTF8(head[:questionBytes/2], "")
		endsWord := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("。、，", r) }
		if end := strings.LastIndexFunc(head, endsWord); end > 0 {
			head = head[:end]
		}
	}
	return head + " …"
}
