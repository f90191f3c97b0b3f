// Package journal keeps a run directory: an append-only, hash-chained log of
// events, the files that those events name, and the lock that admits one driver.
package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Format is the version of the run directory that this program starts. It reads
// every earlier one, and a run that is resumed keeps the format of its first line.
const Format = 2

// Names inside a run directory.
const (
	Name    = "journal.jsonl"
	Private = "private/"
	Salt    = Private + "salt"
	Spool   = Private + "spool" // work in flight; never hashed
	Inbox   = "inbox"           // the user's refinements, until the driver takes them
)

// An Event is one line of the journal: a JSON object whose last field, hash, is
// the SHA-256 of the line's bytes before `,"hash":`. Prev is the hash of the
// line above.
type Event struct {
	Format int               `json:"format,omitempty"` // on the first line only
	Time   time.Time         `json:"time"`
	Type   string            `json:"type"`
	Step   string            `json:"step,omitempty"`
	Data   json.RawMessage   `json:"data,omitempty"`
	Files  map[string]string `json:"files,omitempty"` // path to hash; see FileHash
	Prev   string            `json:"prev,omitempty"`
	Hash   string            `json:"hash,omitempty"`
}

func sum(parts ...[]byte) string {
	h := sha256.New()
	for _, p := range parts {
		h.Write(p)
	}
	return hex.EncodeToString(h.Sum(nil))
}

// FileHash is a file's SHA-256. Under private/ the salt comes first, or else a
// reader could guess who is who and check the guess against the public hash.
func FileHash(path string, content, salt []byte) string {
	if strings.HasPrefix(path, Private) && path != Salt {
		return sum(salt, content)
	}
	return sum(content)
}

func seal(body []byte) (line []byte, hash string) {
	hash = sum(body)
	return fmt.Appendf(bytes.Clone(body), `,"hash":"%s"}`+"\n", hash), hash
}

// Line returns e as a journal line, and sets its Hash.
func (e *Event) Line() ([]byte, error) {
	e.Hash = ""
	object, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	var line []byte
	line, e.Hash = seal(object[:len(object)-1])
	return line, nil
}

func parseLine(line []byte) (Event, error) {
	var e Event
	if err := json.Unmarshal(line, &e); err != nil {
		return e, errors.New("is not an event")
	}
	if e.Format > Format {
		return e, fmt.Errorf("is in format %d, which needs a newer council", e.Format)
	}
	body := line[:max(bytes.LastIndex(line, []byte(`,"hash":`)), 0)]
	if sealed, _ := seal(body); !bytes.Equal(sealed, line) {
		return e, errors.New("does not match its hash")
	}
	for path := range e.Files {
		if !fs.ValidPath(path) {
			return e, fmt.Errorf("names %q, which is outside the run", path)
		}
	}
	return e, nil
}

// Parse checks the chain and returns its events; with an error, those before
// the fault. torn is the length of an unfinished last line, which is no event.
func Parse(data []byte) (events []Event, torn int, err error) {
	whole := bytes.LastIndexByte(data, '\n') + 1
	prev := ""
	for line := range bytes.Lines(data[:whole]) {
		e, err := parseLine(line)
		if err == nil && (e.Prev != prev || prev == "" && e.Format < 1) {
			err = errors.New("does not follow the line before it")
		}
		if err != nil {
			return events, 0, fmt.Errorf("%s: line %d %w", Name, len(events)+1, err)
		}
		events, prev = append(events, e), e.Hash
	}
	if len(events) == 0 {
		return nil, 0, fmt.Errorf("%s has no event", Name)
	}
	return events, len(data) - whole, nil
}

// Read is Parse on the journal in dir.
func Read(dir string) (events []Event, torn int, err error) {
	data, err := os.ReadFile(filepath.Join(dir, Name))
	if err != nil {
		return nil, 0, err
	}
	return Parse(data)
}

// ReadFile reads a file of the run in dir. It follows no link out of dir, since a run may come from a stranger.
func ReadFile(dir, path string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(path)
}

// Load is ReadFile, and fails if the file does not have its hash.
func Load(dir, path, hash string, salt []byte) (string, error) {
	content, err := ReadFile(dir, path)
	if err == nil && FileHash(path, content, salt) != hash {
		err = fmt.Errorf("%s has changed since it was recorded", path)
	}
	return string(content), err
}
