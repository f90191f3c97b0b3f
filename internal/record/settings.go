package record

import "time"

// Settings are a run's parameters. They are public, and never change.
type Settings struct {
	Pattern     string        `json:"pattern"`
	Mode        string        `json:"mode"`
	Rounds      int           `json:"rounds"`
	Context     string        `json:"context"`
	Criteria    string        `json:"criteria,omitempty"`
	Web         string        `json:"web"`
	Experiments string        `json:"experiments,omitempty"`
	Style       string        `json:"style"`
	MergeStyle  string        `json:"merge_style"`
	Sections    []string      `json:"sections,omitempty"`
	Words       int           `json:"words"`
	Align       string        `json:"align"`
	Timeout     time.Duration `json:"timeout"`
	Wait        time.Duration `json:"wait"` // for rate limits, in each turn
	MaxTokens   int           `json:"max_tokens,omitempty"`
	Headless    bool          `json:"headless,omitempty"`

	FailOn    string   `json:"fail_on,omitempty"`
	Quick     bool     `json:"quick,omitempty"`
	Check     string   `json:"check,omitempty"`
	InPlace   bool     `json:"in_place,omitempty"`
	Personas  []string `json:"personas,omitempty"`
	Turns     int      `json:"turns,omitempty"`
	Tracks    []string `json:"tracks,omitempty"`
	Roles     []string `json:"roles,omitempty"`
	Route     string   `json:"route,omitempty"`
	AutoRoute bool     `json:"auto_route,omitempty"`
	Memory    bool     `json:"memory,omitempty"`
	Budget    int      `json:"memory_budget,omitempty"`
}

// Values of Settings that code branches on.
const (
	ReadOnly = "read-only"
	Edit     = "edit"
	Neutral  = "neutral"
	Repo     = "repo"
	Live     = "live"
)

// DefaultWait is also the Wait of a stored run that names none.
const DefaultWait = 10 * time.Minute

// MaxRounds is the most rounds that one request may ask for.
const MaxRounds = 20

// Files that more than one package knows by name.
const (
	TaskFile     = "task.md"
	ReportFile   = "council_report.md"
	LaunchFile   = "private/launch.json"
	BaseFile     = "private/base.json" // the changed files as a build found them
	ContractFile = "style.md"
	DiffFile     = "changes.diff"   // what a build changed
	PlanFile     = "caller-plan.md" // the caller's plan, for the lead pattern
)

// Start is the first event.
type Start struct {
	Run         string       `json:"run"`
	Protocol    string       `json:"protocol"` // such as "council/1"; a run in format 1 has version 1 of its pattern
	Topic       string       `json:"topic"`
	Title       string       `json:"title"`   // the task's first words
	Project     string       `json:"project"` // a digest of the project's path
	Follows     string       `json:"follows,omitempty"`
	Continues   string       `json:"continues,omitempty"` // an unfinished run of an earlier protocol, whose replies are attached
	Scripted    bool         `json:"scripted,omitempty"`
	Recorded    bool         `json:"recorded,omitempty"` // the script is a recording of a real model
	Settings    Settings     `json:"settings"`
	Attachments []Attachment `json:"attachments,omitempty"`
	Handouts    []Handout    `json:"handouts,omitempty"`
	Change      *Change      `json:"change,omitempty"`
	Notices     []string     `json:"notices,omitempty"`
}

// A Handout is an image or a long text, which seats get as a file.
type Handout struct {
	Name  string `json:"name"`
	Path  string `json:"path"`            // of its copy
	Image string `json:"image,omitempty"` // its media type, if it is one
}

// An Attachment is a file that every seat sees alike.
type Attachment struct {
	Name string `json:"name"`
	Path string `json:"path"` // of its copy
}
