package web

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// newMarkdownParser reads CommonMark with GitHub's tables, task lists and ~~deletions~~, and [[wiki]] links.
func newMarkdownParser() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(util.Prioritized(deletions{extension.NewStrikethroughParser()}, 600)),
		parser.WithInlineParsers(util.Prioritized(wikiLinks{}, 199), util.Prioritized(extension.NewTaskCheckBoxParser(), 0)),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(tables{}, 200)),
		parser.WithParagraphTransformers(util.Prioritized(outputs{}, 300)),
		parser.WithInlineParsers(util.Prioritized(dunders{}, 499)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
		parser.WithASTTransformers(util.Prioritized(overflow{}, 1)),
	)
}

// tables are the library's, within a bound: it pads short rows, so a small text could ask for billions of cells.
type tables struct{}

func (tables) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	const mostCellsPerByte = 16
	lines, columns, size := paragraph.Lines(), 0, 0
	for _, line := range lines.Sliced(0, lines.Len()) {
		columns, size = max(columns, bytes.Count(line.Value(reader.Source()), []byte("|"))), size+line.Len()
	}
	if columns*lines.Len() <= mostCellsPerByte*size {
		extension.NewTableParagraphTransformer().Transform(paragraph, reader, pc)
	}
}

// overflow gives what follows a row's last column a cell. GitHub drops it, which would hide text from its reviewer.
type overflow struct{}

func (overflow) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	_ = ast.Walk(document, func(row ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || row.Kind() != gfm.KindTableRow || row.LastChild().Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		from := row.LastChild().Lines().At(0).Stop
		line, _, _ := bytes.Cut(reader.Source()[from:], []byte("\n"))
		if rest := bytes.Trim(line, "| \t"); len(rest) > 0 {
			cell, start := gfm.NewTableCell(), from+bytes.Index(line, rest)
			cell.AppendChild(cell, ast.NewTextSegment(text.NewSegment(start, start+len(rest))))
			row.AppendChild(row, cell)
		}
		return ast.WalkSkipChildren, nil
	})
}

// deletions takes two tildes only, since a single one so often starts a path.
type deletions struct{ parser.InlineParser }

func (d deletions) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	return d.InlineParser.Parse(parent, block, pc)
}
