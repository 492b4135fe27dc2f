package web

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"fieldnotes/internal/format/note"
)

// wikiLinks reads [[name]] as a link to the page of the note that has this name.
type wikiLinks struct{}

func (wikiLinks) Trigger() []byte { return []byte("[") }

func (wikiLinks) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	const longest = 1000 // or a line of brackets would cost its square
	line, segment := block.PeekLine()
	wiki, ok := note.WikiLinkAt(string(line[:min(len(line), longest)]))
	if !ok || segment.Padding > 0 {
		return nil
	}
	link := ast.NewLink()
	link.Destination = []byte(noteLink("[[" + wiki.Name + "]]"))
	label := text.NewSegment(segment.Start+wiki.LabelAt, segment.Start+wiki.Size-len("]]"))
	link.AppendChild(link, ast.NewTextSegment(label))
	block.Advance(wiki.Size)
	return link
}
