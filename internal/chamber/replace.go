package chamber

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"council/internal/agent"
	"council/internal/inert"
	"council/internal/journal"
	"council/internal/record"
)

// Replace is the choice of another kind for a seat that failed.
var Replace = record.Choice{Name: "replace", Means: "seat another kind under its name, catch that up and ask again", Input: "the kind, as kind or kind:model"}

// A Recruiter finds newcomers, under the same checks as at launch.
type Recruiter interface {
	// Recruit resolves a kind, as the user gave it, and vets it.
	Recruit(ctx context.Context, given string) (agent.Spec, error)
	// Vet fails unless spec can sit now, and fills in its MCP servers.
	Vet(ctx context.Context, spec *agent.Spec) error
}

// Settle records the answer to q. The kind that it may name goes under private/, since the journal is public.
// If that kind cannot sit, nothing is recorded, and refused says why.
func Settle(ctx context.Context, log *record.Log, r Recruiter, q record.Question, a record.Answer) (refused, err error) {
	if choice, _ := q.Choice(a.Choice); choice != Replace {
		return nil, log.Append(record.Answered, q.Step, a, nil)
	}
	spec, refused := r.Recruit(ctx, a.Text)
	if refused != nil {
		return refused, nil
	}
	return nil, choose(log, q.Step, a.By, spec)
}

func choose(log *record.Log, step, by string, spec agent.Spec) error {
	return log.Append(record.Answered, step, record.Answer{Choice: Replace.Name, By: by}, record.StateFile(chosenKey(step), spec))
}

// chosenKey names the state that holds the kind which answers a question.
func chosenKey(step string) string { return "chosen-" + record.Tag(step) }

// Newcomer names the states of the nth to take over a pseudonym: its session's, and the one with its agent.Spec.
func Newcomer(name string, n int) (session, spec string) {
	session = fmt.Sprintf("%s.%d", inert.Slug(name), n+1)
	return session, session + ".spec"
}

// callBackup answers q with --backup, unless that is the very one that failed or it can no longer sit.
func (c *Chamber) callBackup(q record.Question, s *Seat) {
	backup := c.setup.Launch.Backup
	if backup == nil || backup.Kind.Name == s.spec.Kind.Name && backup.Model == s.spec.Model ||
		locked(c, func() bool { return c.log.Answers[q.Step].Choice != "" }) {
		return
	}
	c.proceed()
	spec := *backup
	if err := c.setup.Recruiter.Vet(c.ctx, &spec); err != nil {
		c.Announce("The backup cannot sit: " + err.Error())
		return
	}
	c.Must(c.log.Append(record.Asked, q.Step, q, nil))
	c.Must(choose(c.log, q.Step, "--backup", spec))
}

// replace seats the kind that answered step in place of s, whose turn t failed, and reports whether it did.
// The newcomer takes over the pseudonym, so that no protocol's count of seats changes.
func (c *Chamber) replace(step string, t *record.Turn, s *Seat) bool {
	var spec agent.Spec
	c.restore(chosenKey(step), &spec)
	if !c.admit(step, spec) {
		return false
	}
	if c.mode == live { // every driver checks again, as it does those who sat from the start
		seated := locked(c, func() bool { return c.log.Steps[t.ID+"/replace"] != nil })
		// One that is gone may have left since. If not, it fails its next turn.
		if _, gone := spec.Kind.Locate(); gone == nil || !seated {
			c.Must(c.setup.Recruiter.Vet(c.ctx, &spec))
		}
	}
	c.retire(t.ID+"/leave", s, "replaced")
	n := s.replaced + 1
	key, specKey := Newcomer(s.Name, n)
	spec.Name, spec.Key = s.Name, key
	*s = *c.seat(spec)
	s.replaced = n
	Record(c, record.Replaced, t.ID+"/replace", func(files journal.Files) record.Drop {
		c.furnish(s)
		c.Must(c.setup.Workspace.Assemble(c.ctx, []agent.Seat{s.agent}))
		maps.Copy(files, record.StateFile(specKey, spec))
		c.Announce(s.Name + " is replaced by a newcomer.")
		return record.Drop{Seat: s.Name, Fault: t.Fault}
	})
	c.noteNewcomer(t.ID, s)
	return true
}

// admit asks before a newcomer sits that nothing holds read-only, unless the user agreed to its kind at launch.
func (c *Chamber) admit(step string, spec agent.Spec) bool {
	if !unheld(spec.Kind) || slices.Contains(c.unenforced(), spec.Kind.Name) {
		return true
	}
	back := record.Choice{Name: "back", Means: "choose again what to do about the seat"}
	return c.askUnenforced(step+"/unenforced", []string{spec.Kind.Name}, "pause here", back).Choice != back.Name
}

// noteNewcomer says of a newcomer what a launch says of its seats. The step holds the words, since they depend on the driver.
func (c *Chamber) noteNewcomer(id string, s *Seat) {
	notes := Step(c, id+"/limits", func() (notes []string) {
		settings := c.Cwd
		if c.Settings.Context != record.Live {
			settings = "" // the project's own are inert in a snapshot
		}
		if level, _ := s.spec.Kind.Enforcement(s.spec.Transport, settings); level == agent.Partial {
			notes = append(notes, "A newcomer was only partly held read-only; its directory was watched.")
		}
		if !s.spec.Web && s.spec.Can().SearchWeb {
			notes = append(notes, "A newcomer's web tools could not be removed.")
		}
		if !slices.ContainsFunc(c.Live(), func(other *Seat) bool { return other.spec.Kind.Name != s.spec.Kind.Name }) {
			notes = append(notes, "After "+s.Name+" was replaced, one kind of agent held every seat.")
		}
		return notes
	})
	for i, text := range notes {
		c.Note(fmt.Sprint(id, "/limit-", i+1), text)
	}
}
