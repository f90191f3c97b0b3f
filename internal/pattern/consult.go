package pattern

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"council/internal/chamber"
	"council/internal/config"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/memory"
	"council/internal/record"
	"council/internal/workdir"
)

var consultPattern = Pattern{
	Name:    "consult",
	When:    "advice from roles that recall past decisions",
	Flags:   []string{"roles", "route"},
	Arrange: arrangeConsult,
	Turns: func(s record.Settings, n int) int {
		if s.Route == "debate" {
			return 2*n + 1
		}
		return n + 1
	},
	Run: consult,
}

var (
	defaultRoles = []string{"ambitious strategist", "conservative strategist", "critic"}
	outlooks     = map[string]string{
		"ambitious strategist":    "Look for the boldest option that could work: opportunity, growth, leverage.",
		"conservative strategist": "Look for the safest option that does the job: cost, stability, proven ways, rollback.",
		"critic":                  "Find each flaw, risk, failure and mistake, and pair every issue with a fix.",
	}
	rolesLine = regexp.MustCompile(`(?m)(?:^\W*(?i:roles)|\bROLES)\s*[:：](.+?)(?:[.?!](?:\s|$)|[。？]|$)`)
	critical  = regexp.MustCompile(`(?i)\b(critic|auditor)\b`)
	routes    = []struct {
		name  string
		words *regexp.Regexp
	}{
		{"reflect", regexp.MustCompile(`(?i)\b(reflect|retrospective|look back|consult on next|(past|earlier|previous) decisions)\b`)},
		{"debate", regexp.MustCompile(`(?i)\b(debate|vs|versus|compare|pros and cons|trade-?offs?|which is better)\b`)},
		{"plan", regexp.MustCompile(`(?i)\b(plan|roadmap|step by step|steps to|prd)\b`)},
	}
)

func arrangeConsult(o *config.Options, goal string) (Seating, error) {
	cwd, err := os.Getwd()
	if err == nil {
		_, err = projectMemory(cwd)
	}
	if err != nil {
		return Seating{}, err
	}
	o.Memory = false // each role loads its own
	var notices []string
	if m := rolesLine.FindStringSubmatch(goal); m != nil && !o.Given("roles") {
		o.Roles = config.Split(form.Plain(m[1]))
	}
	if len(o.Roles) == 0 {
		o.Roles = defaultRoles
	}
	roles := o.Roles[:min(len(o.Roles), 5)]
	if !slices.ContainsFunc(roles, critical.MatchString) {
		critic := "critic"
		if i := slices.IndexFunc(o.Roles, critical.MatchString); i >= 0 {
			critic = o.Roles[i]
		}
		roles = append(slices.Clone(roles[:min(len(roles), 4)]), critic)
	}
	if left := slices.DeleteFunc(slices.Clone(o.Roles), func(r string) bool { return slices.Contains(roles, r) }); len(left) > 0 {
		notices = append(notices, "Five roles is the most, a critic included. Left out: "+strings.Join(left, ", ")+".")
	}
	o.Roles, o.AutoRoute = roles, o.Route == ""
	for _, r := range routes {
		if o.Route == "" && r.words.MatchString(goal) {
			o.Route = r.name
		}
	}
	o.Route = cmp.Or(o.Route, "default")
	seating, err := inTurn(o.Agents, len(roles))
	seating.Notices = notices
	return seating, err
}

func projectMemory(dir string) (memory.Store, error) {
	project, _ := workdir.Project(dir)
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
	adviceForm := labelled("END-OF-ADVICE", "ADVICE", "SUMMARY", "LESSON")
	adviceForm.Words = 600 // 500 of advice, and the other two fields
	advise := func(step string, shown func(*chamber.Seat) string) []statement {
		c.Refine(step)
		return chamber.Ask(c, chamber.Round[fields]{Step: step, Seats: c.Live(), Form: adviceForm, Prompt: func(s *chamber.Seat) chamber.Prompt {
			return prompt(c, "advice", vars{"Role": role(s), "Outlook": outlooks[strings.ToLower(role(s))], "Route": route, "Others": shown(s)}, remembered(s))
		}})
	}
	advice := advise("advice", func(*chamber.Seat) string { return "" })
	if route == "debate" {
		advice = advise("rebuttal", circulate(c, 1, "advice", adviceForm.End, advice))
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
	synthesis, ok := drafting[fields]{
		step: "synthesis", drafters: chamber.Shuffled(c, "synthesis", c.Live()), ids: ids,
		prompt: func(s *chamber.Seat) chamber.Prompt {
			return prompt(c, "consult synthesis", vars{"Advice": material, "Route": route}, remembered(s))
		},
		form: checked(labelled("END-OF-SYNTHESIS", append(slices.Clone(labels), "IMPORTANCE")...), func(reply string, f fields) error {
			return checkSynthesis(reply, f, route, loaded)
		}),
	}.draft(c)

	o := record.Outcome{Status: record.Done, Short: !ok, Headline: []string{
		"No seat wrote a synthesis, so nothing was remembered.", fmt.Sprintf("%s roles advised. %s", attendance(c, len(advice)), mode),
	}}
	if ok {
		o.Sections = sectionsOf(synthesis, labels...)
		o.Sections[0].Role = record.TheAnswer
		o.Headline[0] = "Decision: " + inert.Clip(synthesis.Value["DECISION"], 300)
		o.Headline = append(o.Headline, "Remembered as "+strings.Join(remember(c, synthesis, advice, role), ", ")+".")
	}
	if text := tip(recalled.Number, c.Settings); text != "" {
		footer.Say("Tip: " + text)
	}
	o.Sections = append(o.Sections, each, footer)
	return o
}

func recallFor(c *chamber.Chamber) recall {
	store, err := projectMemory(c.Cwd)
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
	deferred  = regexp.MustCompile(`\bTBD\b|(?i)\bto be (decided|determined)\b|\bdecide later\b`)
	dependsOn = regexp.MustCompile(`(?i)\(after:? ([^)]*)\)`)
	digits    = regexp.MustCompile(`\d+`)
)

func checkSynthesis(reply string, f fields, route string, loaded []string) error {
	for _, id := range memory.IDs.FindAllString(reply, -1) {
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
		after := dependsOn.FindStringSubmatch(step)
		if after == nil || deferred.MatchString(step) {
			return fmt.Errorf("step %d defers something, or lacks its (after: ...)", i+1)
		}
		for _, number := range digits.FindAllString(after[1], -1) {
			if n, _ := strconv.Atoi(number); n < 1 || n > i {
				return fmt.Errorf("step %d depends on %s, which is no earlier step", i+1, number)
			}
		}
	}
	return nil
}

func remember(c *chamber.Chamber, synthesis statement, advice []statement, role func(*chamber.Seat) string) []string {
	return chamber.Step(c, "remember", func() []string {
		importance, _ := strconv.Atoi(cmp.Or(digits.FindString(synthesis.Value["IMPORTANCE"]), "5"))
		notes := []memory.Note{{Importance: importance, Text: "Decision: " + inert.Clip(synthesis.Value["DECISION"], 1200) + "\nGoal: " + inert.Clip(c.Task, 300)}}
		for _, a := range advice {
			notes[0].Text += "\n" + inert.Line(role(a.Seat)) + ": " + inert.Clip(cmp.Or(a.Value["SUMMARY"], a.Value["ADVICE"]), 300)
			if lesson := a.Value["LESSON"]; !form.None(lesson) {
				notes = append(notes, memory.Note{Role: role(a.Seat), Importance: importance, Text: inert.Clip(lesson, 600)})
			}
		}
		store, err := projectMemory(c.Cwd)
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
