package markdown

import (
	"slices"
	"strings"

	"council/internal/inert"
	"council/internal/lazy"
)

// A Kind is what a Block is.
type Kind int

// The kinds of block.
const (
	Blank Kind = iota
	Line       // of running text
	Heading
	Code
	Table
)

// A Block is one line, or one whole table or piece of code.
type Block struct {
	Kind   Kind
	Prefix string     // the indent, and the marks of lists and quotations
	Text   string     // of a Line, a Heading or Code
	Info   string     // the language of Code
	Rows   [][]string // of a Table, the head first
}

// Hanging is the prefix of the lines that continue b.
func (b Block) Hanging() string {
	return strings.Map(func(r rune) rune {
		if r == '>' {
			return r
		}
		return ' '
	}, b.Prefix)
}

// Item reports whether b opens an item of a list.
func (b Block) Item() bool { return b.Prefix != b.Hanging() }

var (
	prefix    = lazy.Regexp(`^(?:[ \t>]|(?:[-*+]|\d{1,9}[.)])[ \t])*`)
	language  = lazy.Regexp(`^[\w+#.-]+$`)
	heading   = lazy.Regexp(`^#{1,6}[ \t]+(.*)`)
	rule      = lazy.Regexp(`^(?:- ?){3,}$|^(?:\* ?){3}$`)
	delimiter = lazy.Regexp(`^[\s|:-]*-[\s|:-]*$`)
)

// Parse splits text into blocks, with nothing in them that a terminal would act on.
func Parse(text string) (blocks []Block) {
	lines, inList := strings.Split(strings.Trim(inert.Text(text), "\n"), "\n"), false
	for len(lines) > 0 {
		line := strings.TrimRight(lines[0], " \t")
		marks := prefix().FindString(line)
		b, used := Block{Kind: Line, Prefix: strings.ReplaceAll(marks, "\t", "    "), Text: line[len(marks):]}, 1
		afterBlank := len(blocks) == 0 || blocks[len(blocks)-1].Kind == Blank
		switch {
		case line == "":
			b.Kind = Blank
		case afterBlank && !inList && strings.HasPrefix(b.Prefix, "    "):
			b, used = indented(lines)
		case OpensFence(b.Text):
			b, used = fenced(b, lines)
		case rule().MatchString(line) && afterBlank: // it only sets paragraphs apart
			b = Block{Kind: Blank}
		case heading().MatchString(b.Text):
			b.Kind, b.Text = Heading, heading().FindStringSubmatch(b.Text)[1]
		case strings.TrimSpace(b.Prefix) == "" && OpensTable(lines):
			b = Block{Kind: Table}
			b.Rows, used = ReadTable(lines)
		}
		if b.Kind != Blank {
			inList = b.Item() || inList && b.Prefix != ""
		}
		blocks, lines = append(blocks, b), lines[used:]
	}
	return blocks
}

func indented(lines []string) (b Block, used int) {
	var code []string
	for ; used < len(lines); used++ {
		line, ok := strings.CutPrefix(lines[used], "    ")
		if !ok {
			line, ok = strings.CutPrefix(strings.TrimLeft(line, " "), "\t")
		}
		if !ok && used > 0 {
			break
		}
		code = append(code, line)
	}
	return Block{Kind: Code, Text: strings.Join(code, "\n")}, used
}

// fenced reads the code that b opens. A fence that is never closed ends with the text.
func fenced(b Block, lines []string) (_ Block, used int) {
	var fence Fence
	fence.Read(b.Text)
	hanging := b.Hanging()
	var code []string
	for used = 1; used < len(lines); {
		line, ok := strings.CutPrefix(lines[used], hanging)
		if !ok && strings.TrimSpace(line) == strings.TrimSpace(hanging) { // an empty line of a quotation
			line = ""
		}
		used++
		if !strings.HasPrefix(line, "    ") && fence.ClosedBy(line) {
			break
		}
		code = append(code, line)
	}
	b.Kind, b.Text, b.Info = Code, strings.Join(code, "\n"), language().FindString(strings.TrimSpace(fence.info))
	return b, used
}

// OpensTable reports whether lines begin with the head of a table.
func OpensTable(lines []string) bool {
	return len(lines) > 1 && strings.Contains(lines[0], "|") && strings.Contains(lines[1], "|") && delimiter().MatchString(lines[1])
}

// ReadTable returns the rows of the table that lines begin with, the head first, and how many lines they take.
// The table ends at the first line without a bar, and its head is as wide as its widest row, so that no cell is lost.
func ReadTable(lines []string) (rows [][]string, used int) {
	rows = [][]string{cells(lines[0])}
	for used = 2; used < len(lines) && slices.Contains(cellPiece().FindAllString(lines[used], -1), "|"); used++ {
		row := cells(lines[used])
		rows = append(rows, row)
		rows[0] = append(rows[0], make([]string, max(len(row)-len(rows[0]), 0))...)
	}
	return rows, used
}

// cellPiece matches an escaped bar, a code span, in which a bar ends no cell, or any one character.
var cellPiece = lazy.Regexp("\\\\\\||``.+?``|`[^`]+`|.")

func cells(line string) []string {
	var row []string
	var cell strings.Builder
	for _, piece := range cellPiece().FindAllString(strings.TrimPrefix(strings.TrimSpace(line), "|"), -1) {
		if piece != "|" {
			cell.WriteString(strings.ReplaceAll(piece, `\|`, "|"))
			continue
		}
		row = append(row, strings.TrimSpace(cell.String()))
		cell.Reset()
	}
	if cell.Len() > 0 || row == nil {
		row = append(row, strings.TrimSpace(cell.String()))
	}
	return row
}

// WithoutCode is the words of text that are in no code block and no code span.
func WithoutCode(text string) string {
	var words strings.Builder
	var fence Fence
	for line := range strings.Lines(text) {
		if fence.Read(line) {
			continue
		}
		for _, s := range Spans(line) {
			if !s.Code {
				words.WriteString(s.Text)
			}
		}
	}
	return words.String()
}
