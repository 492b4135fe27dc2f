package notes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/links"
	"fieldnotes/internal/records"
	"fieldnotes/internal/workspace"
)

// Backlink is a note that links to another.
type Backlink struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Store string `json:"store"`
	// Line is that of its first such link.
	Line int `json:"line"`
	// Ref is the id by which to ask for it from here.
	Ref string `json:"-"`
}

func backlinks(ws *workspace.Workspace, graph *links.Graph, to records.File) []Backlink {
	found, target := []Backlink{}, graph.At(to)
	for _, page := range graph.Pages {
		at := slices.IndexFunc(page.Links, func(link note.Link) bool { return graph.Follow(page.File, link) == target })
		if at >= 0 && target != nil && page != target {
			store := ws.Stores().Holder(page.Root.Store()).Scope
			ref := Ref(ws, store, page.ID())
			found = append(found, Backlink{page.ID(), page.Title, store, page.Links[at].Line, ref})
		}
	}
	return found
}

// locateLinked is Locate for a reader, who may also give a [[wiki]] link, or a name that such a link could use.
func locateLinked(
	ctx context.Context, ws *workspace.Workspace, name string,
) (graph *links.Graph, file records.File, heading string, err error) {
	if err := ws.Readable(); err != nil {
		return nil, file, "", err
	}
	files, problems := records.StampedNotes(ws.Stores().NoteRoots())
	link, isLink := note.WikiLinkAt(name)
	if isLink {
		err = fault.NotFound("no note is called %q; `fieldnotes search` finds text", link.Name)
	} else {
		file, heading, err = pick(ws, files, problems, name, true)
		link.Name = strings.TrimSpace(name)
	}
	if err != nil && !errors.Is(err, fault.ErrNotFound) {
		return nil, file, "", err
	}
	// A note that cannot be read has no links, and no other names.
	graph, _, cancelled := links.ReadGraph(ctx, ws.IndexFile, files)
	if err != nil {
		if page := graph.Named(records.ProjectStore, link.Name); page != nil {
			file, heading, err = page.File, "", nil
		}
	}
	return graph, file, heading, cmp.Or(cancelled, err)
}

// brokenWikiLinks warns of the [[links]] of the store's own notes that lead nowhere. The included folders and the
// user's store are read only if a link needs them.
func brokenWikiLinks(ctx context.Context, ws *workspace.Workspace, own []*links.Page) ([]fault.Problem, error) {
	brokenIn := func(graph *links.Graph) (found []fault.Problem) {
		for _, page := range own {
			for _, link := range page.Links {
				if !link.Wiki || graph.Follow(page.File, link) != nil {
					continue
				}
				if _, attached := graph.Attachment(page.File, link); !attached {
					found = append(found, fault.Warningf(page.Path(), link.Line,
						"broken link: nothing is called [[%s]]; mend the link, or put it in backticks", link.Path))
				}
			}
		}
		return found
	}
	hasLinks := func(page *links.Page) bool { return len(page.Links) > 0 }
	if !slices.ContainsFunc(own, hasLinks) || brokenIn(links.NewGraph(own)) == nil {
		return nil, nil
	}
	files, _ := records.StampedNotes(ws.Stores().NoteRoots())
	all, _, err := links.ReadGraph(ctx, ws.IndexFile, files)
	return brokenIn(all), err
}
