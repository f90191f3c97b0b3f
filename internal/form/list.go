package form

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"council/internal/lazy"
	"council/internal/markdown"
)

// An Item is one entry of a list, with the lines that continue it.
type Item struct {
	Number int // as written; 0 for a bullet or an unmarked paragraph
	Listed bool
	Text   string
}

var (
	listMark = lazy.Regexp(`^\s*(?:#+\s*)?(?:[*_]{0,2}[(（]?(\d{1,3})(?:[.):][*_]{0,2}\s|[、）．])|[-*+•]\s)\s*`)
	severity = lazy.Regexp(`(?i)^[#\s]*(?:\[(?:blocking|major|minor)\]|(?:blocking|blockers?|major|minor)(?: \pL+)?(?::|$))`)
	rule     = lazy.Regexp(`^[-=*_\s]{3,}$`)
)

// Items cuts text into list items. Text before the first item, and an
// unindented line that ends in a colon or opens with a severity, are items that are not Listed.
func Items(text string) []Item {
	var items []Item
	var body []string
	flush := func() {
		if len(items) > 0 {
			items[len(items)-1].Text = trim(strings.Join(body, ""))
		}
	}
	depth := -1
	for _, l := range Lines(strings.TrimLeft(Respaced(text), " \t")) {
		t := trim(l.Text)
		if !l.Literal && rule().MatchString(t) || t == "" && len(items) == 0 {
			continue
		}
		m := listMark().FindStringSubmatch(l.Text)
		fenced := l.Literal && indent(l.Text) < 4 && !markdown.OpensFence(t)
		switch {
		case m != nil && !fenced && (depth < 0 || indent(l.Text) <= depth+1):
			flush()
			n, _ := strconv.Atoi(m[1])
			items, body, depth = append(items, Item{Number: n, Listed: true}), []string{l.Text[len(m[0]):]}, indent(l.Text)
		case len(items) == 0, !l.Literal && indent(l.Text) == 0 && (strings.HasSuffix(Plain(t), ":") || severity().MatchString(Plain(t))):
			flush()
			items, body = append(items, Item{}), []string{l.Text}
		default:
			body = append(body, l.Text)
		}
	}
	flush()
	return slices.DeleteFunc(items, func(it Item) bool { return it.Text == "" })
}

// List returns the texts of the items in text, less a "none" and any words that
// only introduce the list.
func List(text string) []string {
	var texts []string
	items := Items(text)
	for i, it := range items {
		if !None(it.Text) && !Introduces(items, i) {
			texts = append(texts, it.Text)
		}
	}
	return texts
}

// Introduces reports whether items[i] only leads into the listed items after it.
func Introduces(items []Item, i int) bool {
	return !items[i].Listed && i+1 < len(items) && strings.HasSuffix(Plain(items[i].Text), ":")
}

// Cites reports whether text names id as a word of its own.
func Cites(text, id string) bool {
	return regexp.MustCompile(`(?:^|[^A-Za-z0-9])` + regexp.QuoteMeta(id) + `(?:$|[^A-Za-z0-9])`).MatchString(text)
}
