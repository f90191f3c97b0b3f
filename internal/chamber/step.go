package chamber

import (
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"council/ballot"
	"council/fusion"
	"council/internal/journal"
	"council/internal/record"
)

func (c *Chamber) append(kind, step string, data any, files journal.Files) error {
	write := c.journal.Append
	switch {
	case c.opts.Append != nil:
		write = c.opts.Append
	case slices.Contains([]string{record.Fused, record.Counted, record.Wrote, record.Judged, record.Noted}, kind):
		write = c.journal.Add // lost, it would only be derived again
	}
	e, err := write(kind, step, data, files)
	if err != nil {
		return err
	}
	return locked(c, func() error { return c.run.Apply(e) })
}

func token() string { return strings.ToLower(rand.Text()[:12]) }

// private adds text to files under a fresh name in private/, and returns the name.
func private(files journal.Files, folder, text string) string {
	path := journal.Private + folder + "/" + token() + ".txt"
	files[path] = text
	return path
}

// StateFile is a new version of the private state under key.
func StateFile(key string, state any) journal.Files {
	data, _ := json.Marshal(state) //nolint:errchkjson // states are plain data
	return journal.Files{record.StateDir + key + "/" + token() + ".json": string(data)}
}

func (c *Chamber) restore(key string, state any) {
	if text := c.Load(locked(c, func() string { return c.run.States[key] })); text != "" {
		c.Must(json.Unmarshal([]byte(text), state))
	}
}

// step returns the recorded result of id, or derives and records it. Either way
// the result has been through JSON, so that a replay cannot differ.
func step[T any](c *Chamber, kind, id string, derive func(journal.Files) T) (result T) {
	recorded := func() json.RawMessage { return c.run.Steps[id] }
	if locked(c, recorded) == nil {
		c.proceed()
		files := journal.Files{}
		c.Must(c.append(kind, id, derive(files), files))
	}
	c.Must(json.Unmarshal(locked(c, recorded), &result))
	return result
}

// Step derives a result once for the life of the run. Anything that looks at
// the world, or changes it, belongs in one.
func Step[T any](c *Chamber, id string, derive func() T) T {
	return step(c, record.Stepped, id, func(journal.Files) T { return derive() })
}

// Do is Step for an action. After a crash it may run again, so it must be safe to repeat.
func (c *Chamber) Do(id string, act func() error) {
	Step(c, id, func() bool { c.Must(act()); return true })
}

// Note records a deviation for the report.
func (c *Chamber) Note(id, text string) {
	step(c, record.Noted, id+"/note", func(journal.Files) string {
		c.show(Event{Notice: text})
		return text
	})
}

// Write stores a document. kind is the word by which it is acknowledged, if it is.
func (c *Chamber) Write(path, kind string, text func() string) record.Document {
	d := step(c, record.Wrote, path, func(files journal.Files) record.Document {
		files[path] = text()
		return record.Document{Path: path, Kind: kind, Tag: fusion.Tag(files[path])}
	})
	d.Text = c.Load(path)
	return d
}

// Fuse stores the fusion of plans, after proving that it loses nothing.
func (c *Chamber) Fuse(turns []string, plans []fusion.Plan, o fusion.Options) (record.Document, fusion.Fusion) {
	f := step(c, record.Fused, "fusion", func(files journal.Files) record.Fusion {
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

// Count counts a round of ballots at table, or as a plain poll if table is nil.
// reopened says that the table was reopened before the round.
func (c *Chamber) Count(id string, round int, table *ballot.Table, reopened bool, ballots []Answer[ballot.Ballot]) ballot.Tally {
	count := record.Count{Poll: table == nil, Reopened: reopened, Parser: record.Parser}
	var casts []ballot.Cast
	for _, b := range ballots {
		count.Ballots, casts = append(count.Ballots, b.Turn), append(casts, ballot.Cast{Seat: b.Seat.Name, Ballot: b.Value})
	}
	if table == nil {
		count.Tally = ballot.Poll(round, casts)
	} else {
		count.Tally = table.Count(casts) // on a replay too: it moves the table on
	}
	count = step(c, record.Counted, id+"/count", func(journal.Files) record.Count { return count })
	c.show(Event{Count: &count})
	return count.Tally
}

// Judge records the verdict that reviews add up to.
func (c *Chamber) Judge(reviews []Answer[ballot.Review]) string {
	return step(c, record.Judged, "verdict", func(journal.Files) (v record.Verdict) {
		var read []ballot.Review
		for _, r := range reviews {
			v.Reviews, read = append(v.Reviews, r.Turn), append(read, r.Value)
		}
		v.Verdict = ballot.Judge(read)
		return v
	}).Verdict
}
