package change

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"council/internal/inert"
	"council/internal/record"
	"council/internal/secret"
)

// describe says what the change is of, in words that tell it from others.
func (d *differ) describe() error {
	c := &d.change
	if c.Subject == "" && c.Head != "" && c.Head != c.Base {
		subject, err1 := d.git.Text("log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%s", c.Head, "^"+c.Base, "--")
		count, err2 := d.git.Text("rev-list", "--count", c.Head, "^"+c.Base, "--")
		if err := cmp.Or(err1, err2); err != nil {
			return err
		}
		c.Subject = inert.Clip(secret.Masked(subject), 200)
		if n, _ := strconv.Atoi(count); n > 1 {
			c.Subject += fmt.Sprintf(" (and %d more)", n-1)
		}
	}
	unnamed := map[string]string{record.OfWorkingTree: "uncommitted changes", record.OfIndex: "staged changes", record.OfCommit: d.Range}
	c.Subject = inert.Line(secret.Masked(cmp.Or(c.Subject, unnamed[c.Of])))
	c.Project, c.Stale = filepath.Base(d.top), d.staleBase()
	return nil
}

// staleBase returns a notice if the range starts from a local branch that is behind its remote.
func (d *differ) staleBase() string {
	name, _, _ := strings.Cut(d.Range, "..")
	if name == "" || d.git.Run("show-ref", "--verify", "--quiet", "refs/heads/"+name) != nil {
		return ""
	}
	remote, err := d.git.Text("rev-parse", "--abbrev-ref", name+"@{upstream}")
	if err != nil {
		remote = "origin/" + name
	}
	if behind, err := d.git.Text("rev-list", "--count", "refs/heads/"+name+".."+remote, "--"); err != nil || behind == "0" {
		return ""
	}
	words := []string{"--diff", remote + d.Range[len(name):]}
	if d.Parted {
		words[0] = "council review"
	}
	if d.Staged {
		words = append(words, "--staged")
	}
	for _, path := range d.Paths {
		words = append(words, "--path", "'"+strings.ReplaceAll(path, "'", `'\''`)+"'")
	}
	return fmt.Sprintf("%s is behind %s, so the change may take in work that has landed there. To leave that out, use: %s",
		name, remote, strings.Join(words, " "))
}
