package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/form"
	"council/internal/inert"
	"council/transcript"
)

// Event types, each with the type of its data.
const (
	Started   = "start"      // Start
	Resumed   = "resume"     // none
	SentTurn  = "sent"       // Sent
	EndedTurn = "turn"       // Result
	Stepped   = "step"       // whatever the pattern derived
	Wrote     = "document"   // Document
	Fused     = "fusion"     // Fusion
	Counted   = "count"      // Count
	Judged    = "verdict"    // Verdict
	Ran       = "experiment" // Experiment
	Asked     = "question"   // Question
	Answered  = "answer"     // Answer
	Dropped   = "drop"       // Drop
	Replaced  = "replace"    // Drop, of a seat whose name a newcomer takes over
	Noted     = "note"       // string
	Saved     = "state"      // none; only a file under StateDir
	Stopped   = "stop"       // Stop
	Finished  = "finish"     // Finish
)

// Known reports whether this program has an event type. Any other changes nothing but the run's files.
func Known(kind string) bool {
	return isStep(kind) || slices.Contains([]string{Started, Resumed, SentTurn, EndedTurn, Asked, Answered, Saved, Stopped, Finished}, kind)
}

func isStep(kind string) bool {
	return slices.Contains([]string{Stepped, Ran, Dropped, Replaced}, kind) || derivable(kind)
}

// derivable events are not acted on: lost in a crash, they would only be derived again.
func derivable(kind string) bool {
	return slices.Contains([]string{Fused, Counted, Wrote, Judged, Noted}, kind)
}

// Same reports whether two values are recorded alike.
func Same(a, b any) bool {
	x, err := json.Marshal(a)
	y, err2 := json.Marshal(b)
	return err == nil && err2 == nil && bytes.Equal(x, y)
}

// StateDir holds <key>/<version>.json. The last version recorded for a key is in force.
const StateDir = "private/state/"

// Sent is recorded before a prompt leaves.
type Sent struct {
	Seat   string   `json:"seat"`
	Phase  string   `json:"phase"` // the turn's folder under turns/
	Prompt string   `json:"prompt"`
	Nonce  string   `json:"nonce"`
	Bytes  int      `json:"bytes"`
	Memory string   `json:"memory,omitempty"` // equal for turns of one session
	Gave   []string `json:"gave,omitempty"`   // what the prompt carried that the session need not get again
	Acks   string   `json:"acks,omitempty"`   // the document that the reply must acknowledge
	Beside string   `json:"beside,omitempty"` // and another
}

// Result is how a turn ended. With a Fault it counts for nothing.
type Result struct {
	Reply   string           `json:"reply,omitempty"`
	Partial string           `json:"partial,omitempty"` // what the model had written before a fault
	Fault   string           `json:"fault,omitempty"`   // the class only
	Lasting bool             `json:"lasting,omitempty"` // the fault would only recur, so no second attempt follows
	Problem string           `json:"problem,omitempty"` // what is wrong with the reply's form
	Detail  string           `json:"detail,omitempty"`  // the private file with the raw error
	Reading json.RawMessage  `json:"reading,omitempty"`
	Script  bool             `json:"script,omitempty"`  // the reply is an experiment, in place of the form
	Restate bool             `json:"restate,omitempty"` // it ignores the style
	Doubts  []form.Doubt     `json:"doubts,omitempty"`  // if any, Reading is no approval, and a clarification may replace it
	Notes   []string         `json:"notes,omitempty"`
	Changed []string         `json:"changed,omitempty"` // paths that changed during a read-only turn
	Masked  []string         `json:"masked,omitempty"`  // private files, each with one of those paths that names a vendor
	Millis  int64            `json:"millis"`
	Usage   transcript.Usage `json:"usage,omitzero"`
}

// A Document is text that the engine derived and stored.
type Document struct {
	Path string `json:"path"`
	Kind string `json:"kind,omitempty"` // the word in its ACK: FUSION, MOTION, DRAFT, RESOLUTION or TASKS
	Tag  string `json:"tag"`
	Text string `json:"-"`
}

// Tag is what a reply acknowledges of a document with this text.
func Tag(text string) string { return fusion.Tag(text) }

// Block is the document as a prompt carries it.
func (d Document) Block(run string) string {
	return inert.Block(d.Kind, fmt.Sprintf(`run="%s" sha="%s"`, run, d.Tag), strings.TrimRight(d.Text, "\n"))
}

// CheckAcks fails unless reply opens by acknowledging these very documents.
func CheckAcks(run, reply string, documents ...Document) error {
	spec := form.Spec{Ends: []string{"END-OF-VOTE", "END-OF-DISCUSSION", "END-OF-RATIFICATION", "END-OF-EXAMINATION"}}
	acks := spec.Read(reply).Acks()
	for i, d := range documents {
		at := slices.IndexFunc(acks, func(a form.Ack) bool { return a.Document == d.Kind })
		if at < 0 || acks[at].Run != run || acks[at].Tag != d.Tag {
			return fmt.Errorf("its %s line must be ACK %s, then the run and sha of that block's opening tag", []string{"first", "second"}[min(i, 1)], d.Kind)
		}
	}
	return nil
}

// Fusion ties the fused document to the plans in it.
type Fusion struct {
	Document string   `json:"document"`
	Plans    []string `json:"plans"` // turns
	fusion.Fusion
}

// A Count is one round of ballots.
type Count struct {
	Ballots []string `json:"ballots"` // turns
	ballot.Tally
	// Voted and Rows are only in stored runs that voted row by row: what was voted on, and every option after the count.
	Voted Motion       `json:"voted,omitempty"`
	Rows  []fusion.Row `json:"rows,omitempty"`
}

// A Motion is one option for every row.
type Motion []Clause

// A Clause is a row's option in a motion.
type Clause struct {
	Row   string `json:"row"`
	Topic string `json:"topic"`
	fusion.Option
}

// A Verdict is what a panel's reviews add up to.
type Verdict struct {
	Reviews []string `json:"reviews"` // turns
	Verdict string   `json:"verdict"`
}

// A Question is a checkpoint. Its first choice is the recommended one.
type Question struct {
	ID      string   `json:"id"`
	Step    string   `json:"step"`
	Text    string   `json:"text"`
	Choices []Choice `json:"choices"`
	// Unattended is the choice taken when nobody can be asked; without it the run pauses.
	Unattended string `json:"unattended,omitempty"`
	// NeedsUser means that --yes cannot answer.
	NeedsUser bool `json:"needs_user,omitempty"`
	// StopFinishes means that "stop" lets the run finish. Otherwise it pauses the run.
	StopFinishes bool   `json:"stop_finishes,omitempty"`
	Detail       string `json:"detail,omitempty"` // a private file with more of the text
}

// A Choice is one answer to a question.
type Choice struct {
	Name  string `json:"name"`
	Means string `json:"means"`
	Input string `json:"input,omitempty"` // what text it needs, if any
	// Optional means that it can do without that text.
	Optional bool `json:"optional,omitempty"`
}

// Choice finds a choice by name.
func (q Question) Choice(name string) (Choice, bool) {
	i := slices.IndexFunc(q.Choices, func(c Choice) bool { return c.Name == name })
	if i < 0 {
		return Choice{}, false
	}
	return q.Choices[i], true
}

// Names lists the choices' names.
func (q Question) Names() []string {
	var names []string
	for _, c := range q.Choices {
		names = append(names, c.Name)
	}
	return names
}

// An Answer settles a question. A later answer to the same step replaces it.
type Answer struct {
	Choice string `json:"choice"`
	Text   string `json:"text,omitempty"`
	By     string `json:"by"` // "user", or the flag that answered
}

// A Drop takes a seat out of the run.
type Drop struct {
	Seat  string `json:"seat"`
	Fault string `json:"fault"`
}

// A Stop leaves a run unfinished and resumable.
type Stop struct {
	Status   Status `json:"status"`
	Question string `json:"question,omitempty"` // its step, when paused
	Detail   string `json:"detail,omitempty"`   // the private file with the cause
}

// Finish ends a run. Its outcome is the result of the step it is recorded under.
type Finish struct {
	Status Status `json:"status"`
	Report string `json:"report"`
	Gist
}

// A Gist is as much of an outcome as a list of runs shows. A stored run's Finish may lack it.
type Gist struct {
	Label   string `json:"label,omitempty"` // such as "Agreed" or "Blocked"
	Verdict string `json:"verdict,omitempty"`
	Short   bool   `json:"short,omitempty"`
	Summary string `json:"summary,omitempty"` // on one line, and cut if long
}
