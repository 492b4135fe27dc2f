package records

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/dump"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/terms"
)

// Page is a note as far as links are concerned.
type Page struct {
	File
	Linking
}

// Linking is what a note is called, and what it links to.
type Linking struct {
	Title   string
	Aliases []string
	Links   []note.Link
}

// LinkingOf copies what it needs, so that the note's text can be let go.
func LinkingOf(_ File, n *note.Note) Linking {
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
	Attachments
}

// ReadGraph reads the files, and returns their graph and those that cannot be read. Links that come from a memo
// can be followed, but not rewritten.
func ReadGraph(ctx context.Context, memo Memo, files []File) (*Graph, []fault.Problem, error) {
	linkings, problems, err := Remember(ctx, memo, files, LinkingOf)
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
func (g *Graph) At(file File) *Page { return g.byPath[file.Path()] }

// Named returns the note that a [[name]] means in a store, or nil. A project's notes also see the user's.
func (g *Graph) Named(store, name string) *Page {
	if g.byName == nil {
		g.listNames()
	}
	if isMarkdown(name) {
		name = Stem(name)
	}
	if page := g.byName[store][terms.Fold(name)]; page != nil {
		return page
	}
	return g.byName[UserStore][terms.Fold(name)]
}

// listNames gives a name that several notes have to the one with the best claim.
func (g *Graph) listNames() {
	g.byName = map[string]map[string]*Page{ProjectStore: {}, UserStore: {}}
	for _, namesOf := range []func(*Page) []string{
		func(p *Page) []string { return []string{p.ID()} },
		func(p *Page) []string { return []string{path.Base(p.ID()), Stem(p.Rel), Stem(p.Name())} },
		func(p *Page) []string { return p.Aliases },
		func(p *Page) []string { return []string{undated(path.Base(p.ID())), p.Title} },
	} {
		for _, page := range g.Pages {
			names := g.byName[page.Root.Store()]
			for _, name := range namesOf(page) {
				if name = terms.Fold(name); name != "" && names[name] == nil {
					names[name] = page
				}
			}
		}
	}
}

// Follow returns the note to which a link in a file leads, or nil.
func (g *Graph) Follow(from File, link note.Link) *Page {
	if !link.Wiki {
		return g.byPath[from.Resolve(link.Path)]
	}
	if beside := g.byPath[from.Resolve(link.Path+".md")]; beside != nil {
		return beside
	}
	return g.Named(from.Root.Store(), link.Path)
}

// Resolve returns the full path that a relative link in the file names.
func (f File) Resolve(link string) string {
	return filepath.Join(filepath.Dir(f.Path()), filepath.FromSlash(link))
}

// Attachments finds the files, such as images, that notes link to. The zero value is ready for use.
type Attachments struct {
	// named lists each root's files by their folded names, once a wiki link needs that.
	named map[string]map[string]File
}

// Attachment returns the file that a link in a note names, if that lies below the note's root and is neither a note
// nor a note's companion. A symbolic link that leaves the root is none, so that a note cannot reach for any file.
func (a *Attachments) Attachment(from File, link note.Link) (File, bool) {
	rel, below := safefile.Below(from.Root.Dir, from.Resolve(link.Path))
	file := File{Root: from.Root, Rel: rel}
	if link.Wiki && path.Ext(link.Path) != "" && (!below || !safefile.Exists(file.Path())) {
		file, below = a.byName(from.Root)[terms.Fold(link.Path)]
		file.Root = from.Root
	}
	if !below || !IsAttachment(file.Rel) || file.isCompanion() {
		return File{}, false
	}
	info, err := os.Stat(file.Path())
	return file, err == nil && info.Mode().IsRegular() && safefile.Within(from.Root.Dir, file.Path())
}

// Of returns a note's attachments, each once.
func (a *Attachments) Of(from File, links []note.Link) (files []File) {
	for _, link := range links {
		if file, ok := a.Attachment(from, link); ok && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// Read returns the content of as many of a note's attachments as can be read and fit an export's record. An import
// names each link that then leads nowhere.
func (a *Attachments) Read(from File, links []note.Link) (files []dump.File) {
	room := 3 * safefile.MaxSize
	for _, file := range a.Of(from, links) {
		if data, mode, err := safefile.ReadWithMode(file.Path()); err == nil && len(data) <= room {
			files, room = append(files, dump.NewFile(file.Rel, data).WithMode(mode)), room-len(data)
		}
	}
	return files
}

func (a *Attachments) byName(root *Root) map[string]File {
	if a.named == nil {
		a.named = map[string]map[string]File{}
	}
	if a.named[root.Dir] == nil {
		names := map[string]File{}
		files, _ := list([]Root{*root}, IsAttachment, false) // a link into what cannot be read is broken
		for _, file := range slices.Backward(files) {
			names[terms.Fold(path.Base(file.Rel))], names[terms.Fold(file.Rel)] = file, file
		}
		a.named[root.Dir] = names
	}
	return a.named[root.Dir]
}

// IsAttachment reports whether a path below a root may be that of an attachment.
func IsAttachment(rel string) bool {
	isOurs := strings.HasSuffix(rel, ChecksSuffix) || strings.HasSuffix(rel, BaseSuffix)
	return !isMarkdown(rel) && !isOurs && !strings.Contains("/"+rel, "/.")
}

func (f File) isCompanion() bool {
	return strings.HasSuffix(f.Rel, DiffSuffix) && safefile.Exists(f.Beside(".md").Path())
}

// All lists every file below a folder that is not hidden.
func All(dir string) []File {
	files, _ := list([]Root{{Dir: dir, Kind: Note}}, func(string) bool { return true }, false)
	return files
}
