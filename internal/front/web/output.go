package web

import (
	"html/template"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"fieldnotes/internal/text/output"
)

// outputLine matches what programs print and people do not write.
var outputLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`^\W?(\d{4}[-/]\d\d[-/]\d\d[T ]|\w{3} +\d+ )?\d\d:\d\d:\d\d`,      // a time stamp
		`^\W?(TRACE|DEBUG|INFO|WARN(ING)?|ERROR|FATAL|FAIL(ED)?|PASS)\b`,  // a level
		`^([\w./-]+: )?(error|warning|fatal|panic)\b\S*:|^npm (ERR|WARN)`, // a tool's complaint
		`^[\w.]+(Error|Exception)\b|^Traceback \(|^Caused by:`,            // an exception
		`^\s+(File ".*", line \d|at \S+ ?\()|^\s*\S+\.\w+:\d+`,            // a place in the source
		`^\$ \S`,                     // a prompt
		`[^\s.]\s{2,}\S.*\S\s{2,}\S`, // columns
	}, "|"))
})

// outputs shows a paragraph as a code block if it is a program's output, whose lines and signs all count.
type outputs struct{}

func (outputs) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines, printed, written := paragraph.Lines(), 0, 0
	for _, segment := range lines.Sliced(0, lines.Len()) {
		switch line := segment.Value(reader.Source()); {
		case outputLine().Match(line):
			printed++
		case line[0] != ' ' && line[0] != '\t': // an indented line belongs to the one above, whatever that is
			written++
		}
	}
	if lines.Len() > 1 && (printed > 2*written || printed > 2 && printed >= written) {
		block := ast.NewCodeBlock()
		block.SetLines(lines)
		paragraph.Parent().ReplaceChild(paragraph.Parent(), paragraph, block)
	}
}

// dunders keeps a name such as __main__ as it is written, where Markdown would see a bold word.
type dunders struct{}

var dunder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^__[a-z][a-z\d_]{0,40}__`) })

func (dunders) Trigger() []byte { return []byte("_") }

func (dunders) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	size := len(dunder().Find(line))
	if size == 0 {
		return nil
	}
	block.Advance(size)
	return ast.NewTextSegment(segment.WithStop(segment.Start + size))
}

// markFailure returns a command's output with the line that best names its failure highlighted.
func markFailure(text string) template.HTML {
	lines, rated := strings.Split(escape(text), "\n"), output.Read(text)
	if len(rated.Errors()) > 0 {
		best := rated.Lines[0]
		for _, line := range rated.Lines {
			if line.Weight > best.Weight {
				best = line
			}
		}
		lines[best.Index] = "<mark>" + lines[best.Index] + "</mark>"
	}
	return template.HTML(strings.Join(lines, "\n"))
}
