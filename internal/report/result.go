package report

import (
	"path/filepath"
	"strings"

	"council/ballot"
	"council/internal/record"
	"council/transcript"
)

// A Result is what --json prints. Fields may be added, and never changed.
type Result struct {
	Run         string        `json:"run"`
	Dir         string        `json:"dir"`
	Pattern     string        `json:"pattern"`
	Status      record.Status `json:"status"`
	Outcome     []string      `json:"outcome,omitempty"`
	Summary     string        `json:"summary,omitempty"`
	Answer      string        `json:"answer,omitempty"`
	Concerns    []string      `json:"concerns,omitempty"`     // the minor ones that the answer does not take in
	First       *record.Quote `json:"first_answer,omitempty"` // until the run is over
	Independent *independent  `json:"independent,omitempty"`
	Reviewed    *reviewed     `json:"reviewed,omitempty"`
	Findings    []finding     `json:"findings,omitzero"`
	Fixed       []finding     `json:"fixed,omitempty"`
	Verdict     string        `json:"verdict,omitempty"`
	Next        []Step        `json:"next_steps,omitempty"`
	Report      string        `json:"report,omitempty"`
	Fusion      *fused        `json:"fusion,omitempty"`
	Votes       []votes       `json:"votes"`
	Dropped     []string      `json:"dropped"`
	Question    *question     `json:"question,omitempty"`
	Error       string        `json:"error,omitempty"`
	Follows     string        `json:"follows,omitempty"`
	Continues   string        `json:"continues,omitempty"`
	Apply       string        `json:"apply,omitempty"` // the command, while a build waits in its worktree
	Usage       usage         `json:"usage"`
	Scripted    bool          `json:"scripted,omitempty"`
	Head        string        `json:"head"`
}

type independent struct {
	Agreed int `json:"agreed"`
	Of     int `json:"of"`
}

// usage is the run's totals. Tokens and cost are as far as the seats reported them.
type usage struct {
	transcript.Usage
	Calls int `json:"calls"`
	Bytes int `json:"bytes"` // of the prompts
}

type fused struct {
	Path string `json:"path"`
	SHA  string `json:"sha"`
}

type votes struct {
	Round       int `json:"round"`
	Approved    int `json:"approved"`
	Questioning int `json:"questioning"`
	Rejected    int `json:"rejected"`
}

type question struct {
	ID      string          `json:"id"`
	Step    string          `json:"step"`
	Text    string          `json:"text"`
	Choices []string        `json:"choices"`
	Options []record.Choice `json:"options"` // the choices, with what each means and needs
}

// NewResult sums up the run in dir.
func NewResult(dir string, run *record.Run, status record.Status, load Loader) Result {
	r := Result{
		Run: run.Run, Dir: dir, Pattern: run.Settings.Pattern, Status: status, Votes: []votes{}, Dropped: []string{},
		Follows: run.Follows, Continues: run.Continues, Scripted: run.Scripted, Head: run.Head,
	}
	if status.Over() {
		r.Report, r.Outcome = filepath.Join(dir, record.ReportFile), Headline(run, *run.Outcome)
		r.Summary, r.Answer = run.Outcome.Summary, run.Outcome.FullAnswer()
		if review := run.Outcome.Review; review != nil && run.Change != nil {
			r.Reviewed, r.Findings, r.Fixed = newReviewed(*run.Change), newFindings(review.Findings), newFindings(review.Fixed)
			r.Next = nextSteps(run, *review)
		}
		if built := run.Outcome.Inspection; built != nil {
			r.Verdict, r.Findings, r.Fixed = built.Verdict, newFindings(built.Findings), newFindings(built.Fixed)
			if r.Verdict == record.Pass && run.Outcome.Short { // as when the check fails
				r.Verdict = record.Incomplete
			}
		}
		if i := run.Outcome.Independent; i != nil {
			r.Independent = &independent{i.Agreed, i.Of}
		}
		r.Concerns = concerns(*run.Outcome)
	} else {
		r.First = FirstAnswer(run, load)
	}
	r.Usage = usage{Usage: run.Usage(""), Calls: len(run.Turns)}
	for _, t := range run.Turns {
		r.Usage.Bytes += t.Bytes
	}
	if run.Verdict != nil {
		r.Verdict = run.Verdict.Verdict
	}
	if f := run.Fusion; f != nil && len(run.Files[f.Document]) >= 12 {
		r.Fusion = &fused{filepath.Join(dir, f.Document), run.Files[f.Document][:12]}
	}
	for _, c := range run.Counts {
		r.Votes = append(r.Votes, votes{c.Round, c.Number(ballot.Approved), c.Number(ballot.Questioning), c.Number(ballot.Rejected)})
	}
	for _, d := range run.Drops {
		r.Dropped = append(r.Dropped, d.Seat)
	}
	if q, ok := run.Pending(); ok && status == record.Paused {
		r.Question = &question{q.ID, q.Step, strings.TrimSpace(q.Text + "\n" + load(q.Detail)), q.Names(), q.Choices}
	}
	if status == record.Failed {
		r.Error = load(run.Stop.Detail)
	}
	return r
}

func concerns(o record.Outcome) (texts []string) {
	for _, s := range o.Sections {
		for _, b := range s.Blocks {
			if s.Role == record.Reservation && b.Quote != nil {
				texts = append(texts, b.Quote.Text)
			}
		}
	}
	return texts
}
