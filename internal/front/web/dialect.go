package web

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// newMarkdownParser reads CommonMark with GitHub's tables and ~~deletions~~. goldmark's package of
// extensions has both, but it compiles its patterns at start-up, which every hook would pay for.
func newMarkdownParser() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(deletions{}, 600))...),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(tables{}, 200))...),
	)
}

type tables struct{}

// Transform makes a table of the rest of a paragraph, from the line above a rule such as |---|--:|.
func (tables) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	source, lines := reader.Source(), paragraph.Lines()
	for at := 1; at < lines.Len(); at++ {
		columns := columnsOf(source, lines.At(at))
		if columns == nil || len(columns) != len(cellsOf(source, lines.At(at-1))) {
			continue
		}
		table := gfm.NewTable()
		table.AppendChild(table, tableRow(source, lines.At(at-1), columns))
		for _, line := range lines.Sliced(at+1, lines.Len()) {
			table.AppendChild(table, tableRow(source, line, columns))
		}
		parent := paragraph.Parent()
		parent.InsertAfter(parent, paragraph, table)
		if lines.SetSliced(0, at-1); lines.Len() == 0 {
			parent.RemoveChild(parent, paragraph)
		}
		return
	}
}

// tableRow keeps cells beyond the last column, so that no text is hidden from its reviewer.
func tableRow(source []byte, line text.Segment, columns []gfm.Alignment) ast.Node {
	row := gfm.NewTableRow(columns)
	for i, content := range cellsOf(source, line) {
		cell := gfm.NewTableCell()
		if i < len(columns) {
			cell.Alignment = columns[i]
		}
		if !content.IsEmpty() {
			cell.Lines().Append(content)
		}
		row.AppendChild(row, cell)
	}
	return row
}

// columnsOf returns nil unless the line is a table's rule.
func columnsOf(source []byte, line text.Segment) (columns []gfm.Alignment) {
	if !bytes.ContainsRune(line.Value(source), '|') {
		return nil
	}
	for _, cell := range cellsOf(source, line) {
		dashes, left := bytes.CutPrefix(cell.Value(source), []byte(":"))
		dashes, right := bytes.CutSuffix(dashes, []byte(":"))
		switch {
		case len(dashes) == 0 || len(bytes.Trim(dashes, "-")) > 0:
			return nil
		case left && right:
			columns = append(columns, gfm.AlignCenter)
		case right:
			columns = append(columns, gfm.AlignRight)
		default:
			columns = append(columns, gfm.AlignLeft)
		}
	}
	return columns
}

// cellsOf cuts a line at each bar that has no backslash before it. The outer bars are optional.
func cellsOf(source []byte, line text.Segment) (cells []text.Segment) {
	trimmed := func(start, stop int) text.Segment {
		content := bytes.TrimLeft(source[start:stop], " \t\n")
		start = stop - len(content)
		return text.NewSegment(start, start+len(bytes.TrimRight(content, " \t\n")))
	}
	line = trimmed(line.Start, line.Stop)
	start := line.Start
	for at := start; at < line.Stop; at++ {
		if source[at] != '|' || (at > start && source[at-1] == '\\') {
			continue
		}
		if at > line.Start {
			cells = append(cells, trimmed(start, at))
		}
		start = at + 1
	}
	if start < line.Stop {
		cells = append(cells, trimmed(start, line.Stop))
	}
	return cells
}

// deletions takes two tildes only, since a single one so often starts a path.
type deletions struct{}

func (deletions) Trigger() []byte { return []byte("~") }

func (d deletions) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	before := block.PrecendingCharacter()
	tildes := parser.ScanDelimiter(line, before, 2, d)
	if tildes == nil || tildes.OriginalLength > 2 || before == '~' {
		return nil
	}
	tildes.Segment = segment.WithStop(segment.Start + 2)
	block.Advance(2)
	pc.PushDelimiter(tildes)
	return tildes
}

func (deletions) IsDelimiter(b byte) bool { return b == '~' }

func (deletions) CanOpenCloser(_, closer *parser.Delimiter) bool { return closer.Char == '~' }

func (deletions) OnMatch(int) ast.Node { return gfm.NewStrikethrough() }
