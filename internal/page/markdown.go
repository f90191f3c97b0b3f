package page

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"council/internal/form"
	"council/internal/markup"
)

// blocks finds only the shape of a text. It has no parser for HTML, links, images or link
// definitions, so they stay as they were written: nothing acts, and nothing is hidden.
var blocks = parser.NewParser(parser.WithBlockParsers(
	util.Prioritized(unless{parser.NewListParser(), noBullet}, 1), util.Prioritized(parser.NewListItemParser(), 2),
	util.Prioritized(parser.NewCodeBlockParser(), 3), util.Prioritized(parser.NewATXHeadingParser(), 4),
	util.Prioritized(parser.NewFencedCodeBlockParser(), 5), util.Prioritized(unless{parser.NewBlockquoteParser(), noQuote}, 6),
	util.Prioritized(parser.NewParagraphParser(), 7),
))

var (
	noBullet = regexp.MustCompile(`^\s*(?:\* +\*(?:\s|/|$)|[-*+]\s*$|\d+[.)]\s*$)`) // a cron line, or a mark alone
	noQuote  = regexp.MustCompile(`^\s*>(?:>>|[^\s>])`)                             // >=5, or a prompt
	listItem = regexp.MustCompile(`^\s*(?:[-*+]|\d+[.)])\s`)
	ordinal  = regexp.MustCompile(`(\d+)[.)]\s+(?:#+\s+|>\s+)?$`)
)

// unless keeps a block parser from the lines that only look like its block.
type unless struct {
	parser.BlockParser
	line *regexp.Regexp
}

func (u unless) Open(parent ast.Node, r text.Reader, c parser.Context) (ast.Node, parser.State) {
	if line, _ := r.PeekLine(); u.line.Match(line) {
		return nil, parser.NoChildren
	}
	return u.BlockParser.Open(parent, r, c)
}

// markdown is a researcher's text as HTML in which every character of theirs is escaped.
func markdown(said string) string {
	w := writer{source: []byte(unlazy(said))}
	w.children(blocks.Parse(text.NewReader(w.source)))
	return w.out.String()
}

// unlazy ends a list or a quotation at a line that is not indented. CommonMark would
// take that line for more of the last item, where a model means the next field of its form.
func unlazy(said string) string {
	var b strings.Builder
	inside, fenced := false, false
	for _, l := range form.Lines(said) {
		if l.Literal && (strings.HasPrefix(l.Text, "```") || strings.HasPrefix(l.Text, "~~~")) {
			inside, fenced = false, !fenced
		}
		switch {
		case fenced && l.Literal:
		case strings.HasPrefix(l.Text, "> "), listItem.MatchString(l.Text) && !noBullet.MatchString(l.Text):
			inside = true
		case inside && strings.TrimSpace(l.Text) != ">" && strings.TrimLeft(l.Text, " \t\n") == l.Text:
			b.WriteString("\n")
			inside = false
		}
		b.WriteString(l.Text)
	}
	return b.String()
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
	m := ordinal.FindSubmatch(w.source[max(0, start-24):start])
	if list, ok := item.Parent().(*ast.List); m == nil || !ok || !list.IsOrdered() {
		return ""
	}
	n, _ := strconv.Atoi(string(m[1]))
	return fmt.Sprintf(` value="%d"`, n)
}

// paragraph writes running lines, and the tables among them.
func (w *writer) paragraph(lines []string) {
	for len(lines) > 0 {
		from, to := findTable(lines)
		if from > 0 {
			w.out.WriteString("<p>" + inline(strings.Join(lines[:from], "\n")) + "</p>")
		}
		if to > from {
			w.out.WriteString(pipeTable(lines[from:to]))
		}
		lines = lines[to:]
	}
}

// inline is a line or a paragraph as HTML.
func inline(said string) string {
	var b strings.Builder
	for _, s := range markup.Spans(said) {
		b.WriteString(styled(s))
	}
	return b.String()
}

func styled(s markup.Span) string {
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
