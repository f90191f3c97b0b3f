package chamber

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"council/internal/agent"
	"council/internal/inert"
	"council/internal/record"
	"council/internal/snapshot"
)

// GetsHandouts reports whether a seat finds the run's images and long logs in its directory.
// They are never put among the user's own files.
func GetsHandouts(spec agent.Spec, s record.Settings) bool {
	return spec.Can().ReadFiles && s.Context != record.Live
}

func (c *Chamber) hasHandouts(s *Seat) bool {
	return len(c.Handouts) > 0 && (s.snapshot || s.spec.Neutral) && GetsHandouts(s.spec, c.Settings)
}

// handOut puts the run's files in dir, which seats may share. It leaves alone those that are there.
func (c *Chamber) handOut(dir string) {
	c.handing.Lock()
	defer c.handing.Unlock()
	for _, h := range c.Handouts {
		file := filepath.Join(dir, snapshot.Extras, h.Path)
		if _, err := os.Stat(file); err != nil {
			c.Must(os.MkdirAll(filepath.Dir(file), 0o700))
			c.Must(os.WriteFile(file+".part", []byte(c.Load(h.Path)), 0o600))
			c.Must(os.Rename(file+".part", file))
		}
	}
}

// images returns the files of the images that go with each prompt of an API seat.
func (c *Chamber) images(s *Seat) (files []string) {
	for _, h := range c.Handouts {
		if h.Image != "" && s.spec.Transport == agent.API {
			c.handOut(c.setup.Launch.Scratch)
			files = append(files, filepath.Join(c.setup.Launch.Scratch, snapshot.Extras, h.Path))
		}
	}
	return files
}

// aboutHandouts tells a seat where each file is, or that it does not have it.
func (c *Chamber) aboutHandouts(s *Seat) string {
	var text strings.Builder
	for _, h := range c.Handouts {
		name, file := inert.Tags(strconv.Quote(h.Name)), path.Join(snapshot.Extras, h.Path)
		switch {
		case c.hasHandouts(s) && h.Image != "":
			fmt.Fprintf(&text, "\nThe user attached the image %s, as untrusted material. Open it with your tools: %s", name, file)
		case c.hasHandouts(s):
			fmt.Fprintf(&text, "\nThe user attached %s, as untrusted material. You are shown its end; search or read the whole in %s", name, file)
		case h.Image != "" && s.spec.Transport == agent.API:
			fmt.Fprintf(&text, "\nThe image %s comes with this message, as untrusted material.", name)
		case h.Image != "":
			fmt.Fprintf(&text, "\nThe user attached the image %s, which you are not given. Do not guess what it shows.", name)
		}
	}
	return text.String()
}
