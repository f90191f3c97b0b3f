package record

import (
	"crypto/rand"
	"encoding/json"
	"strings"
	"sync"

	"council/internal/journal"
)

// A Log is a run that is held for writing: an event goes to the journal, and then
// into the record. While others may append, read the record under the lock.
type Log struct {
	sync.Mutex
	*Run
	Journal *journal.Journal
	// Write, if set, stands in for the journal's own.
	Write func(kind, step string, data any, files journal.Files) (journal.Event, error)
}

// Append records an event. When it returns, one that may be acted on is on disk.
func (l *Log) Append(kind, step string, data any, files journal.Files) error {
	write := l.Journal.Append
	switch {
	case l.Write != nil:
		write = l.Write
	case derivable(kind):
		write = l.Journal.Add
	}
	e, err := write(kind, step, data, files)
	if err != nil {
		return err
	}
	l.Lock()
	defer l.Unlock()
	return l.Apply(e)
}

// Token returns a name that nobody can guess, for a nonce or a private file.
func Token() string { return strings.ToLower(rand.Text()[:12]) }

// ProjectFile names the snapshot of a run that began without one, and was given it at the choice ChoiceProject.
const (
	ProjectFile   = journal.Private + "project.json"
	ChoiceProject = "project"
)

// StateFile is a new version of the private state under key.
func StateFile(key string, state any) journal.Files {
	data, _ := json.Marshal(state) //nolint:errchkjson // states are plain data
	return journal.Files{StateDir + key + "/" + Token() + ".json": string(data)}
}
