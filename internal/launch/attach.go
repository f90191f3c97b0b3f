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

// maxNamed is the most that the named files may hold together, logs and images included.
const maxNamed = 4 * MaxFile

// standardInput is the name of what is piped in.
const standardInput = "standard input"

// A textFile is an attachment as read at launch.
type textFile struct {
	Name string
	Data []byte

	named  bool   // it was named outright, so it may be an image, or a log too long for the prompt
	maskAs string // the name under which a named file's keys are masked; if empty, it is sent as it is
}

// reserved is how much of the prompt a named file takes even if it is not there whole.
func (f textFile) reserved() int {
	if imageType(f.Data) != "" {
		return 0
	}
	return min(len(f.Data), logInPrompt)
}

// attachments are what seats are given beside the task.
type attachments struct {
	Files []textFile
	// Of what a directory held and git does not ignore:
	Skipped  []string // hidden, links or not text
	Withheld []string // likely secrets
	Masked   []string // where a tracked file or a pipe had a key, as path:line

	byModel   bool // a model named the files
	size      int  // in the prompt
	namedSize int
}

// Add attaches data, unless that would pass the limit.
func (a *attachments) Add(name string, data []byte) error {
	a.Files = append(a.Files, textFile{Name: name, Data: data})
	return a.reserve(name, len(data))
}

func (a *attachments) reserve(name string, size int) error {
	if a.size += size; a.size > maxAttached {
		return hint.With(fmt.Errorf("with %s the attachments are over the limit of %d KiB", name, maxAttached>>10),
			"attach less, and let the researchers read the rest with --context repo")
	}
	return nil
}

// Read attaches a file, whatever it is called, or those of a directory's files that are safe to send unnamed.
func (a *attachments) Read(from textfile.Source, path string) error {
	if info, err := os.Stat(from.Path(path)); err == nil && info.IsDir() && path != "-" {
		return a.readDir(from, path)
	}
	data, err := from.Bytes(path, MaxFile)
	if err != nil {
		return err
	}
	f := textFile{Name: filepath.Clean(path), Data: data, named: true}
	if path == "-" {
		f.Name, f.maskAs = standardInput, standardInput
	} else if f.maskAs, err = maskedAs(from, path, a.byModel); err != nil {
		return err
	}
	if a.namedSize += len(data); a.namedSize > maxNamed {
		return fmt.Errorf("with %s the named files are over the limit of %d MiB", f.Name, maxNamed>>20)
	}
	a.Files = append(a.Files, f)
	return a.reserve(f.Name, f.reserved())
}

// fit is called once all is added. It returns the files that go whole into the prompt, and the named ones that cannot.
func (a *attachments) fit() (whole, others []textFile) {
	for _, f := range a.Files {
		if f.named {
			rest := len(f.Data) - f.reserved()
			if _, err := textfile.Decode(f.Name, f.Data); err != nil || a.size+rest > maxAttached {
				others = append(others, f)
				continue
			}
			a.size += rest
		}
		if f.maskAs != "" {
			f.Data = a.mask(f.Name, f.maskAs, f.Data)
		}
		whole = append(whole, f)
	}
	return whole, others
}

// mask masks the keys in data as those of a file called as, and notes where they were.
func (a *attachments) mask(name, as string, data []byte) []byte {
	masked, lines := secret.Mask(as, textfile.Lenient(data))
	if len(lines) == 0 {
		return data
	}
	a.Masked = append(a.Masked, places(name, lines)...)
	return []byte(masked)
}

// places lists some lines of a file, each as path:line.
func places(name string, lines []int) (all []string) {
	for _, n := range lines {
		all = append(all, fmt.Sprint(name, ":", n))
	}
	return all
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
	top, rel, inside := placeIn(from, dir)
	if !inside {
		top, rel = from.Path(dir), "."
	}
	before, gate := len(a.Files), secret.NewGate(top)
	for _, e := range entries {
		name, fromTop, why := filepath.Join(dir, e.Path), filepath.Join(rel, e.Path), ""
		if !e.Tracked || a.byModel {
			why = gate.Withheld(fromTop)
		}
		if why != "" && e.Tracked && isTracked(top, fromTop) { // for a model, a clone inside the project does not vouch for its files
			why = ""
		}
		if secret.Hidden(e.Path) || !e.Info.Mode().IsRegular() || why == secret.IsExport {
			a.Skipped = append(a.Skipped, filepath.Join(dir, firstHidden(e.Path)))
			continue
		}
		data, err := from.Bytes(dir+"/"+e.Path, maxAttached)
		switch {
		case !isText(data): // a picture among the sources is no reason to stop
			a.Skipped = append(a.Skipped, name)
		case why != "" || secret.Named(name) || secret.Named(fromTop):
			a.Withheld = append(a.Withheld, name)
		case err != nil:
			return err
		default:
			a.size += len(name) // it is in the prompt too, and without it empty files would have no limit
			if err := a.Add(name, a.mask(name, name, data)); err != nil {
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
