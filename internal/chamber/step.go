package chamber

import (
	"encoding/json"

	"council/internal/journal"
	"council/internal/record"
)

// private adds text to files under a fresh name in private/, and returns the name.
func private(files journal.Files, folder, text string) string {
	path := journal.Private + folder + "/" + record.Token() + ".txt"
	files[path] = text
	return path
}

func (c *Chamber) restore(key string, state any) {
	if text := c.Load(locked(c, func() string { return c.log.States[key] })); text != "" {
		c.Must(json.Unmarshal([]byte(text), state))
	}
}

// Record returns the recorded result of id, or derives and records it. Either way
// the result has been through JSON, so that a replay cannot differ.
func Record[T any](c *Chamber, kind, id string, derive func(journal.Files) T) (result T) {
	recorded := func() json.RawMessage {
		c.reached[id] = true
		return c.log.Steps[id]
	}
	if locked(c, recorded) == nil {
		c.proceed()
		files := journal.Files{}
		c.Must(c.log.Append(kind, id, derive(files), files))
	}
	c.Must(json.Unmarshal(locked(c, recorded), &result))
	return result
}

// Step derives a result once for the life of the run. Anything that looks at
// the world, or changes it, belongs in one.
func Step[T any](c *Chamber, id string, derive func() T) T {
	return Record(c, record.Stepped, id, func(journal.Files) T { return derive() })
}

// Do is Step for an action. After a crash it may run again, so it must be safe to repeat.
func (c *Chamber) Do(id string, act func() error) {
	Step(c, id, func() bool { c.Must(act()); return true })
}

// Note records a deviation for the report.
func (c *Chamber) Note(id, text string) {
	Record(c, record.Noted, id+"/note", func(journal.Files) string {
		c.Show(Event{Notice: text})
		return text
	})
}

// Write stores a document that follows from earlier results. kind is the word by which
// it is acknowledged, if it is; then a replay has to come to the very same text.
func (c *Chamber) Write(path, kind, text string) record.Document {
	d := c.store(path, kind, func() string { return text })
	if kind != "" && d.Text != text {
		c.Must(c.diverged(path + " comes out differently from its record"))
	}
	return d
}

// Capture stores a document that comes from the world.
func (c *Chamber) Capture(path string, text func() string) record.Document {
	return c.store(path, "", text)
}

func (c *Chamber) store(path, kind string, text func() string) record.Document {
	d := Record(c, record.Wrote, path, func(files journal.Files) record.Document {
		files[path] = text()
		return record.Document{Path: path, Kind: kind, Tag: record.Tag(files[path])}
	})
	d.Text = c.Load(path)
	return d
}
