package launch

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"council/internal/agent"
	"council/internal/chamber"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/record"
	"council/internal/runs"
	"council/internal/secret"
	"council/internal/textfile"
)

// MaxFile is the most that one log or image may hold. A longer text could not be searched for keys.
const MaxFile = secret.MaxScanned

// logInPrompt is how much of the end of a log goes into the prompt.
const logInPrompt = 48 << 10

// imageType returns the media type of an image that models take, or "".
func imageType(data []byte) string {
	kind := http.DetectContentType(data)
	if slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) && !isText(data) {
		return kind
	}
	return ""
}

// attachAny attaches an image or a log, and refuses anything else.
func (p *Plan) attachAny(f textFile) error {
	name, data := f.Name, f.Data
	if kind := imageType(data); kind != "" {
		p.handOut(record.Handout{Name: name, Image: kind}, string(data))
		return nil
	}
	if _, ok := textfile.AsText(data); !ok || media(data) != "" {
		return hint.With(fmt.Errorf("%s is %s, which cannot be attached", name, cmp.Or(media(data), "binary")),
			"attach text, or an image as PNG, JPEG, GIF or WebP")
	}
	p.attachLog(f)
	return nil
}

// attachLog makes data valid text, and masks its keys. A long one is handed out as a file, and the prompt has its end.
func (p *Plan) attachLog(f textFile) {
	name, text := f.Name, strings.ToValidUTF8(strings.ReplaceAll(textfile.Lenient(f.Data), "\x00", ""), "\uFFFD")
	text, lines := secret.Mask(cmp.Or(f.maskAs, name), text)
	p.noteMasked(places(name, lines))
	if len(text) > logInPrompt {
		p.handOut(record.Handout{Name: name}, text)
		name, text = "the end of "+name, "[The start is left out.]\n"+strings.ToValidUTF8(text[len(text)-logInPrompt:], "")
	}
	p.attachArtifact(name, text)
}

// handOut stores a file for the seats.
func (p *Plan) handOut(h record.Handout, content string) {
	stem := cmp.Or(inert.Slug(strings.TrimSuffix(path.Base(h.Name), path.Ext(h.Name))), "file")
	h.Path = fmt.Sprintf("files/%02d-%s.%s", len(p.Start.Handouts)+1, stem, cmp.Or(strings.TrimPrefix(h.Image, "image/"), "txt"))
	p.files[h.Path], p.Start.Handouts = content, append(p.Start.Handouts, h)
	p.warnOfUnseen(h)
}

// handOutAgain gives the seats the files of an earlier run.
func (p *Plan) handOutAgain(earlier *runs.Run) error {
	for _, h := range earlier.Handouts {
		content, err := earlier.Stored(h.Path)
		if err != nil {
			return err
		}
		p.handOut(h, content)
	}
	return nil
}

// warnOfUnseen says which seats will not get the whole of a file.
func (p *Plan) warnOfUnseen(h record.Handout) {
	s := p.Start.Settings
	var without []string
	for _, seat := range p.Launch.Everyone() {
		spec := chamber.Place(*seat, s, p.Launch, !s.Headless)
		asImage := h.Image != "" && spec.Transport == agent.API
		if !asImage && !chamber.GetsHandouts(spec, s) && !slices.Contains(without, spec.Kind.Name) {
			without = append(without, spec.Kind.Name)
		}
	}
	if s.Mode == record.Edit {
		without = append(without, "the session that builds")
	}
	if len(without) == 0 {
		return
	}
	lack := fmt.Sprintf(" will see only the last %d KiB of %s.", logInPrompt>>10, inert.Line(h.Name))
	if h.Image != "" {
		lack = " will not see the image " + inert.Line(h.Name) + "."
	}
	told := strings.Join(without, ", ") + lack
	if s.Context == record.Live {
		told += " With --context live no file is put in your directory; use --context repo."
	}
	p.warn(told, "Some researchers"+lack)
}
