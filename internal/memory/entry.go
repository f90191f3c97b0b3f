// Package memory keeps a project's decisions and lessons across runs. Each entry
// is a small text file of its own, so that git merges two branches' entries
// without a conflict.
package memory

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"council/internal/lazy"
)

// An Entry is a decision (S-003) or a role's lesson (M-critic-001).
type Entry struct {
	ID         string
	Importance int // 1 to 10
	Pinned     bool
	Created    time.Time
	Confirmed  time.Time
	Run        string
	Text       string

	file string
}

// IDs matches an entry's id inside text.
var IDs = lazy.Regexp(`\b(?:S|M-[\pL\pM\d-]+?)-\d{3,}\b`)

// Decision reports whether e records a consultation, and not a lesson.
func (e Entry) Decision() bool { return strings.HasPrefix(e.ID, "S-") }

// splitID cuts "M-critic-001" into "M-critic" and 1.
func splitID(id string) (series string, n int) {
	at := strings.LastIndexByte(id, '-')
	n, _ = strconv.Atoi(id[at+1:])
	return id[:max(at, 0)], n
}

// idOf reads the id from a file's name, "<id>.<random>.md". The random part
// keeps apart two branches that gave out the same id.
func idOf(name string) string {
	id, _, _ := strings.Cut(name, ".")
	return id
}

// format is the file: "key: value" lines, a blank line, then the text.
func (e Entry) format() string {
	return fmt.Sprintf("importance: %d\npinned: %t\ncreated: %s\nconfirmed: %s\nrun: %s\n\n%s\n",
		e.Importance, e.Pinned, e.Created.Format(time.DateOnly), e.Confirmed.Format(time.DateOnly), e.Run, strings.TrimSpace(e.Text))
}

func parse(name, content string) (Entry, error) {
	e := Entry{ID: idOf(name), file: name}
	if _, n := splitID(e.ID); n < 1 {
		return e, errors.New("its name does not start with an id")
	}
	rest := strings.ReplaceAll(content, "\r\n", "\n")
	for {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if strings.TrimSpace(line) == "" {
			break
		}
		key, value, _ := strings.Cut(line, ":")
		var err error
		switch value = strings.TrimSpace(value); strings.ToLower(strings.TrimSpace(key)) {
		case "importance":
			e.Importance, err = strconv.Atoi(value)
		case "pinned":
			e.Pinned, err = strconv.ParseBool(value)
		case "created":
			e.Created, err = time.Parse(time.DateOnly, value)
		case "confirmed":
			e.Confirmed, err = time.Parse(time.DateOnly, value)
		case "run":
			e.Run = value
		default:
			err = errors.ErrUnsupported
		}
		if err != nil {
			return e, fmt.Errorf("cannot read the line %q", line)
		}
	}
	switch e.Text = strings.TrimSpace(rest); {
	case e.Importance < 1 || e.Importance > 10:
		return e, errors.New("importance is not 1 to 10")
	case e.Created.IsZero() || e.Confirmed.IsZero() || e.Text == "":
		return e, errors.New("created, confirmed or the text is missing")
	case strings.Contains(rest, "<<<<<<< ") && strings.Contains(rest, "\n>>>>>>> "):
		return e, errors.New("it has an unresolved merge conflict")
	}
	return e, nil
}

const staleAfter = 90

func days(from, to time.Time) int { return int(to.Sub(from).Hours() / 24) }

// Stale reports whether nobody has confirmed e for 90 days.
func (e Entry) Stale(now time.Time) bool { return days(e.Confirmed, now) >= staleAfter }

// Line is the entry as researchers and users see it.
func (e Entry) Line(now time.Time) string {
	marks := ""
	if e.Pinned {
		marks += " [pinned]"
	}
	if e.Stale(now) {
		marks += fmt.Sprintf(" [stale: %dd]", days(e.Confirmed, now))
	}
	// Indented, an entry's further lines cannot pass for other entries.
	return fmt.Sprintf("%s%s (importance %d) %s", e.ID, marks, e.Importance, strings.ReplaceAll(e.Text, "\n", "\n  "))
}
