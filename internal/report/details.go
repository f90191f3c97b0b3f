package report

import (
	"fmt"
	"slices"

	"council/internal/record"
)

// Details is the page with all that the short report leaves out. It lies one folder below the run directory.
func Details(run *record.Run, d Digest, load Loader) string {
	m := &document{run: run, load: load, root: "../"}
	m.write("# Council report: the details\n")
	m.say("The answer is in %s, and the question in %s. `council verify` checks that the run's records are intact.",
		m.link("the report", record.ReportFile), m.link(record.TaskFile, record.TaskFile))
	if _, more := d.YoursInBrief(); more > 0 {
		m.sections(2, d.Yours())
	}
	m.sections(2, slices.Concat(d.Evidence, Changes(d.Revisions), d.Audit))
	return m.String()
}

// Changes says what each round of ballots did to the answer: every concern, and the author's response.
func Changes(revisions []record.Revision) (sections []record.Section) {
	for _, r := range revisions {
		s := record.Section{Title: fmt.Sprintf("What vote %d changed", r.Round+1)}
		if r.Decided {
			s.Title = "What your decision changed"
		}
		s.Say(fmt.Sprintf("The text before is %s, and the text after is %s.", r.From, r.To))
		for _, k := range r.Concerns {
			weight := "minor"
			if k.Blocking {
				weight = "blocking"
			}
			s.Quote(k.By+", a "+weight+" concern", k.Turn, k.Text)
			s.Quote("The author's response", r.Turn, k.Response)
		}
		sections = append(sections, s)
	}
	return sections
}
