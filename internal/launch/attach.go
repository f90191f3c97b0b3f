package launch

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"council/internal/change"
	"council/internal/git"
	"council/internal/hint"
	"council/internal/record"
	"council/internal/secret"
	"council/internal/textfile"
)

// maxAttached is the most that a run's attachments may hold together.
const maxAttached = change.MaxSize

// A textFile is an attachment as read at launch.
type textFile struct {
	Name string
	Data []byte
}

// attachments are what seats are given beside the task.
type attachments struct {
	Files  []textFile
	Others []textFile // named files that cannot go into a prompt as they are
	// Of what a directory held and git does not ignore:
	Skipped  []string // hidden, links or not text
	Withheld []string // likely secrets
	Masked   []string // where a tracked file had a key, as path:line
	size     int
}

// Add attaches data, unless that would pass the limit.
func (a *attachments) Add(name string, data []byte) error {
	if a.size += len(data); a.size > maxAttached {
		return hint.With(fmt.Errorf("with %s the attachments are over the limit of %d KiB", name, maxAttached>>10),
			"attach less, and let the researchers read the rest with --context repo")
	}
	a.Files = append(a.Files, textFile{name, data})
	return nil
}

// Read attaches a file, whatever it is called, or those of a directory's files that are safe to send unnamed.
func (a *attachments) Read(from textfile.Source, path string) error {
	if info, err := os.Stat(from.Path(path)); err == nil && info.IsDir() {
		return a.readDir(from, path)
	}
	data, err := from.Bytes(path, MaxFile)
	if err != nil {
		return err
	}
	if _, err := textfile.Decode(path, data); err == nil && a.size+len(data) <= maxAttached {
		return a.Add(filepath.Clean(path), data)
	}
	a.Others = append(a.Others, textFile{filepath.Clean(path), data})
	return nil
}

// media names what data is, if no change of encoding would make it text.
func media(data []byte) string {
	if isText(data) {
		return ""
	}
	kind := http.DetectContentType(data)
	family, _, _ := strings.Cut(kind, "/")
	names := map[string]string{
		"image": "an image in another format", "audio": "a sound", "video": "a video", "font": "a font",
		"application/pdf": "a PDF", "application/zip": "an archive or an office document", "application/x-gzip": "an archive",
	}
	return cmp.Or(names[kind], names[family])
}

// isText allows for a last character that the limit cut in two.
func isText(data []byte) bool {
	_, err := textfile.Decode("", data)
	for cut := 1; err != nil && len(data) > maxAttached && cut < 4; cut++ {
		_, err = textfile.Decode("", data[:len(data)-cut])
	}
	return err == nil
}

func (a *attachments) readDir(from textfile.Source, dir string) error {
	var entries []git.Entry
	for e, err := range git.Files(from.Path(dir)) {
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b git.Entry) int { return cmp.Compare(a.Path, b.Path) })
	before, gate := len(a.Files), secret.NewGate(from.Path(dir))
	for _, e := range entries {
		name, why := filepath.Join(dir, e.Path), ""
		if !e.Tracked {
			why = gate.Withheld(e.Path)
		}
		if secret.Hidden(e.Path) || !e.Info.Mode().IsRegular() || why == secret.IsExport {
			a.Skipped = append(a.Skipped, filepath.Join(dir, firstHidden(e.Path)))
			continue
		}
		data, err := from.Bytes(dir+"/"+e.Path, maxAttached)
		switch {
		case !isText(data): // a picture among the sources is no reason to stop
			a.Skipped = append(a.Skipped, name)
		case why != "" || secret.Named(name):
			a.Withheld = append(a.Withheld, name)
		case err != nil:
			return err
		default:
			masked, lines := secret.Mask(name, textfile.Lenient(data))
			for _, n := range lines {
				data, a.Masked = []byte(masked), append(a.Masked, fmt.Sprint(name, ":", n))
			}
			a.size += len(name) // it is in the prompt too, and without it empty files would have no limit
			if err := a.Add(name, data); err != nil {
				return err
			}
		}
	}
	slices.Sort(a.Skipped)
	a.Skipped = slices.Compact(a.Skipped)
	if len(a.Files) == before {
		return hint.With(fmt.Errorf("%s holds no text file, other than what is hidden, ignored by git or likely to be secret", dir),
			"such a file is attached only if --artifact names that very file")
	}
	return nil
}

// firstHidden cuts a path after its first hidden name, so that a notice has a hidden directory once.
func firstHidden(rel string) string {
	names := strings.Split(rel, "/")
	if i := slices.IndexFunc(names, secret.Hidden); i >= 0 {
		names = names[:i+1]
	}
	return strings.Join(names, "/")
}

// unattached returns the local files that task names and attached lacks.
func unattached(from textfile.Source, task string, attached []record.Attachment) []string {
	var named []string
	for _, word := range strings.FieldsFunc(task, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`()[]<>,;:@，。“”‘’", r) }) {
		path := filepath.Clean(strings.TrimRight(word, ".?!"))
		if !strings.ContainsAny(path, "./") && !strings.HasSuffix(path, "file") || slices.Contains(named, path) {
			continue
		}
		info, err := os.Stat(from.Path(path))
		isAttached := func(f record.Attachment) bool {
			other, err := os.Stat(from.Path(f.Name))
			return err == nil && os.SameFile(info, other)
		}
		if err == nil && info.Mode().IsRegular() && !slices.ContainsFunc(attached, isAttached) {
			named = append(named, path)
		}
	}
	return named
}
