// Package agent seats the agent CLIs. A kind is data; a Seat is one session of
// a kind, in a Herdr pane or as a subprocess.
package agent

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"council/internal/inert"
	"council/transcript"
)

// How far a kind is held read-only.
const (
	Enforced   = "enforced"
	Partial    = "partial"
	Unenforced = "none"
)

// A Sort is what manner of program a kind is. It is decided once, when the kind is loaded.
type Sort string

// The sorts. Their names are stored in a run's launch.
const (
	AgentCLI     Sort = "cli"     // its replies are read from its transcript or its event stream
	ScreenCLI    Sort = "screen"  // its replies can only be read from its pane
	PlainCommand Sort = "command" // the user's own: prompt on stdin, reply on stdout
	APIModel     Sort = "api"     // a model over HTTP, with no program of its own
)

// A Kind describes one agent CLI. docs/agents.md explains the keys.
type Kind struct {
	Name       string   `toml:"-" json:"name"`
	Sort       Sort     `toml:"-" json:"sort"`
	Extends    string   `toml:"extends" json:"-"`
	Command    []string `toml:"command" json:"command,omitempty"`
	Executable string   `toml:"executable" json:"executable,omitempty"`
	Format     string   `toml:"format" json:"format,omitempty"`
	ReadOnly   string   `toml:"read_only" json:"read_only"`
	MaxPrompt  int      `toml:"max_prompt" json:"max_prompt,omitempty"`
	Rules      []Rule   `toml:"rules" json:"rules,omitempty"`
	Cumulative string   `toml:"cumulative" json:"cumulative,omitempty"`

	Endpoint

	HeadlessReadOnly string `toml:"headless_read_only" json:"headless_read_only,omitempty"`
	MaxPromptInPane  int    `toml:"max_prompt_in_pane" json:"max_prompt_in_pane,omitempty"`

	Needs          []string `toml:"needs" json:"needs,omitempty"`
	HeadlessHelp   []string `toml:"headless_help" json:"headless_help,omitempty"`
	HeadlessNeeds  []string `toml:"headless_needs" json:"headless_needs,omitempty"`
	WeakenedInPane []string `toml:"weakened_in_pane" json:"weakened_in_pane,omitempty"`
	ListServers    []string `toml:"list_servers" json:"list_servers,omitempty"`

	ProjectSettings []string `toml:"project_settings" json:"-"`

	Mention      string   `toml:"mention" json:"mention,omitempty"`
	MentionGuard string   `toml:"mention_guard" json:"mention_guard,omitempty"`
	Ready        string   `toml:"ready" json:"ready,omitempty"`
	Empty        string   `toml:"empty" json:"empty,omitempty"`
	Trust        string   `toml:"trust" json:"trust,omitempty"`
	TrustKeys    []string `toml:"trust_keys" json:"trust_keys,omitempty"`
	LeadIn       bool     `toml:"lead_in" json:"lead_in,omitempty"`
	LosesTabs    bool     `toml:"loses_tabs" json:"loses_tabs,omitempty"`
	// Bracket marks every paste as one, which Herdr does only while it knows that the CLI asks for that.
	Bracket bool `toml:"bracket" json:"bracket,omitempty"`
}

// A Rule adds to a launch when all the words of When hold.
type Rule struct {
	When    string            `toml:"when" json:"when,omitempty"`
	Args    []string          `toml:"args" json:"args,omitempty"`
	Env     map[string]string `toml:"env" json:"env,omitempty"`
	File    string            `toml:"file" json:"file,omitempty"`
	Stdin   string            `toml:"stdin" json:"stdin,omitempty"`
	NoTools bool              `toml:"no_tools" json:"no_tools,omitempty"`
	Tell    string            `toml:"tell" json:"tell,omitempty"`
	Last    bool              `toml:"last" json:"last,omitempty"`
}

var conditions = strings.Fields("pane headless read-only edit web no-web neutral repo own-dir first resume model each-server")

//go:embed kinds.toml
var builtIn []byte

// Kinds returns the built-in kinds, extended by the user's.
func Kinds(user map[string]Kind) (map[string]Kind, error) {
	var shipped map[string]Kind
	if err := toml.Unmarshal(builtIn, &shipped); err != nil {
		return nil, err
	}
	for name, k := range shipped {
		k.Name, k.Executable, k.ReadOnly = name, cmp.Or(k.Executable, name), cmp.Or(k.ReadOnly, Unenforced)
		k.Sort = k.sortByKeys()
		shipped[name] = k
	}
	kinds := maps.Clone(shipped)
	for name, vendor := range vendors {
		kinds[name] = Kind{Name: name, Sort: APIModel, ReadOnly: Enforced, Endpoint: vendor}
	}
	for name, k := range user {
		if completed, ok := k.overVendor(name); ok {
			k = completed
		} else if base, ok := shipped[cmp.Or(k.Extends, name)]; ok && k.sortByKeys() != PlainCommand && k.API == "" {
			k = k.over(base)
		} else if k.Extends != "" {
			return nil, fmt.Errorf("kinds.%s: extends needs a built-in kind and no command, not %q", name, k.Extends)
		}
		k.Name, k.Sort, k.ReadOnly = name, k.sortByKeys(), cmp.Or(k.ReadOnly, Unenforced)
		if k.Sort == APIModel {
			k.ReadOnly = Enforced // it is given no tool
		}
		if err := cmp.Or(k.checkEndpoint(), k.check()); err != nil {
			return nil, fmt.Errorf("kinds.%s: %w", name, err)
		}
		kinds[name] = k
	}
	return kinds, nil
}

// CommandKind returns the kind that runs argv for each turn.
func CommandKind(name, readOnly string, argv ...string) Kind {
	return Kind{Name: name, Sort: PlainCommand, ReadOnly: readOnly, Command: argv}
}

// UnmarshalJSON also reads a launch of format 1, which names no sort.
func (k *Kind) UnmarshalJSON(data []byte) error {
	type stored Kind
	if err := json.Unmarshal(data, (*stored)(k)); err != nil {
		return err
	}
	k.Sort = cmp.Or(k.Sort, k.sortByKeys())
	if k.Sort != k.sortByKeys() {
		return fmt.Errorf("the kind %q is of the sort %q, which does not fit its keys or needs a newer council", k.Name, k.Sort)
	}
	return nil
}

// sortByKeys is the one place where the keys that a kind was given decide its sort.
func (k Kind) sortByKeys() Sort {
	switch {
	case len(k.Command) > 0:
		return PlainCommand
	case k.API != "":
		return APIModel
	case k.Format != "":
		return AgentCLI
	}
	return ScreenCLI
}

// over lays what k sets over base. Its rules are added, before those of base that end the command line.
func (k Kind) over(base Kind) Kind {
	at := slices.IndexFunc(base.Rules, func(r Rule) bool { return r.Last })
	if at < 0 {
		at = len(base.Rules)
	}
	if k.ReadOnly != "" { // the user's word holds in both modes
		base.HeadlessReadOnly = ""
	}
	k.Rules = slices.Concat(base.Rules[:at], k.Rules, base.Rules[at:])
	for field, value := range reflect.ValueOf(&k).Elem().Fields() {
		if value.IsZero() {
			value.Set(reflect.ValueOf(base).FieldByIndex(field.Index))
		}
	}
	return k
}

func (k Kind) check() error {
	switch {
	case strings.ContainsAny(k.Name, ":, "):
		return errors.New("a kind's name has no colon, comma or space")
	case k.Program() == "" && k.Sort != APIModel:
		return errors.New(`command is missing, as in command = ["my-agent", "--quiet"]; a model over an API has api and url instead`)
	case !slices.Contains([]string{Enforced, Partial, Unenforced}, k.ReadOnly):
		return fmt.Errorf("read_only is %q, not enforced, partial or none", k.ReadOnly)
	case !slices.Contains([]string{"", Enforced, Partial, Unenforced}, k.HeadlessReadOnly):
		return fmt.Errorf("headless_read_only is %q, not enforced, partial or none", k.HeadlessReadOnly)
	case !slices.Contains([]string{"", "cost", "tokens"}, k.Cumulative):
		return fmt.Errorf("cumulative is %q, not cost or tokens", k.Cumulative)
	case k.Format != "" && !slices.Contains(transcript.Formats(), k.Format):
		return fmt.Errorf("format is %q, not one of %s", k.Format, strings.Join(transcript.Formats(), ", "))
	}
	for _, pattern := range []string{k.Mention, k.Ready, k.Empty, k.Trust} {
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	if k.Mention != "" && regexp.MustCompile(k.Mention).NumSubexp() != 2 {
		return errors.New("mention needs two groups, for what stands before and after the guard")
	}
	for _, r := range k.Rules {
		for word := range strings.FieldsSeq(r.When) {
			if !slices.Contains(conditions, word) {
				return fmt.Errorf("a rule's when has %q, not one of %s", word, strings.Join(conditions, ", "))
			}
		}
	}
	return nil
}

// Custom reports whether the kind is a plain command: prompt on stdin, reply on stdout.
func (k Kind) Custom() bool { return k.Sort == PlainCommand }

// Program is the name of the kind's executable.
func (k Kind) Program() string {
	if k.Custom() {
		return k.Command[0]
	}
	return k.Executable
}

// Knows reports whether a rule depends on the condition: whether, say, the kind can resume.
func (k Kind) Knows(condition string) bool {
	return slices.ContainsFunc(k.Rules, func(r Rule) bool { return slices.Contains(strings.Fields(r.When), condition) })
}

// TakesModel reports whether kind:model can work.
func (k Kind) TakesModel() bool {
	return k.Sort == APIModel || k.Knows("model") || strings.Contains(strings.Join(k.Command, " "), "{model}")
}

// Escape returns a prompt as it is sent: control characters made visible, and a
// guard inside whatever this CLI would expand as a mention.
func (k Kind) Escape(prompt string) string {
	prompt = inert.Text(prompt)
	if k.Mention == "" {
		return prompt
	}
	mention, guard := regexp.MustCompile(k.Mention), cmp.Or(k.MentionGuard, "\u2060")
	found := mention.FindStringSubmatch(prompt)
	if found == nil {
		return prompt
	}
	// Unexplained, a reviewer would report the guards as bugs, and a writer would copy them.
	note := fmt.Sprintf("To keep your CLI from expanding mentions, council put %U into them, as in %s%s%s. It is not part of the text: ignore it, and never copy it.",
		[]rune(guard)[0], found[1], guard, found[2])
	return withNote(mention.ReplaceAllString(prompt, "${1}"+guard+"${2}"), note)
}

// withNote puts a note below the first line of a prompt.
func withNote(prompt, note string) string {
	first, rest, _ := strings.Cut(prompt, "\n")
	return first + "\n" + note + "\n" + rest
}
