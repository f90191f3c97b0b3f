package ui

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
)

// Paged shows what render writes through $PAGER, or less, if it is longer than the terminal.
func (t *Terminal) Paged(render func()) {
	var text strings.Builder
	t.to = &text
	render()
	t.to = t.out
	if _, height := t.size(); height > 0 && !accessible() && strings.Count(text.String(), "\n") >= height {
		pager := exec.Command("/bin/sh", "-c", cmp.Or(os.Getenv("PAGER"), "less"))
		pager.Env = append(os.Environ(), "LESS="+cmp.Or(os.Getenv("LESS"), "FRX"))
		pager.Stdin, pager.Stdout = strings.NewReader(text.String()), t.out
		if pager.Run() == nil {
			return
		}
	}
	t.write(text.String())
}
