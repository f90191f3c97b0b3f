// Package markdown reads the Markdown that users and researchers write. It knows paragraphs, lists, quotations,
// headings, tables, code and emphasis. Everything else, links and HTML among it, stays text as it was written.
package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"council/internal/lazy"
)

var (
	fences = parser.NewFencedCodeBlockParser()
	tree   = parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(unless{parser.NewListParser(), noBullet()}, 1), util.Prioritized(parser.NewListItemParser(), 2),
		util.Prioritized(parser.NewCodeBlockParser(), 3), util.Prioritized(parser.NewATXHeadingParser(), 4),
		util.Prioritized(fences, 5), util.Prioritized(unless{parser.NewBlockquoteParser(), noQuote()}, 6),
		util.Prioritized(parser.NewParagraphParser(), 7),
	))

	noBullet = lazy.Regexp(`^\s*(?:\* +\*(?:\s|/|$)|[-*+]\s*$|\d+[.)]\s*$)`) // a cron line, or a mark alone
	noQuote  = lazy.Regexp(`^\s*>(?:>>|[^\s>])`)                             // >=5, or a prompt
	listItem = lazy.Regexp(`^\s*(?:[-*+]|\d+[.)])\s`)
	listMark = lazy.Regexp(`^(?:[-*+]|\d+[.)]) +`)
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

// Tree returns the nested blocks of a text, and the source that their segments point into.
// Unlike in CommonMark, a line that is not indented ends a list or a quotation: a model means it as its next field.
func Tree(written string) (root ast.Node, source []byte) {
	var fence Fence
	nested := false
	for line := range strings.Lines(written) {
		switch {
		case fence.Open():
		case strings.HasPrefix(line, "> "), listItem().MatchString(line) && !noBullet().MatchString(line):
			nested = true
		case nested && strings.TrimSpace(line) != ">" && strings.TrimLeft(line, " \t\n") == line:
			source, nested = append(source, '\n'), false
		}
		fence.Read(line)
		source = append(source, line...)
	}
	return tree.Parse(text.NewReader(source)), source
}

// A Fence follows fenced code through a text, line by line; its zero value is outside code. goldmark decides which lines
// open and close a block. It is shown them without their indent, since models rarely indent the code in a list as CommonMark asks.
type Fence struct {
	Mark  string // the backticks or tildes that opened the current block
	block ast.Node
	info  string
	state parser.Context
}

// OpensFence reports whether line, outside code, would open a block of it.
func OpensFence(line string) bool { return new(Fence).Read(line) }

// Open reports whether a block has begun and not yet ended.
func (f *Fence) Open() bool { return f.Mark != "" }

// Read takes the next line, and reports whether it is part of a block, whose two fences count as such.
func (f *Fence) Read(line string) bool {
	if f.Open() {
		if f.ClosedBy(line) {
			*f = Fence{}
		}
		return true
	}
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") { // most lines need no parser
		return false
	}
	line = bare(line)
	line = line[len(listMark().FindString(line)):]
	state := parser.NewContext()
	state.SetBlockOffset(0)
	if block, _ := fences.Open(nil, text.NewReader([]byte(line+"\n")), state); block != nil {
		info := strings.TrimLeft(line, line[:1])
		*f = Fence{line[:len(line)-len(info)], block, info, state}
	}
	return f.Open()
}

// ClosedBy reports whether line would end the open block.
func (f *Fence) ClosedBy(line string) bool {
	return f.Open() && strings.Contains(line, f.Mark) &&
		fences.Continue(f.block, text.NewReader([]byte(bare(line)+"\n")), f.state) == parser.Close
}

func bare(line string) string { return strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")) }
