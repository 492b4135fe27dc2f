package note

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"fieldnotes/internal/text/textfile"
)

// Link is a reference from a note's body to a file beside it.
type Link struct {
	Line int
	// Path is relative to the note's folder, with forward slashes.
	Path string
}

// Links returns the links and images that point at relative paths. Code holds none.
func (n *Note) Links() []Link {
	if !strings.Contains(n.Body, "](") && !strings.Contains(n.Body, "]:") {
		return nil
	}
	var links []Link
	visit := func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		var destination []byte
		switch node := node.(type) {
		case *ast.Link:
			destination = node.Destination
		case *ast.Image:
			destination = node.Destination
		}
		if !entering || destination == nil {
			return ast.WalkContinue, nil
		}
		target, err := url.Parse(string(destination))
		if err == nil && target.Scheme == "" && target.Host == "" && target.Path != "" && !strings.ContainsAny(target.Path[:1], "/~") {
			links = append(links, Link{n.BodyLine - 1 + textfile.LineAt(n.Body, node.Pos()), target.Path})
		}
		return ast.WalkContinue, nil
	}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(n.Body))), visit) // visit never fails
	return links
}
