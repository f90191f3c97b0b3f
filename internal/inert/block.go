package inert

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"council/internal/lazy"
)

// blocks maps the word for each kind of block in a prompt to its tag. A block can
// only be made from this table, and Tags disarms all of it, so none can be forgotten.
var blocks = map[string]string{
	"BRIEF": "BRIEF", "MATERIAL": "MATERIAL",
	"FUSION": "FUSED_RESULT", "DRAFT": "DRAFT", "FINDINGS": "FINDINGS", "MOTION": "MOTION", "RESOLUTION": "RESOLUTION", "TASKS": "TASKS",
}

var tag = lazy.Regexp(`(?i)<(\s*/?\s*(?:` + strings.Join(slices.Sorted(maps.Values(blocks)), "|") + `)(?:[\s>/]|$))`)

// Tags disarms anything in s that could open or close a prompt's block.
func Tags(s string) string { return tag().ReplaceAllString(s, "&lt;$1") }

// Unescaped undoes Tags, for comparing prompts that were written when there were fewer kinds of block.
func Unescaped(s string) string { return strings.ReplaceAll(s, "&lt;", "<") }

// Block puts text between tags that it cannot close or forge. A kind that is not in the table is MATERIAL.
func Block(kind, attributes, text string) string {
	name := cmp.Or(blocks[kind], "MATERIAL")
	return "<" + strings.TrimSpace(name+" "+attributes) + ">\n" + Tags(text) + "\n</" + name + ">"
}
