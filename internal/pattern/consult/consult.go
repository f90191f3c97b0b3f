// Package consult asks roles for advice, and keeps the decision in the project's memory.
package consult

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/git"
	"council/internal/inert"
	"council/internal/lazy"
	"council/internal/memory"
	"council/internal/protocol"
	"council/internal/protocol/drafting"
	"council/internal/protocol/relay"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// Protocol is the pattern's.
var Protocol = protocol.Protocol{
	ID: "consult/1", Run: consult,
	Turns: func(s record.Settings, n int) int {
		if s.Route == "debate" {
			return 2*n + 1
		}
		return n + 1
	},
}

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

var outlooks = map[string]string{
	"ambitious strategist":    "Look for the boldest option that could work: opportunity, growth, leverage.",
	"conservative strategist": "Look for the safest option that does the job: cost, stability, proven ways, rollback.",
	"critic":                  "Find each flaw, risk, failure and mistake, and pair every issue with a fix.",
}

// Memory opens the memory of the project that dir is in.
func Memory(dir string) (memory.Store, error) {
	project, _ := git.Top(dir)
	return memory.Open(project)
}

// A recall is the memory as it was when the consultation began.
type recall struct {
	Number  int                `json:"number"` // of this consultation
	ByRole  []memory.Selection `json:"by_role"`
	Damaged []string           `json:"damaged,omitempty"`
}

func consult(c *chamber.Chamber) record.Outcome {
	roles, route := c.Settings.Roles, c.Settings.Route
	mode := "Mode: " + route + ", as asked."
	if c.Settings.AutoRoute {
		mode = "Mode: " + route + ", chosen from the goal."
	}
	c.Announce(mode)
	recalled := chamber.Step(c, "recall", func() recall { return recallFor(c) })
	for i, problem := range recalled.Damaged {
		c.Note(fmt.Sprint("recall/", i), problem)
	}
	seats := c.Live()
	role := func(s *chamber.Seat) string { return roles[slices.Index(seats, s)] }
	remembered := func(s *chamber.Seat) chamber.Block {
		return chamber.Block{Key: "memory", Text: chamber.Material("project memory", cmp.Or(recalled.ByRole[slices.Index(seats, s)].Text, "It is empty."))}
	}
	adviceForm := reply.Labelled("END-OF-ADVICE", "ADVICE", "SUMMARY", "LESSON")
	adviceForm.Words = 600 // 500 of advice, and the other two fields
	advise := func(step string, shown func(*chamber.Seat) string) []reply.Statement {
		c.Refine(step)
		return chamber.Ask(c, chamber.Round[reply.Fields]{Step: step, Seats: c.Live(), Form: adviceForm, Prompt: func(s *chamber.Seat) chamber.Prompt {
			return prompt(c, "advice", chamber.Vars{"Role": role(s), "Outlook": outlooks[strings.ToLower(role(s))], "Route": route, "Others": shown(s)}, remembered(s))
		}})
	}
	advice := advise("advice", func(*chamber.Seat) string { return "" })
	if route == "debate" {
		advice = advise("rebuttal", relay.Circulate(c, 1, "advice", adviceForm.End, advice))
	}

	var ids, material, loaded []string
	each := record.Section{Title: "Each role's advice", Role: record.Parallel}
	for i, a := range advice {
		ids = append(ids, fmt.Sprint("R", i+1))
		material = append(material, chamber.Material(ids[i]+", "+role(a.Seat), a.Value["ADVICE"]))
		each.Quote(fmt.Sprintf("%s, %s (%s)", ids[i], role(a.Seat), a.Seat.Name), a.Turn, a.Value["ADVICE"])
	}
	footer := record.Section{Title: "Memory"}
	for i, selection := range recalled.ByRole {
		loaded = append(loaded, selection.IDs...)
		footer.Say(fmt.Sprintf("Loaded for the %s: %s.", roles[i], selection))
	}
	labels := slices.Concat([]string{"DECISION"}, map[string][]string{"plan": {"STEPS"}, "reflect": {"CONSULT NEXT"}}[route], []string{"TAKEN FROM", "MEMORY USED"})
	synthesis, ok := drafting.Job[reply.Fields]{
		Step: "synthesis", Drafters: chamber.Shuffled(c, "synthesis", c.Live()), IDs: ids,
		Prompt: func(s *chamber.Seat) chamber.Prompt {
			return prompt(c, "consult synthesis", chamber.Vars{"Advice": material, "Route": route}, remembered(s))
		},
		Form: reply.Checked(reply.Labelled("END-OF-SYNTHESIS", append(slices.Clone(labels), "IMPORTANCE")...), func(reply string, f reply.Fields) error {
			return checkSynthesis(reply, f, route, loaded)
		}),
	}.Write(c)

	o := record.Outcome{Status: record.Done, Short: !ok}
	advised := fmt.Sprintf("%s roles advised. %s", c.Attendance(len(advice)), mode)
	if ok {
		o.Sections = reply.SectionsOf(synthesis, labels...)
		o.Headline = []string{"Decision: " + inert.Clip(synthesis.Value["DECISION"], 300)}
		o.Note(advised, "Remembered as "+strings.Join(remember(c, synthesis, advice, role), ", ")+".")
	} else {
		o.Note("No seat wrote a synthesis, so nothing was remembered.", advised)
	}
	if text := tip(recalled.Number, c.Settings); text != "" {
		footer.Say("Tip: " + text)
	}
	o.Sections = append(o.Sections, each, footer)
	return o
}

func recallFor(c *chamber.Chamber) recall {
	store, err := Memory(c.Cwd)
	c.Must(err)
	entries, damaged := store.Entries()
	r, index := recall{Number: store.Consultations() + 1}, memory.NewIndex(entries, c.Task, time.Now())
	for _, err := range damaged {
		r.Damaged = append(r.Damaged, err.Error())
	}
	lens := memory.Lens{Decisions: 3}
	if c.Settings.Route == "reflect" {
		lens.Decisions = len(entries)
	}
	for _, role := range c.Settings.Roles {
		lens.Role, lens.Interests = role, role+" "+outlooks[strings.ToLower(role)]
		r.ByRole = append(r.ByRole, index.Load(lens, c.Settings.Budget))
	}
	return r
}

var (
	deferred  = lazy.Regexp(`\bTBD\b|(?i)\bto be (decided|determined)\b|\bdecide later\b`)
	dependsOn = lazy.Regexp(`(?i)\(after:? ([^)]*)\)`)
	digits    = lazy.Regexp(`\d+`)
)

func checkSynthesis(reply string, f reply.Fields, route string, loaded []string) error {
	for _, id := range memory.IDs().FindAllString(reply, -1) {
		if !slices.Contains(loaded, id) {
			return fmt.Errorf("it cites %s, which is not in the memory that was loaded", id)
		}
	}
	if route == "reflect" && len(form.List(f["CONSULT NEXT"])) == 0 {
		return errors.New("CONSULT NEXT is missing")
	}
	steps := form.List(f["STEPS"])
	if route == "plan" && len(steps) == 0 {
		return errors.New("STEPS is missing")
	}
	for i, step := range steps {
		after := dependsOn().FindStringSubmatch(step)
		if after == nil || deferred().MatchString(step) {
			return fmt.Errorf("step %d defers something, or lacks its (after: ...)", i+1)
		}
		for _, number := range digits().FindAllString(after[1], -1) {
			if n, _ := strconv.Atoi(number); n < 1 || n > i {
				return fmt.Errorf("step %d depends on %s, which is no earlier step", i+1, number)
			}
		}
	}
	return nil
}

func remember(c *chamber.Chamber, synthesis reply.Statement, advice []reply.Statement, role func(*chamber.Seat) string) []string {
	return chamber.Step(c, "remember", func() []string {
		importance, _ := strconv.Atoi(cmp.Or(digits().FindString(synthesis.Value["IMPORTANCE"]), "5"))
		notes := []memory.Note{{Importance: importance, Text: "Decision: " + inert.Clip(synthesis.Value["DECISION"], 1200) + "\nGoal: " + inert.Clip(c.Task, 300)}}
		for _, a := range advice {
			notes[0].Text += "\n" + inert.Line(role(a.Seat)) + ": " + inert.Clip(cmp.Or(a.Value["SUMMARY"], a.Value["ADVICE"]), 300)
			if lesson := a.Value["LESSON"]; !form.None(lesson) {
				notes = append(notes, memory.Note{Role: role(a.Seat), Importance: importance, Text: inert.Clip(lesson, 600)})
			}
		}
		store, err := Memory(c.Cwd)
		c.Must(err)
		ids, err := store.Record(c.Run, notes, time.Now())
		c.Must(err)
		return ids
	})
}

// tip is the one hint, if any, that fits the nth consultation.
func tip(n int, s record.Settings) string {
	switch {
	case n == 1:
		return "this decision is now in .council/; commit it, and later consultations build on it."
	case n == 3:
		return `--roles "security auditor, DBA" seats other advisers.`
	case n == 5:
		return "--route reflect reads your decisions and ranks what to consult on next."
	case n >= 10:
		return "council memory maintain merges duplicates and shortens minor entries."
	case s.AutoRoute && s.Route == "debate":
		return "the goal chose a debate, which asks every role twice; --route default asks once."
	}
	return ""
}
