package web

import (
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown renders the text from start to end. HTML in it is shown as text, and an image from
// elsewhere as a link.
func (p prose) markdown(start, end int) template.HTML { return p.anchored(start, end, -1) }

// anchored is markdown with sectionAnchor at the offset at, unless that lies before start.
func (p prose) anchored(start, end, at int) template.HTML {
	source := []byte(p.text[start:end])
	document := p.parser.Parse(text.NewReader(source))
	if at >= start {
		setAnchor(document, at-start)
	}
	var out strings.Builder
	// Aligning by a style would break the content policy.
	align := extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)
	err := renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(textRenderer{p, start}, 1),
		util.Prioritized(html.NewRenderer(), 2),
		util.Prioritized(extension.NewTableHTMLRenderer(align), 2),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 2),
	)).Render(&out, source, document)
	if err != nil {
		return "<pre>" + p.literal(start, end) + "</pre>"
	}
	return template.HTML(out.String())
}

// textRenderer takes over every node that holds the user's text or an address.
type textRenderer struct {
	prose
	// base is the offset in the text of what was parsed.
	base int
}

// RegisterFuncs is goldmark's renderer.NodeRenderer.
func (t textRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{
		ast.KindText, ast.KindCodeSpan, ast.KindCodeBlock, ast.KindFencedCodeBlock,
		ast.KindHTMLBlock, ast.KindRawHTML, ast.KindLink, ast.KindImage, ast.KindAutoLink, gfm.KindTaskCheckBox,
	} {
		registry.Register(kind, t.render)
	}
}

func (t textRenderer) render(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
	part, status := "", ast.WalkContinue
	before, after := t.copying(n, source)
	switch picture := t.picture(n, source); {
	case picture != "" && entering:
		part, status = picture, ast.WalkSkipChildren
	case picture != "":
	case entering:
		part = before + t.opening(n, source)
	default:
		part = closing(n) + after
	}
	_, err := w.WriteString(part)
	return status, err
}

func (t textRenderer) follow(destination []byte) (address string, isOwnImage bool) {
	return fileLink(t.file, string(util.URLEscape(destination, true)))
}

// picture returns the element for an image that lies beside the file, and "" for any other node.
func (t textRenderer) picture(node ast.Node, source []byte) string {
	if image, ok := node.(*ast.Image); ok {
		if address, isOwn := t.follow(image.Destination); isOwn {
			return fmt.Sprintf(`<img src="%s" alt="%s">`, escape(address), escape(wordsOf(node, source)))
		}
	}
	return ""
}

// wordsOf returns the text within an inline node.
func wordsOf(node ast.Node, source []byte) string {
	if n, ok := node.(*ast.Text); ok {
		return strings.ReplaceAll(string(n.Value(source)), "\n", " ")
	}
	var words strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		words.WriteString(wordsOf(child, source))
	}
	return words.String()
}

func (t textRenderer) opening(node ast.Node, source []byte) string {
	switch n := node.(type) {
	case *ast.Text:
		return t.inline(n)
	case *ast.CodeSpan:
		return "<code>"
	case *gfm.TaskCheckBox:
		if n.IsChecked {
			return `<input type="checkbox" aria-label="Done" disabled checked>`
		}
		return `<input type="checkbox" aria-label="Done" disabled>`
	case *ast.RawHTML:
		return t.lines(n.Segments)
	case *ast.Link:
		address, _ := t.follow(n.Destination)
		return openLink(address, "")
	case *ast.Image:
		address, _ := t.follow(n.Destination)
		return openLink(address, ` class="image"`)
	case *ast.AutoLink:
		address, label := string(n.URL(source)), string(n.Label(source))
		if n.AutoLinkType == ast.AutoLinkEmail {
			address = "mailto:" + label
		}
		at := t.base + n.Pos() + len("<")
		if n.Pos() >= 0 && at <= len(t.text) && strings.HasPrefix(t.text[at:], label) {
			return openLink(address, "") + string(t.literal(at, at+len(label)))
		}
		return openLink(address, "") + escape(label)
	case *ast.HTMLBlock:
		if n.HasClosure() {
			return "<pre><code>" + t.lines(n.Lines()) + t.segment(n.ClosureLine)
		}
	}
	return "<pre><code>" + t.lines(node.Lines())
}

func closing(node ast.Node) string {
	switch node.Kind() {
	case ast.KindText, ast.KindRawHTML:
		return ""
	case ast.KindCodeBlock, ast.KindFencedCodeBlock, ast.KindHTMLBlock:
		return "</code></pre>\n"
	case ast.KindCodeSpan:
		return "</code>"
	}
	return "</a>"
}

func (t textRenderer) inline(n *ast.Text) string {
	if n.IsRaw() {
		return t.segment(n.Segment)
	}
	shown := t.decoded(t.base+n.Segment.Start, t.base+n.Segment.Stop)
	switch {
	case n.HardLineBreak():
		return shown + "<br>\n"
	case n.SoftLineBreak():
		return shown + "\n"
	}
	return shown
}

func (t textRenderer) segment(s text.Segment) string {
	return strings.Repeat(" ", s.Padding) + string(t.literal(t.base+s.Start, t.base+s.Stop))
}

func (t textRenderer) lines(segments *text.Segments) string {
	var out strings.Builder
	for i := range segments.Len() {
		out.WriteString(t.segment(segments.At(i)))
	}
	return out.String()
}

// openLink drops an address that could do more than lead to a page or a letter.
func openLink(address, attributes string) string {
	if u, err := url.Parse(address); err != nil || !slices.Contains([]string{"", "http", "https", "mailto"}, u.Scheme) {
		return "<a" + attributes + ">"
	}
	return fmt.Sprintf(`<a href="%s" rel="noreferrer"%s>`, escape(address), attributes)
}
