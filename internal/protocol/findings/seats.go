package findings

import (
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/diff"
	"council/internal/inert"
	"council/internal/record"
	"council/internal/worktree"
)

//go:embed *.tmpl
var templates embed.FS

var prompt = chamber.Templates(templates)

// seats is the source of a run: it asks the reviewers and the clerk.
type seats struct {
	*chamber.Chamber
	subject   subject
	reviewers []*chamber.Seat
	clerks    []*chamber.Seat
	hunks     map[string][]diff.Hunk // of every part, once they are needed
	built     worktree.Target        // where the change is, in an inspection
}

// Review takes the run's change through the steps, and records the verdict.
func Review(c *chamber.Chamber) record.Review {
	s, err := usersChange(c.Start, c.Load)
	c.Must(err)
	r := conduct(&seats{Chamber: c, subject: s, reviewers: c.Bench(), clerks: c.Authors()}, s)
	chamber.Derived(c, record.Judged, "verdict", record.Verdict{Reviews: r.finds, Verdict: r.Verdict})
	return r.Review
}

func (s *seats) inspecting() bool { return s.subject.inspection != "" }

// wordsFactor raises the cap on a reply, which has no say in how many defects there are.
const wordsFactor = 4

func (s *seats) hear(q question) (heard []hearing) {
	asked := slices.DeleteFunc(chamber.Live(s.reviewers), func(seat *chamber.Seat) bool { return !q.isFor(seat.Name) })
	if len(asked) == 0 {
		return nil
	}
	s.Refine(q.step)
	if q.stage == finding && q.part.number > 1 { // a session that held every part would outgrow its model
		for _, seat := range slices.Concat(asked, s.clerks[:1]) {
			s.Restart(q.step, seat)
		}
	}
	spare := q.stage != finding && q.part.number == q.part.of // a seat that fails now is not needed again
	round := chamber.Round[statement]{
		Step: q.step, Seats: asked, Form: q.form(), Optional: spare || s.inspecting(), Tests: !s.inspecting(), Arrived: s.announce,
		Prompt: func(seat *chamber.Seat) chamber.Prompt { return s.prompt(q, asked, seat) },
	}
	round.Form.Words = wordsFactor * s.Settings.Words
	if q.stage == finding && s.subject.settings.Align == "clerk" {
		round.Next = s.clerks[:1]
	}
	if q.stage != finding {
		doc := s.Write(q.document(), "FINDINGS", q.listing())
		round.Acks = &doc
	}
	answers := chamber.Ask(s.Chamber, round)
	faulted := s.Faulted(q.step)
	for _, seat := range asked {
		h := newHearing(q, seat.Name, faulted, s.Load)
		if a, ok := chamber.Of(answers, seat); ok {
			h.turn, h.statement = a.Turn, a.Value
		} else if round.Optional && !s.inspecting() { // otherwise the user has been asked
			own := slices.DeleteFunc(slices.Clone(faulted), func(t *record.Turn) bool { return t.Seat != seat.Name })
			s.Drop(own[0].ID, seat, own[len(own)-1].Fault)
		}
		heard = append(heard, h)
	}
	return heard
}

// announce puts a reviewer's findings on the board.
func (s *seats) announce(a chamber.Answer[statement]) {
	var found []record.Report
	for _, c := range a.Value.claims() {
		found = append(found, c.report(a.Seat.Name, a.Turn))
	}
	if len(found) > 0 {
		s.Show(chamber.Event{Found: found})
	}
}

func (s *seats) prompt(q question, asked []*chamber.Seat, seat *chamber.Seat) chamber.Prompt {
	place := slices.Index(chamber.Shuffled(s.Chamber, q.part.step("angles"), asked), seat)
	if q.stage == lookingAgain {
		place++ // it has searched from its first angle already
	}
	v := chamber.Vars{
		"Angles": angles(place%min(len(asked), 3), len(asked)), "IDs": q.idsFor(seat.Name), "Part": q.part.number, "Parts": q.part.of,
		"Rules":   slices.ContainsFunc(s.Attachments, func(a record.Attachment) bool { return path.Dir(a.Path) == record.RulesFolder }),
		"Earlier": listed(q.ask), "Dismissed": false, "Proofs": s.Experimenting() && !s.inspecting(), "Built": s.inspecting(),
	}
	var known []chamber.Block
	if p := q.part; p.of > 1 {
		name := fmt.Sprintf("part %d of %d of the diff", p.number, p.of)
		known = append(known, chamber.Block{Key: s.Change.Parts[p.number-1], Text: chamber.Material(name, p.patch)})
	}
	if s.inspecting() {
		known = append(known, chamber.Block{Key: q.part.step("diff"), Text: chamber.Material("the diff of what was built", q.part.patch)})
	}
	if q.stage == finding && len(q.known) > 0 {
		text := chamber.Material("findings of the other parts, which need not be reported again", titles(q.known))
		known = append(known, chamber.Block{Key: q.part.step("known"), Text: text})
	}
	if len(q.waivers) > 0 {
		var list strings.Builder
		for _, w := range q.waivers {
			list.WriteString(whole("dismissed", w.Report) + "  the user's reason: " + inert.Line(w.Reason) + "\n")
		}
		v["Dismissed"] = true
		known = append(known, chamber.Block{Key: q.part.step("dismissed"), Text: chamber.Material("findings that the user has dismissed", list.String())})
	}
	return prompt(s.Chamber, [...]string{finding: "find", lookingAgain: "look again", checking: "check"}[q.stage], v, known...)
}

// angles deals the three angles to the seat at one of the first three places among n. Those that are left over are shared.
func angles(place, n int) []int {
	dealt := []int{place + 1}
	for shared := n + 1; shared <= 3; shared++ {
		dealt = append(dealt, shared)
	}
	return dealt
}

// document is the file with the findings that the reviewers acknowledge.
func (q question) document() string {
	if q.stage == checking {
		return q.part.step("findings-2.md")
	}
	return q.part.step("findings.md")
}

// listing is the text of that file.
func (q question) listing() string {
	text := listed(q.ask)
	if text == "" {
		text = "Nobody has reported a defect.\n"
	}
	if len(q.known) > 0 {
		text += "\nKnown from elsewhere, and not to be checked:\n" + titles(q.known)
	}
	return text
}

// titles has a line for each finding.
func titles(findings []record.Finding) string {
	var b strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&b, "- %s:%d - %s\n", inert.Line(f.Path), f.Line, inert.Line(f.Title))
	}
	return b.String()
}

// listed shows every report of each finding, without saying whose it is.
func listed(findings []record.Finding) string {
	var b strings.Builder
	for _, f := range findings {
		for i, r := range f.Reports {
			label := f.ID
			if i > 0 {
				label += ", also reported as"
			}
			b.WriteString(whole(label, r))
		}
		b.WriteString(proofShown(f.BestProof()) + "\n")
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func whole(label string, r record.Report) string {
	quote := "quote"
	if !r.Anchored {
		quote += " (not found in that file)"
	} else if r.Old {
		quote += " (a removed line)"
	}
	return fmt.Sprintf("%s: [%s] %s:%d - %s\n  %s: %s\n  why: %s\n  fix: %s\n", label, strings.TrimSuffix(r.Severity+", "+r.Origin, ", "),
		inert.Line(r.Path), r.Line, inert.Line(r.Title), quote, inert.Line(r.Code), inert.Line(r.Why), inert.Line(r.Fix))
}

// proofShown gives a checker a report's script and the end of its output. It is indented, so that none of it can pass for a finding.
func proofShown(p *record.Proof) string {
	if p == nil || p.After == nil {
		return ""
	}
	before, after := p.Before.Briefly(), p.After.Briefly()
	text := p.Script + "\n" + chamber.Results(&before, after)
	if p.Again != nil {
		text += "\nOn the change as it is now: " + chamber.Results(nil, p.Again.Briefly())
	}
	result := p.Result
	if result == record.NotShown && after.Exit == 1 {
		result = "it fails after the change, and could not tell before"
	}
	return "  proof, as code ran it (" + result + "):\n    " + strings.ReplaceAll(strings.TrimSpace(inert.Text(text)), "\n", "\n    ") + "\n"
}

func (s *seats) prove(steps []string, scripts []record.Experiment, before bool) []record.Experiment {
	return chamber.Parallel(s.Chamber, scripts, func(i int, e record.Experiment) record.Experiment {
		if s.inspecting() {
			return s.RunScriptIn(steps[i], e, s.built, s.subject.inspection)
		}
		return s.RunScript(steps[i], e, before)
	})
}

func (s *seats) group(step string, findings []record.Finding) [][]int {
	var list strings.Builder
	for i, f := range findings {
		list.WriteString(whole(fmt.Sprint(i+1), f.Report))
	}
	for _, a := range chamber.Ask(s.Chamber, chamber.Round[[][]int]{
		Step: step, Seats: s.clerks[:1], Form: groupsForm(len(findings)), Optional: true, Bare: true,
		Prompt: chamber.ToAll(prompt(s.Chamber, "merge", chamber.Vars{"Findings": list.String()})),
	}) {
		return a.Value
	}
	s.Note(step, "The clerk failed, so one defect may be listed more than once.")
	return nil
}

func (s *seats) anchor(step string, reports []record.Report) []place {
	root, find := s.Snapshot(), anchorAll
	if s.inspecting() {
		root, find = s.built.Recorded(), anchorMasked
	}
	return chamber.Step(s.Chamber, step, func() []place {
		if s.hunks == nil {
			s.hunks = diff.Parse(strings.Join(s.subject.patches, ""))
		}
		places, err := find(root, s.subject.change, s.hunks, reports)
		s.Must(err)
		return places
	})
}

func (s *seats) beside(steps []string, a, b func()) {
	s.Expect(steps...)
	chamber.Parallel(s.Chamber, []func(){a, b}, func(_ int, work func()) bool { work(); return true })
}

func (s *seats) dropped() (names []string) {
	for _, seat := range s.reviewers {
		if !slices.Contains(chamber.Live(s.reviewers), seat) {
			names = append(names, seat.Name)
		}
	}
	return names
}

// Listed shows every report of each finding whole, with its proof, for a seat that is to mend or explain it.
func Listed(findings []record.Finding) string {
	var b strings.Builder
	for _, f := range findings {
		b.WriteString(listed([]record.Finding{f}))
		for _, c := range f.Checks {
			fmt.Fprintf(&b, "  another reviewer says %s: %s\n", strings.ToLower(c.Says), inert.Line(c.Evidence))
		}
		b.WriteString("  status: " + string(f.Status) + "\n\n")
	}
	return b.String()
}
