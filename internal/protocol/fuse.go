package protocol

import (
	"council/fusion"
	"council/internal/chamber"
	"council/internal/journal"
	"council/internal/record"
)

// Fuse stores the fusion of plans, after proving that it loses nothing.
func Fuse(c *chamber.Chamber, turns []string, plans []fusion.Plan, o fusion.Options) (record.Document, fusion.Fusion) {
	f := chamber.Record(c, record.Fused, "fusion", func(files journal.Files) record.Fusion {
		f := fusion.Fuse(plans, o)
		for _, p := range plans {
			c.Must(f.Check(p))
		}
		files["fused.md"] = f.Text
		return record.Fusion{Document: "fused.md", Plans: turns, Fusion: f}
	})
	text := c.Load(f.Document)
	return record.Document{Path: f.Document, Kind: "FUSION", Tag: fusion.Tag(text), Text: text}, f.Fusion
}
