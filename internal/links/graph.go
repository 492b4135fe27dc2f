// Package links knows where the links between notes lead.
package links

import (
	"context"
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/facts"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/noteid"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/terms"
)

// Page is a note as far as links are concerned.
type Page struct {
	records.File
	Linking
}

// Linking is what a note is called, and what it links to.
type Linking struct {
	Title   string
	Aliases []string
	Links   []note.Link
}

// LinkingOf copies what it needs, so that the note's text can be let go.
func LinkingOf(_ records.File, n *note.Note) Linking {
	l := Linking{Title: strings.Clone(n.Title), Links: n.Links()}
	for _, alias := range n.Aliases() {
		l.Aliases = append(l.Aliases, strings.Clone(alias))
	}
	for i, link := range l.Links {
		l.Links[i].Path = strings.Clone(link.Path)
	}
	return l
}

// IsAlsoCalled reports whether name is the page's title or one of its aliases, which do not depend on its file.
func (p *Page) IsAlsoCalled(name string) bool {
	isName := func(other string) bool { return terms.Fold(other) == terms.Fold(name) }
	return !isName(path.Base(p.ID())) && (isName(p.Title) || slices.ContainsFunc(p.Aliases, isName))
}

// Graph knows where the links between some notes lead. It is not safe for concurrent use.
type Graph struct {
	Pages  []*Page
	byPath map[string]*Page
	// byName has a table for the project's store and one for the user's.
	byName map[string]map[string]*Page
	records.Attachments
}

// ReadGraph reads the files, and returns their graph and those that cannot be read. Links that come from the index
// can be followed, but not rewritten.
func ReadGraph(ctx context.Context, indexFile string, files []records.File) (*Graph, []fault.Problem, error) {
	linkings, problems, err := facts.Subject[Linking]{Name: "links", Derive: LinkingOf}.Of(ctx, indexFile, files)
	pages := make([]*Page, 0, len(files))
	for i, linking := range linkings {
		if linking != nil {
			pages = append(pages, &Page{files[i], *linking})
		}
	}
	return NewGraph(pages), problems, err
}

// NewGraph returns the graph of the pages.
func NewGraph(pages []*Page) *Graph {
	g := &Graph{Pages: pages, byPath: make(map[string]*Page, len(pages))}
	for _, page := range pages {
		g.byPath[page.Path()] = page
	}
	return g
}

// At returns the page of a file, or nil.
func (g *Graph) At(file records.File) *Page { return g.byPath[file.Path()] }

// Named returns the note that a [[name]] means in a store, or nil. A project's notes also see the user's.
func (g *Graph) Named(store, name string) *Page {
	if g.byName == nil {
		g.listNames()
	}
	if records.IsNote(name) {
		name = records.Stem(name)
	}
	if page := g.byName[store][terms.Fold(name)]; page != nil {
		return page
	}
	return g.byName[records.UserStore][terms.Fold(name)]
}

// listNames gives a name that several notes have to the one with the best claim.
func (g *Graph) listNames() {
	g.byName = map[string]map[string]*Page{records.ProjectStore: {}, records.UserStore: {}}
	for _, namesOf := range []func(*Page) []string{
		func(p *Page) []string { return []string{p.ID()} },
		func(p *Page) []string {
			return []string{path.Base(p.ID()), records.Stem(p.Rel), records.Stem(p.Name())}
		},
		func(p *Page) []string { return p.Aliases },
		func(p *Page) []string { return []string{noteid.Undated(path.Base(p.ID())), p.Title} },
	} {
		for _, page := range g.Pages {
			names := g.byName[page.Root.Store()]
			for _, name := range namesOf(page) {
				name = terms.Fold(name)
				if name != "" && names[name] == nil {
					names[name] = page
				}
			}
		}
	}
}

// Follow returns the note to which a link in a file leads, or nil. A path may leave out ".md".
func (g *Graph) Follow(from records.File, link note.Link) *Page {
	if named := g.byPath[from.Resolve(link.Path)]; named != nil && !link.Wiki {
		return named
	}
	if beside := g.byPath[from.Resolve(link.Path+".md")]; beside != nil || !link.Wiki {
		return beside
	}
	return g.Named(from.Root.Store(), link.Path)
}
