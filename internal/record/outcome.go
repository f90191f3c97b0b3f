package record

import (
	"cmp"
	"slices"
	"strings"

	"council/internal/form"
)

// A Status is where a run stands.
type Status string

// The statuses. The first three are those of a finished run.
const (
	Consensus   Status = "consensus"
	NoConsensus Status = "no_consensus"
	Done        Status = "finished"
	Paused      Status = "paused"
	Running     Status = "running"
	Interrupted Status = "interrupted"
	Failed      Status = "failed"
)

// Words is the status as a person reads it.
func (s Status) Words() string { return strings.ReplaceAll(string(s), "_", " ") }

// Over reports whether a run with this status has its report.
func (s Status) Over() bool { return s == Consensus || s == NoConsensus || s == Done }

// Final reports whether no resume can take a run with this outcome further.
func (o *Outcome) Final() bool { return o != nil && o.Extend == "" }

// OutcomeVersion is the Version of the outcomes that this program records.
const OutcomeVersion = 1

// An Outcome is what a pattern concludes. Everything downstream shows it without knowing the pattern, and parses none of its text.
type Outcome struct {
	Version  int         `json:"version,omitempty"` // see Run.Upgraded for an outcome without one
	Status   Status      `json:"status"`
	Headline []string    `json:"headline"`        // the opening lines for --json and a follow-up; a report shows Vote and Notes instead
	Vote     string      `json:"vote,omitempty"`  // the final vote in a sentence, which counts the dropped seats too
	Notes    []string    `json:"notes,omitempty"` // what else bears on how far to trust the answer
	Check    CheckResult `json:"check,omitempty"`
	Short    bool        `json:"short,omitempty"`    // blocked, or otherwise short of what was asked
	Extend   string      `json:"extend,omitempty"`   // the question that more rounds would answer
	Criteria string      `json:"criteria,omitempty"` // as refined by the end

	// Summary and Answer are the written answer, if there is one, and Draft the document that holds both.
	Summary     string       `json:"summary,omitempty"`
	Answer      string       `json:"answer,omitempty"`
	Draft       string       `json:"draft,omitempty"`
	Independent *Independent `json:"independent,omitempty"`
	Revisions   []Revision   `json:"revisions,omitempty"`
	Review      *Review      `json:"review,omitempty"`
	Inspection  *Review      `json:"inspection,omitempty"` // of what the run built

	// Unfinished means that a build is Short whatever its Inspection says, as when a task did not finish.
	Unfinished bool `json:"unfinished,omitempty"`

	// FirstDecision stands for the summary in an old run that voted on a table of decisions.
	FirstDecision string `json:"-"`

	Sections []Section `json:"sections"`
	Appendix []Section `json:"appendix,omitempty"` // stands after the process
}

// A CheckResult says what is wrong with a build's check. It is empty if nothing is, or if there was no check.
type CheckResult string

// The results.
const (
	CheckFails    CheckResult = "fails"
	CheckDoubtful CheckResult = "doubtful" // it passes, but it did so before the build, or a builder changed it
)

// Note adds lines to both the headline and the notes.
func (o *Outcome) Note(lines ...string) {
	o.Headline, o.Notes = append(o.Headline, lines...), append(o.Notes, lines...)
}

// Locate says where a build worked. The sentence with the local path goes only into the appendix,
// since the short report is passed on. onTop is empty, or a clause that names an earlier build.
func (o *Outcome) Locate(sentence, run string, changed, inPlace bool, onTop string) {
	note := "The changes are in a worktree" + onTop + "; nothing was committed, and council apply " + run + " brings them into the project."
	if !changed {
		note = "No file was changed" + onTop + "."
	} else if inPlace {
		note = "The changes are in the project, in place" + onTop + "; nothing was committed."
	}
	o.Notes = append(o.Notes, note)
	o.Appendix = append(o.Appendix, Section{Title: "Where the build worked", Blocks: []Block{{Text: sentence}}})
}

// NameTracks notes what each track's id stands for, from a table that opens with the id and the topic.
func (o *Outcome) NameTracks(t Table) {
	var tracks []string
	for _, r := range t.Rows {
		tracks = append(tracks, strings.Join(r.Cells[:min(len(r.Cells), 2)], " is "))
	}
	o.Notes = append(o.Notes, "A pair worked on each track: "+strings.TrimSuffix(strings.Join(tracks, "; "), ".")+".")
}

// FullAnswer is the written answer, or else the words of the sections that are the answer.
func (o *Outcome) FullAnswer() string { return cmp.Or(o.Answer, o.Words(TheAnswer)) }

// Independent is the most plans with one recommendation, before anyone saw another's.
type Independent struct {
	Agreed int `json:"agreed"`
	Of     int `json:"of"`
	// ByWording means that no clerk compared them, so only the same words count as the same.
	ByWording bool `json:"by_wording,omitempty"`
}

// A Revision is what an author made of a round of ballots, or of the user's decision after it.
type Revision struct {
	Round    int       `json:"round"`
	From     string    `json:"from"` // documents
	To       string    `json:"to"`
	Turn     string    `json:"turn"`
	Concerns []Concern `json:"concerns,omitempty"`
	Decided  bool      `json:"decided,omitempty"`
}

// A Concern is one that a voter raised, with the author's response.
type Concern struct {
	ID       string `json:"id"`
	By       string `json:"by"`
	Turn     string `json:"turn"`
	Blocking bool   `json:"blocking,omitempty"`
	Text     string `json:"text"`
	Applied  bool   `json:"applied,omitempty"`
	Response string `json:"response,omitempty"`
}

// Words returns what is said in the sections with a role, without saying by whom.
func (o Outcome) Words(role string) string {
	var parts []string
	for _, s := range o.Sections {
		if s.Role != role {
			continue
		}
		for _, b := range s.Blocks {
			if b.Quote != nil {
				parts = append(parts, b.Quote.Text)
			} else if b.Table != nil {
				for _, row := range b.Table.Rows {
					parts = append(parts, strings.Join(row.Cells, " | "))
				}
			}
		}
	}
	return strings.Join(slices.Compact(parts), "\n\n")
}

// Roles that a section can have.
const (
	TheAnswer   = "answer"
	Dissent     = "dissent"
	Ruling      = "ruling"      // the user's own decision
	Reservation = "reservation" // a minor concern about the answer as it stands
	Open        = "open"        // points on which the researchers still differ
	Questions   = "questions"   // for the user
	Parallel    = "parallel"    // its quotes are best read side by side
)

// A Section is a titled part of a report. One without blocks is not shown.
type Section struct {
	Title  string  `json:"title"`
	Role   string  `json:"role,omitempty"`
	Blocks []Block `json:"blocks"`
}

// A Block has one of its fields set.
type Block struct {
	Text  string `json:"text,omitempty"` // the engine's own words
	Quote *Quote `json:"quote,omitempty"`
	Table *Table `json:"table,omitempty"`
	Code  string `json:"code,omitempty"`
	File  string `json:"file,omitempty"` // a document to include
}

// A Quote is somebody's own words, tied to the turn they come from.
type Quote struct {
	By   string `json:"by"`
	Turn string `json:"turn,omitempty"` // empty for the user's words
	Text string `json:"text"`
}

// A Table has rows that may each be tied to a turn.
type Table struct {
	Head []string `json:"head"`
	Rows []Row    `json:"rows"`
	// Requests means that the rows are the reviewers' own requests, which the text above the table sums up.
	Requests bool `json:"requests,omitempty"`
}

// A Row is one line of a table.
type Row struct {
	Cells []string `json:"cells"`
	Turn  string   `json:"turn,omitempty"`
}

// Add appends a row.
func (t *Table) Add(turn string, cells ...string) { t.Rows = append(t.Rows, Row{cells, turn}) }

// Grid is the head and then each row's cells.
func (t *Table) Grid() [][]string {
	rows := [][]string{t.Head}
	for _, r := range t.Rows {
		rows = append(rows, r.Cells)
	}
	return rows
}

// Say adds the engine's words.
func (s *Section) Say(text string) { s.Blocks = append(s.Blocks, Block{Text: text}) }

// Quote adds somebody's words, if there are any.
func (s *Section) Quote(by, turn, text string) {
	if text != "" {
		s.Blocks = append(s.Blocks, Block{Quote: &Quote{by, turn, text}})
	}
}

// QuoteField is Quote for a field that a model must fill in even if it has nothing to list. There "none" is no dissent or question.
func (s *Section) QuoteField(by, turn, text string) {
	if s.Role == "" || s.Role == TheAnswer || s.Role == Ruling || s.Role == Parallel || !form.None(text) {
		s.Quote(by, turn, text)
	}
}

// Table adds a table, if it has rows.
func (s *Section) Table(t Table) {
	if len(t.Rows) > 0 {
		s.Blocks = append(s.Blocks, Block{Table: &t})
	}
}

// Code adds preformatted text, if there is any.
func (s *Section) Code(text string) {
	if text != "" {
		s.Blocks = append(s.Blocks, Block{Code: text})
	}
}
