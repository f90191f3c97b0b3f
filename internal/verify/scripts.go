package verify

import (
	"maps"
	"slices"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/inert"
	"council/internal/prose"
	"council/internal/record"
)

// scripts ties each experiment to the reply that asked for it, and its result to the prompt that brought it back.
// A review's recount does the same for proofs.
func (v *verifier) scripts() string {
	n, turns := 0, v.Ordered()
	for _, step := range slices.Sorted(maps.Keys(v.Scripts)) {
		e := v.Scripts[step]
		if step != chamber.ExperimentStep(e.Turn) {
			if e.Purpose != "" || !strings.Contains(step, "proofs") {
				v.Fail("the step %s belongs to no turn", step)
			}
			continue
		}
		n++
		t := v.Turns[e.Turn]
		if t.State() != record.Experimented {
			v.Fail("the step %s ran a script that no reply asked for", step)
			continue
		}
		end, _, _ := strings.Cut(v.Content[t.Reply][strings.LastIndex("END-OF-"+v.Content[t.Reply], "END-OF-"):], "\n")
		if written, _, _ := form.ReadExperiment(v.Content[t.Reply], "END-OF-"+end); written.Script != e.Script || written.Purpose != e.Purpose {
			v.Fail("the step %s did not run the script in %s", step, t.Reply)
		}
		result := inert.Unescaped(chamber.Material("", chamber.Results(e.Before, e.After)))
		_, result, _ = strings.Cut(result, "\n")
		for _, next := range turns {
			if slices.Contains(next.Gave, step) && !strings.Contains(inert.Unescaped(v.Content[next.Prompt]), result) {
				v.Fail("%s was not sent the result that the step %s has", next.Prompt, step)
			}
		}
	}
	if n == 0 {
		return ""
	}
	return prose.Plural(n, "experiment") + " ran the very script of a reply, and no seat was sent another result than the recorded one"
}
