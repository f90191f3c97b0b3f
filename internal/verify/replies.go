package verify

import (
	"fmt"
	"slices"
	"strings"

	"council/fusion"
	"council/internal/inert"
	"council/internal/pattern"
	"council/internal/protocol"
	"council/internal/protocol/findings"
	"council/internal/record"
)

func (v *verifier) plans() string {
	if v.Fusion == nil {
		return ""
	}
	f := v.Fusion.Fusion
	f.Text = v.Content[v.Fusion.Document]
	for _, id := range v.Fusion.Plans {
		t, text := v.Reply(id)
		if err := f.Check(fusion.Plan{Author: t.Seat, Text: text}); err != nil {
			v.Fail("%s and %s: %v", v.Fusion.Document, t.Reply, err)
		}
	}
	return fmt.Sprintf("%d plans rebuilt from %s, byte for byte", len(v.Fusion.Plans), v.Fusion.Document)
}

func (v *verifier) acks() string {
	turns, n := v.Ordered(), 0
	for _, t := range turns {
		if !t.Usable() || t.Acks == "" {
			continue
		}
		n++
		for _, path := range slices.DeleteFunc([]string{t.Beside, t.Acks}, func(path string) bool { return path == "" }) {
			v.ack(turns, t, path)
		}
	}
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d replies acknowledge the very documents that were sent", n)
}

func (v *verifier) ack(turns []*record.Turn, t *record.Turn, path string) {
	d, ok := v.Documents[path]
	if !ok {
		d = record.Document{Path: path, Kind: "FUSION"}
	}
	d.Text = v.Content[d.Path]
	d.Tag = record.Tag(d.Text)
	if record.CheckAcks(v.Run.Run, v.Content[t.Reply], d) != nil {
		v.Fail("%s does not acknowledge %s (%s)", t.Reply, d.Path, d.Tag)
	}
	// A session gets a document once, so it may stand in an earlier prompt.
	block := inert.Unescaped(d.Block(v.Run.Run))
	if !slices.ContainsFunc(turns, func(u *record.Turn) bool {
		return u.Memory == t.Memory && slices.Contains(u.Gave, d.Path) && !u.Since.After(t.Since) && strings.Contains(inert.Unescaped(v.Content[u.Prompt]), block)
	}) {
		v.Fail("%s was never sent %s as it is now", t.Reply, d.Path)
	}
}

// recount counts again: from the raw replies if the run's protocol is today's, and otherwise from the recorded readings.
func (v *verifier) recount() {
	p, current := pattern.ProtocolOf(v.Start)
	if !current {
		p = protocol.Protocol{Tallies: recountReadings, Outcome: checkStoredOutcome}
		v.check("protocol", func() string {
			if !pattern.IsEarlier(v.Start) {
				v.Fail("this council does not know the protocol %q; if a later one made the run, update council", v.Protocol)
				return ""
			}
			v.Note("%s is not a protocol of this council, so votes are recounted from the recorded readings, and not from the raw replies", v.Protocol)
			return ""
		})
	}
	v.check("tallies", func() string {
		switch {
		case p.Tallies != nil:
			return p.Tallies(v.Audit)
		case len(v.Counts) > 0 || v.Verdict != nil:
			v.Fail("the run records votes, and %s has none", p.ID)
		}
		return ""
	})
	v.check("build", func() string {
		if !current {
			return ""
		}
		return findings.RecountInspections(v.Audit)
	})
	v.check("outcome", func() string {
		switch {
		case v.Outcome == nil:
			v.Note("the run has not finished")
			return ""
		case p.Outcome != nil:
			return p.Outcome(v.Audit)
		}
		return protocol.CheckConsensus(v.Audit)
	})
}
