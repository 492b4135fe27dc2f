package notes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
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

func backlinks(ws *workspace.Workspace, graph *records.Graph, to records.File) []Backlink {
	found, target := []Backlink{}, graph.At(to)
	for _, page := range graph.Pages {
		at := slices.IndexFunc(page.Links, func(link note.Link) bool { return graph.Follow(page.File, link) == target })
		if at >= 0 && target != nil && page != target {
			store := ws.Holder(page.Root.Store()).Scope
			ref := Ref(ws, store, page.ID())
			found = append(found, Backlink{page.ID(), page.Title, store, page.Links[at].Line, ref})
		}
	}
	return found
}

// locateLinked is locate for a reader, who may also give a [[wiki]] link, or a name that such a link could use.
func locateLinked(
	ctx context.Context, ws *workspace.Workspace, name string,
) (graph *records.Graph, file records.File, heading string, err error) {
	files, problems, err := reachable(ws)
	if err != nil {
		return nil, file, "", err
	}
	link, isLink := note.WikiLinkAt(name)
	if isLink {
		err = fault.NotFound("no note is called %q; `fieldnotes search` finds text", link.Name)
	} else {
		file, heading, err = pick(ws, files, problems, name, true)
		link.Name = strings.TrimSpace(name)
	}
	if err == nil {
		graph, err = records.ReadGraphAround(ctx, files, file)
	}
	if !errors.Is(err, fault.ErrNotFound) {
		return graph, file, heading, err
	}
	graph, _, cancelled := records.ReadGraph(ctx, files) // a note that cannot be read has no other names
	if page := graph.Named(records.ProjectStore, link.Name); page != nil && cancelled == nil {
		return graph, page.File, "", nil
	}
	return nil, file, "", cmp.Or(cancelled, err)
}

// brokenWikiLinks warns of the [[links]] of the store's own notes that lead nowhere. The included folders and the
// user's store are read only if a link needs them.
func brokenWikiLinks(ctx context.Context, ws *workspace.Workspace, own []*records.Page) ([]fault.Problem, error) {
	brokenIn := func(graph *records.Graph) (found []fault.Problem) {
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
	if brokenIn(records.NewGraph(own)) == nil {
		return nil, nil
	}
	files, _ := records.Notes(ws.ReachableRoots()[1:])
	others, _, err := records.ReadGraph(ctx, files)
	return brokenIn(records.NewGraph(slices.Concat(own, others.Pages))), err
}
