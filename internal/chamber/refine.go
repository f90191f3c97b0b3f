package chamber

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"council/internal/durable"
	"council/internal/journal"
	"council/internal/record"
)

// A refinement is a file in the inbox: its name is a time, then ".add" or ".replace".
type refinement struct {
	Name string `json:"name"`
	Text string `json:"text"`

	choice string // add, replace or ignore
}

// Refine leaves the user's words for the driver of the run in dir.
func Refine(dir, text string, replace bool) error {
	inbox := filepath.Join(dir, journal.Inbox)
	if err := durable.MkdirAll(inbox, 0o700); err != nil {
		return err
	}
	name := fmt.Sprintf("%d-%s.add", time.Now().UnixNano(), record.Token())
	if replace {
		name = strings.TrimSuffix(name, "add") + "replace"
	}
	return durable.WriteFile(filepath.Join(inbox, name), text, 0o600, inbox)
}

func readInbox(run string) (all []refinement, err error) {
	dir := filepath.Join(run, journal.Inbox)
	entries, _ := os.ReadDir(dir) // most runs have none
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), ".") {
			text, failure := os.ReadFile(filepath.Join(dir, e.Name()))
			all, err = append(all, refinement{Name: e.Name(), Text: string(text)}), cmp.Or(err, failure)
		}
	}
	return all, err
}

// inbox returns the refinements that have not been taken in.
func (c *Chamber) inbox() []refinement {
	all, err := readInbox(c.log.Journal.Dir)
	c.Must(err)
	c.log.Lock()
	defer c.log.Unlock()
	return slices.DeleteFunc(all, func(r refinement) bool { return c.refinements[r.Name].Name != "" })
}

// Refine takes in what the user has added since the last round, and reports
// whether the criteria changed.
func (c *Chamber) Refine(round string) (changed bool) {
	c.refining.Lock()
	defer c.refining.Unlock()
	waiting := Step(c, round+"/inbox", c.inbox)
	for _, r := range waiting {
		c.take(r)
		_ = os.Remove(filepath.Join(c.log.Journal.Dir, journal.Inbox, filepath.Base(r.Name))) // taken, whether or not this works
	}
	for i, r := range waiting {
		id := refinementStep(round, i)
		r.choice = c.choiceOn(id, r)
		c.take(r)
		if r.choice != "ignore" {
			changed = true
			c.Note(id, fmt.Sprintf("Before %s, the user refined the criteria (%s): %s", round, r.choice, r.Text))
		}
	}
	return changed
}

func (c *Chamber) take(r refinement) {
	c.log.Lock()
	defer c.log.Unlock()
	r.choice = cmp.Or(r.choice, c.refinements[r.Name].choice)
	c.refinements[r.Name] = r
}

func (c *Chamber) choiceOn(id string, r refinement) string {
	if strings.HasSuffix(r.Name, ".replace") {
		return "replace"
	}
	return c.Checkpoint(record.Question{
		ID: "refinement", Step: id, Text: "New words from you:\n" + r.Text, Unattended: "add",
		Choices: []record.Choice{
			{Name: "add", Means: "add them to the criteria"}, {Name: "replace", Means: "make them the only criteria"}, {Name: "ignore", Means: "leave them out"},
		},
	}).Choice
}

// Criteria is what seats judge against now; empty means the brief itself.
// Refinements apply in the order in which the user gave them, whichever branch took them in.
func (c *Chamber) Criteria() string {
	c.log.Lock()
	defer c.log.Unlock()
	return refined(c.Settings.Criteria, c.refinements)
}

func refined(criteria string, refinements map[string]refinement) string {
	for _, name := range slices.Sorted(maps.Keys(refinements)) {
		switch r := refinements[name]; {
		case r.choice == "replace", r.choice == "add" && criteria == "":
			criteria = r.Text
		case r.choice == "add":
			criteria += "\n\n" + r.Text
		}
	}
	return criteria
}

// StoredCriteria is Criteria for the run in dir, without a replay. It takes in the words that still wait in the inbox.
func StoredCriteria(run *record.Run, dir string) (string, error) {
	all := map[string]refinement{}
	take := func(r refinement, chosen string) {
		r.choice = cmp.Or(chosen, strings.TrimPrefix(filepath.Ext(r.Name), "."))
		all[r.Name] = r
	}
	waiting, err := readInbox(dir)
	if err != nil {
		return "", err
	}
	for _, r := range waiting {
		take(r, "")
	}
	for step, data := range run.Steps {
		var taken []refinement
		if round, ok := strings.CutSuffix(step, "/inbox"); ok && json.Unmarshal(data, &taken) == nil {
			for i, r := range taken {
				take(r, run.Answers[refinementStep(round, i)].Choice)
			}
		}
	}
	return refined(run.Settings.Criteria, all), nil
}

func refinementStep(round string, i int) string { return fmt.Sprintf("%s/refinement-%d", round, i+1) }
