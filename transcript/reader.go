package transcript

import (
	"bufio"
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	_ "modernc.org/sqlite" // agy and OpenCode keep SQLite stores
)

// A Reader follows one transcript, and reads each byte of it once.
type Reader struct {
	format  format
	path    string
	session string
	fold    fold
	offset  int64
	seen    os.FileInfo
	version string // of a SQLite store, when last queried
}

// Open prepares to read the transcript at path. session narrows a store that
// holds many sessions, and may be empty.
func Open(name, path, session string) (*Reader, error) {
	format, err := lookup(name)
	return &Reader{format: format, path: path, session: session}, err
}

// Find reads a transcript once, for the turn that Reader.Turn would return.
func Find(name, path, session, mark string) (Turn, error) {
	r, err := Open(name, path, session)
	if err != nil {
		return Turn{}, err
	}
	turn, found, err := r.Turn(mark)
	if err == nil && !found && r.format.document != nil {
		turn, found, err = r.readDocument()
	}
	if err == nil && !found {
		err = fmt.Errorf("found no prompt in %s, read as a transcript of %s", path, name)
	}
	return turn, err
}

// Turn returns the first turn whose prompt contains mark, or the last turn if
// mark is empty. After a change of mark, only the current and later turns are
// looked at.
func (r *Reader) Turn(mark string) (turn Turn, found bool, err error) {
	if mark != r.fold.mark {
		r.fold.mark, r.fold.wanted, r.fold.beforeCommand, r.version = mark, nil, nil, ""
	}
	if r.format.query != nil && (r.format.record == nil || filepath.Ext(r.path) == ".db") {
		err = r.readStore()
	} else {
		err = r.readLines()
	}
	turn, found = r.fold.result()
	return turn, found, err
}

func (r *Reader) readLines() error {
	info, err := os.Stat(r.path)
	if err != nil {
		return err
	}
	if r.seen != nil && os.SameFile(info, r.seen) && info.Size() == r.seen.Size() {
		return nil
	}
	if r.seen != nil && (!os.SameFile(info, r.seen) || info.Size() < r.offset) {
		r.fold, r.offset = fold{mark: r.fold.mark}, 0 // rewritten, as by compaction
	}
	file, err := os.Open(r.path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, r.offset, info.Size()-r.offset))
	for {
		line, err := lines.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		record := strings.TrimPrefix(line, "\ufeff")
		valid := gjson.Valid(record)
		if valid {
			r.format.record(&r.fold, gjson.Parse(record))
		}
		// A last line that is not yet whole is read again when it has grown.
		if valid || err == nil {
			r.offset += int64(len(line))
		}
		if err != nil {
			r.seen = info
			return nil
		}
	}
}

// readDocument is for Find alone: a file that is written whole each time cannot be followed.
func (r *Reader) readDocument() (turn Turn, found bool, err error) {
	data, err := os.ReadFile(r.path)
	f := fold{mark: r.fold.mark}
	if document := strings.TrimPrefix(string(data), "\ufeff"); gjson.Valid(document) {
		r.format.document(&f, gjson.Parse(document))
	}
	turn, found = f.result()
	return turn, found, err
}

func (r *Reader) readStore() error {
	info, err := os.Stat(r.path)
	if err != nil {
		return err
	}
	version := fmt.Sprint(info.Size(), info.ModTime(), modified(r.path))
	if version == r.version {
		return nil
	}
	f := fold{mark: r.fold.mark}
	if err := r.format.query(&f, r.path, r.session); err != nil {
		return fmt.Errorf("%s: %w", r.path, err)
	}
	if _, found := f.result(); found {
		r.session = f.Session
	}
	// A write in the same tick of the file system's clock would not change version.
	if r.fold = f; time.Since(modified(r.path)) > 50*time.Millisecond {
		r.version = version
	}
	return nil
}

// modified counts a SQLite store's write-ahead log as part of it.
func modified(path string) (last time.Time) {
	for _, p := range []string{path, path + "-wal"} {
		if info, err := os.Stat(p); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

func eachRow(path, query string, args []any, visit func(*sql.Rows) error) error {
	abs, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: abs, RawQuery: "mode=ro&_pragma=busy_timeout(1000)"}).String())
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Files returns the transcripts that may hold a session, best first, among
// those written to since a time. An empty session stands for any.
func Files(name, session string, since time.Time) ([]string, error) {
	format, err := lookup(name)
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(session, `/\*?[`) {
		return nil, fmt.Errorf("%q is not a session id", session)
	}
	var files []string
	for _, pattern := range format.files(cmp.Or(session, "*")) {
		matches, err := filepath.Glob(pattern)
		if err != nil {
			return nil, err
		}
		for _, m := range matches {
			if !modified(m).Before(since) {
				files = append(files, m)
			}
		}
	}
	return files, nil
}

var globQuote = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// home is a CLI's directory as a glob pattern: the variable's value, or else a place under HOME.
func home(variable, standard string) string {
	return globQuote.Replace(cmp.Or(os.Getenv(variable), filepath.Join(os.Getenv("HOME"), standard)))
}
