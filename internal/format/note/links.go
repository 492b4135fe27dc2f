package note

import (
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"fieldnotes/internal/text/textfile"
)

// Link is a reference from a note to another note, or to a file beside it.
type Link struct {
	Line int
	// Path is relative to the note's folder, with forward slashes. That of a wiki link is a name.
	Path string
	Wiki bool

	// path is where Path is spelled, and is empty if that is not known. whole and label are empty unless the link
	// is a plain [label](path).
	path, whole, label span
}

type span struct{ start, end int }

func (s span) isEmpty() bool { return s.start == s.end }

// Links returns the [[wiki]] links, and the links and images that point at relative paths. Code holds none.
func (n *Note) Links() []Link {
	if !n.IsMarkdown() {
		return nil
	}
	return linksIn(n.Text, len(n.Text)-len(n.Body))
}

// linksIn returns the links of a whole file, in their order.
func linksIn(whole string, bodyAt int) []Link {
	links := append(wikiLinks(whole, bodyAt), pathLinks(whole, bodyAt)...)
	slices.SortStableFunc(links, func(a, b Link) int { return a.path.start - b.path.start })
	line, counted := 1, 0
	for i, link := range links {
		line, counted = line+strings.Count(whole[counted:link.path.start], "\n"), link.path.start
		links[i].Line = line
	}
	return links
}

var linkParser = sync.OnceValue(goldmark.DefaultParser)

func pathLinks(whole string, bodyAt int) (links []Link) {
	body := whole[bodyAt:]
	if !strings.Contains(body, "](") && !strings.Contains(body, "]:") {
		return nil
	}
	source := []byte(body)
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
		isRelative := err == nil && target.Scheme == "" && target.Host == "" && target.Path != ""
		if isRelative && !strings.ContainsAny(target.Path[:1], "/~") {
			link := Link{Path: target.Path}
			link.place(whole, bodyAt+max(0, node.Pos()), bodyAt+offsetIn(source, destination), string(destination))
			links = append(links, link)
		}
		return ast.WalkContinue, nil
	}
	_ = ast.Walk(linkParser().Parse(text.NewReader(source)), visit) // visit never fails
	return links
}

// offsetIn returns where a part that was sliced from source starts, or len(source) if it is a copy.
func offsetIn(source, part []byte) int {
	if at := cap(source) - cap(part); at >= 0 && at < len(source) && &source[at] == &part[0] {
		return at
	}
	return len(source)
}

// place finds the parts of a link that starts at start and has its destination at at.
func (l *Link) place(whole string, start, at int, destination string) {
	if at == len(whole) {
		l.path = span{start, start}
		return
	}
	l.path = span{at, at + strings.IndexAny(destination+"#", "#?")}
	end := at + len(destination)
	isPlain := start < at && whole[start] == '[' && strings.HasSuffix(whole[:at], "](") &&
		strings.HasPrefix(whole[end:], ")")
	if isPlain && !strings.ContainsAny(whole[start+1:at-2], "[]|\n") {
		l.whole, l.label = span{start, end + 1}, span{start + 1, at - 2}
	}
}

// Target is where a link should lead from now on. The zero Target leaves the link as it is.
type Target struct {
	// Path replaces the link's Path.
	Path string
	// Name turns a plain link into a wiki link, and Unlink into its label. Other links stay as they are.
	Name   string
	Unlink bool
}

// Takes reports whether the link is written in a way that Relink can make lead to a target.
func (l Link) Takes(to Target) bool {
	if to.Unlink || to.Name != "" {
		return !l.whole.isEmpty()
	}
	return to.Path != "" && !l.path.isEmpty()
}

// Relink returns the file with each link leading where aim says. Every other byte stays as it is.
func Relink(data []byte, aim func(Link) Target) ([]byte, error) {
	return textfile.Edit(data, func(whole string) (string, error) {
		var out strings.Builder
		done := 0
		for _, link := range linksIn(whole, parseHeader(whole).bodyAt) {
			// Several links may share one definition.
			if old, spelled := link.respell(whole, aim(link)); !old.isEmpty() && old.start >= done {
				out.WriteString(whole[done:old.start] + spelled)
				done = old.end
			}
		}
		return out.String() + whole[done:], nil
	})
}

func (l Link) respell(whole string, to Target) (old span, spelled string) {
	label := whole[l.label.start:l.label.end]
	switch {
	case to.Unlink:
		return l.whole, label
	case to.Name != "" && strings.HasPrefix(whole[strings.LastIndexByte(whole[:l.whole.start], '\n')+1:], "|"):
		return l.whole, "[[" + to.Name + `\|` + label + "]]" // a bare bar would end the table's cell
	case to.Name != "":
		return l.whole, "[[" + to.Name + "|" + label + "]]"
	case to.Path == "" || to.Path == l.Path:
		return span{}, ""
	case l.Wiki:
		return l.path, to.Path
	}
	return l.path, strings.NewReplacer(
		"%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "?", "%3F", ":", "%3A", "<", "%3C", ">", "%3E",
	).Replace(to.Path)
}
