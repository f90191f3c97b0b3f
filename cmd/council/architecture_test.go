package main

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestTheDrawingShowsTheImports holds docs/architecture.md to the source.
func TestTheDrawingShowsTheImports(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/architecture.md")
	listed, err2 := exec.Command("go", "list", "-f", "{{.ImportPath}} {{join .Imports \" \"}}", "council/...").Output()
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	imports := map[string][]string{}
	for line := range strings.Lines(regexp.MustCompile(`(?m)(^| )council/(internal/)?`).ReplaceAllString(string(listed), "$1")) {
		names := strings.Fields(line)
		imports[names[0]] = names[1:]
	}
	var above []string
	for _, m := range regexp.MustCompile(`(?m)^(\S+) +──► (.*?) +#`).FindAllStringSubmatch(string(page), -1) {
		for to := range strings.SplitSeq(m[2], ", ") {
			if !slices.Contains(imports[m[1]], to) {
				t.Errorf("%s does not import %s", m[1], to)
			}
		}
		for _, to := range above {
			if slices.Contains(imports[m[1]], to) {
				t.Errorf("%s imports %s, which is drawn above it", m[1], to)
			}
		}
		above = append(above, m[1])
	}
	if len(above) < 10 {
		t.Errorf("the drawing has only %v", above)
	}
}
