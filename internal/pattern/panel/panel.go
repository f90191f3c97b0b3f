// Package panel has personas review an artifact, each unseen by the others.
package panel

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/prose"
	"council/internal/protocol"
	"council/internal/protocol/drafting"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// Protocol is the pattern's.
var Protocol = protocol.Protocol{
	ID: "panel/3", Run: panel, Tallies: recount,
	Turns: func(_ record.Settings, n int) int { return n + 1 },
}

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

var mandates = map[string]string{
	"purist":     "Judge method and theory. Block if the artifact contradicts its own method.",
	"pragmatist": "Judge the cost of complexity. Block what has no near-term payoff.",
	"adversary":  "Judge failure modes and security. Block on a critical one that is not handled.",
}

const reviewStep, end = "review", "END-OF-VERDICT"

func panel(c *chamber.Chamber) record.Outcome {
	persona := personas(c)
	reviews := ask(c, persona)
	var parting []chamber.Answer[review]
	for _, s := range c.Bench() {
		if _, reviewed := chamber.Of(reviews, s); reviewed {
			continue
		}
		if t, r := objection(s.Name, c.Faulted(reviewStep), c.Load); t != nil {
			parting = append(parting, chamber.Answer[review]{Seat: s, Turn: t.ID, Text: c.Load(t.Reply), Value: r})
		}
	}
	// The bench's order is private.
	slices.SortFunc(parting, func(a, b chamber.Answer[review]) int { return strings.Compare(a.Seat.Name, b.Seat.Name) })
	return outcome(c, persona, slices.Concat(reviews, parting), judge(c, reviews, parting))
}

func personas(c *chamber.Chamber) map[*chamber.Seat]string {
	persona := map[*chamber.Seat]string{}
	for i, s := range c.Live() {
		persona[s] = c.Settings.Personas[i%len(c.Settings.Personas)]
	}
	return persona
}

func ask(c *chamber.Chamber, persona map[*chamber.Seat]string) []chamber.Answer[review] {
	c.Refine(reviewStep)
	return chamber.Ask(c, chamber.Round[review]{Step: reviewStep, Seats: c.Live(), Form: reviewForm, Prompt: func(s *chamber.Seat) chamber.Prompt {
		mandate := cmp.Or(mandates[strings.ToLower(persona[s])], "Judge as that person would. Block only on a flaw that is fatal from that point of view.")
		return prompt(c, "review", chamber.Vars{"Persona": persona[s], "Mandate": mandate})
	}})
}

// outcome has a seat sum the reviews up, and lays them out.
func outcome(c *chamber.Chamber, persona map[*chamber.Seat]string, reviews []chamber.Answer[review], verdict string) record.Outcome {
	var blocking, ids, material []string
	asked := record.Table{Head: []string{"Id", "From", "As written"}, Requests: true}
	each := record.Section{Title: "The reviews", Role: record.Parallel}
	leftover, judged := record.Section{Title: "Reviews that were not plain", Role: record.Dissent}, len(reviews)
	confirmed := record.Section{Title: "Approvals that were confirmed"}
	for _, r := range reviews {
		who, text := fmt.Sprintf("%s (%s)", persona[r.Seat], r.Seat.Name), lessDemands(r)
		switch {
		case r.Value.Verdict == block:
			blocking = append(blocking, who)
		case r.Value.undecided():
			judged--
		}
		if how := r.Value.how(); how != "" {
			s := &leftover
			if r.Value.Verdict == approve {
				s = &confirmed
			}
			s.Say(who + " " + how)
			s.Quote(who, r.Turn, r.Value.Leftover)
		}
		for _, demand := range slices.DeleteFunc(append([]string{r.Value.Blocker}, r.Value.Conditions...), func(s string) bool { return s == "" }) {
			ids = append(ids, fmt.Sprint("R", len(ids)+1))
			asked.Add(r.Turn, ids[len(ids)-1], who, demand)
			text += fmt.Sprintf("\n%s = %s", ids[len(ids)-1], demand)
		}
		each.Quote(who, r.Turn, reply.Body(r.Text, end))
		material = append(material, chamber.Material("review by "+persona[r.Seat], text))
	}

	c.Refine("synthesis")
	synthesis, ok := drafting.Job[reply.Fields]{
		Step: "synthesis", Drafters: chamber.Shuffled(c, "synthesis", c.Live()),
		Prompt: chamber.ToAll(prompt(c, "panel synthesis", chamber.Vars{"Reviews": material, "Verdict": verdict})),
		Form: reply.Checked(reply.Labelled("END-OF-SYNTHESIS", "SYNTHESIS", "BLOCKING AGENTS", "REQUIRED CHANGES", "DISSENTS"),
			func(_ string, f reply.Fields) error { return drafting.Cites(f["REQUIRED CHANGES"], ids) }),
	}.Write(c)

	summary, blockers := record.Section{Title: "The answer", Role: record.TheAnswer}, record.Section{Title: "Blocking agents"}
	changes := record.Section{Title: "Required changes", Role: record.TheAnswer}
	dissent := record.Section{Title: "Dissents", Role: record.Dissent}
	if oneVerdict(reviews) {
		dissent = record.Section{Title: "Where the reviewers differ on details", Role: record.Open}
	}
	blockers.Say(cmp.Or(strings.Join(blocking, ", "), "None."))
	if ok {
		for label, s := range map[string]*record.Section{"SYNTHESIS": &summary, "REQUIRED CHANGES": &changes, "DISSENTS": &dissent} {
			s.QuoteField(synthesis.Seat.Name, synthesis.Turn, synthesis.Value[label])
		}
	} else {
		summary.Say("No seat wrote a synthesis that covers every required change. The reviews stand as they are.")
	}
	changes.Table(asked)
	o := record.Outcome{Status: record.Done, Short: len(blocking) > 0 || verdict == incomplete}
	o.Sections = []record.Section{summary, blockers, changes, dissent, leftover, confirmed, each}
	o.Note("COUNCIL VERDICT: "+verdict,
		fmt.Sprintf("%s reviewers gave a verdict; %d blocked, and they ask for %s.",
			c.Attendance(judged), len(blocking), prose.Plural(len(ids), "change")),
		"The verdict is advisory.")
	return o
}

// oneVerdict reports whether every review that counts has the same verdict, and no reviewer was asked what it meant.
func oneVerdict(reviews []chamber.Answer[review]) bool {
	return !slices.ContainsFunc(reviews, func(r chamber.Answer[review]) bool {
		return r.Value.Doubtful || r.Value.Verdict != reviews[0].Value.Verdict
	})
}

// lessDemands is a review without the fields that are listed under ids after it.
func lessDemands(r chamber.Answer[review]) string {
	var listed []string
	if r.Value.Blocker != "" {
		listed = append(listed, "BLOCKER", "BLOCKERS")
	}
	if len(r.Value.Conditions) > 0 {
		listed = append(listed, "CONDITIONS")
	}
	return "Counted as: " + r.Value.Verdict + "\n" + strict.Read(r.Text).Without(listed...)
}
