package page

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"council/internal/lazy"
	"council/internal/markdown"
)

var ordinal = lazy.Regexp(`(\d+)[.)]\s+(?:#+\s+|>\s+)?$`)

// rendered is a researcher's text as HTML in which every character of theirs is escaped.
func rendered(said string) string {
	root, source := markdown.Tree(said)
	w := writer{source: source}
	w.children(root)
	return w.out.String()
}

type writer struct {
	out    strings.Builder
	source []byte
}

func (w *writer) children(n ast.Node) {
	for c := n.FirstChild(); c != nil; c = c.NextSibling() {
		w.block(c)
	}
}

func (w *writer) within(tag, attributes string, n ast.Node) {
	w.out.WriteString("<" + tag + attributes + ">")
	w.children(n)
	w.out.WriteString("</" + tag + ">")
}

func (w *writer) block(n ast.Node) {
	own := string(n.Lines().Value(w.source))
	switch n := n.(type) {
	case *ast.List:
		w.within(map[bool]string{true: "ol", false: "ul"}[n.IsOrdered()], "", n)
	case *ast.ListItem:
		w.within("li", w.number(n), n)
	case *ast.Blockquote:
		w.within("blockquote", "", n)
	case *ast.Heading: // below the page's own headings, whatever its level
		w.out.WriteString("<h4>" + inline(own) + "</h4>")
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		w.out.WriteString("<pre><code>" + html.EscapeString(own) + "</code></pre>")
	default:
		w.paragraph(strings.Split(strings.TrimSpace(own), "\n"))
	}
}

// number keeps the number that an item was given, since others cite it.
func (w *writer) number(item *ast.ListItem) string {
	first := item.FirstChild()
	if first == nil || first.Lines().Len() == 0 {
		return ""
	}
	start := first.Lines().At(0).Start
	m := ordinal().FindSubmatch(w.source[max(0, start-24):start])
	if list, ok := item.Parent().(*ast.List); m == nil || !ok || !list.IsOrdered() {
		return ""
	}
	n, _ := strconv.Atoi(string(m[1]))
	return fmt.Sprintf(` value="%d"`, n)
}

// paragraph writes running lines, and the tables among them.
func (w *writer) paragraph(lines []string) {
	for len(lines) > 0 {
		from := 0
		for from < len(lines) && !markdown.OpensTable(lines[from:]) {
			from++
		}
		if from > 0 {
			w.out.WriteString("<p>" + inline(strings.Join(lines[:from], "\n")) + "</p>")
		}
		if lines = lines[from:]; len(lines) > 0 {
			rows, used := markdown.ReadTable(lines)
			w.out.WriteString(pipeTable(rows))
			lines = lines[used:]
		}
	}
}

// inline is a line or a paragraph as HTML.
func inline(said string) string {
	var b strings.Builder
	for _, s := range markdown.Spans(said) {
		b.WriteString(styled(s))
	}
	return b.String()
}

func styled(s markdown.Span) string {
	out := strings.ReplaceAll(html.EscapeString(s.Text), "\n", "<br>")
	if s.Code {
		out = "<code>" + out + "</code>"
	}
	if s.Emphasis {
		out = "<em>" + out + "</em>"
	}
	if s.Strong {
		out = "<strong>" + out + "</strong>"
	}
	return out
}
