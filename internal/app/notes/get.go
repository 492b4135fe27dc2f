package notes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/noteid"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/textfile"
	"fieldnotes/internal/workspace"
)

// Shown is a whole note, or one section of it.
type Shown struct {
	note.Meta
	Kind string `json:"kind"`
	Path string `json:"path"`
	// Store is "project" or "user".
	Store string `json:"store"`
	// Section is the heading that was asked for, if any. Fix and Body are then that section's.
	Section string `json:"section"`
	// Extra holds the frontmatter keys that have no field of their own.
	Extra map[string]string `json:"extra"`
	Fix   string            `json:"fix"`
	Body  string            `json:"body"`
	// Backlinks lists what links here. Only Get looks for that.
	Backlinks []Backlink `json:"backlinks,omitzero"`
	// Verdicts are what people have said of it and failures, the latest first. Only Get looks for those too.
	Verdicts []Verdict `json:"verdicts,omitempty"`
	// Diff is a patch's kept diff.
	Diff string `json:"diff,omitempty"`
	// Unclassified marks included Markdown whose status and type are only the defaults.
	Unclassified bool `json:"-"`
	// Included marks a file that is searched but never written.
	Included bool `json:"-"`
	// Note is the whole file, for a door that lays it out.
	Note *note.Note `json:"-"`
}

// Get reads the note that id names, in the store, an included folder or the user's store. ID#HEADING gives one
// section of it.
func Get(ctx context.Context, ws *workspace.Workspace, id string) (Shown, error) {
	graph, file, heading, err := locateLinked(ctx, ws, id)
	if err != nil {
		return Shown{}, err
	}
	n, err := file.Read()
	if err != nil {
		return Shown{}, fault.Unreadable(file.Path(), err)
	}
	shown := show(ws, file, n)
	shown.Backlinks, shown.Verdicts = backlinks(ws, graph, file), verdictsOfNote(ws, file, n)
	shown.Included = file.Root.Foreign
	if heading == "" {
		if !file.Root.Foreign {
			diff, _ := safefile.Read(file.Beside(records.DiffSuffix).Path()) // most notes have none
			shown.Diff = textfile.Read(diff)
		}
		return shown, nil
	}
	section, err := n.Section(heading)
	if err != nil {
		return Shown{}, fault.NotFound("%s: %v", n.ID, err)
	}
	shown.Section, shown.Fix, shown.Body = section.Heading, section.Fix, n.Body[section.Start:section.End]
	shown.Summary = ""
	return shown, nil
}

func show(ws *workspace.Workspace, file records.File, n *note.Note) Shown {
	return Shown{
		Meta: n.Meta, Kind: records.Note, Path: file.Path(), Extra: n.Extra(), Fix: n.Fix(), Body: n.Body,
		Unclassified: file.Root.Foreign && note.AreDefaults(n.Type, n.Status), Note: n,
		Store: ws.Stores().Holder(file.Root.Store()).Scope,
	}
}

// reachable lists the notes of the store, of the included folders and of the user's store.
func reachable(ws *workspace.Workspace) ([]records.File, []fault.Problem, error) {
	if err := ws.Readable(); err != nil {
		return nil, nil, err
	}
	files, problems := records.Notes(ws.Stores().NoteRoots())
	return files, problems, nil
}

// Locate returns the file that name is the id or the path of.
func Locate(ws *workspace.Workspace, name string) (records.File, error) {
	files, problems, err := reachable(ws)
	if err != nil {
		return records.File{}, err
	}
	file, _, err := pick(ws, files, problems, name, false)
	return file, err
}

// pick is Locate among listed files. With sections, it takes the longest start of name
// that is an id, and the rest for a heading, since both ids and headings may hold a "#".
func pick(
	ws *workspace.Workspace, files []records.File, problems []fault.Problem, name string, sections bool,
) (file records.File, heading string, err error) {
	files, name = narrow(ws, files, name)
	for id := name; ; {
		if file, err = noteid.Pick(files, id); !errors.Is(err, fault.ErrNotFound) {
			return file, strings.TrimPrefix(name[len(id):], "#"), err
		}
		if at := strings.LastIndexByte(id, '#'); sections && at > 0 {
			id = id[:at]
		} else if len(problems) > 0 {
			return file, "", fmt.Errorf("%w (%w)", err, problems[0])
		} else {
			return file, "", err
		}
	}
}

// narrow takes the mark of the user's store off a name that has it, and then leaves only that store's files.
func narrow(ws *workspace.Workspace, files []records.File, name string) ([]records.File, string) {
	id, marked := strings.CutPrefix(name, records.UserMark)
	if !marked || slices.ContainsFunc(files, func(f records.File) bool { return f.ID() == name }) {
		return files, name
	}
	return slices.DeleteFunc(slices.Clone(files), func(f records.File) bool {
		return ws.Stores().Holder(f.Root.Store()).Scope != records.UserStore
	}), id
}

// Ref returns the id by which to ask for a note of either store. It has the mark of the user's store if a note of
// the project might answer to the id alone.
func Ref(ws *workspace.Workspace, store, id string) string {
	if ws.Stores().Holder(store) == ws {
		return id
	}
	isIncluded := func(root records.Root) bool { return root.Foreign && strings.HasPrefix(id, root.Prefix) }
	if isTaken(ws, id) || slices.ContainsFunc(ws.NoteRoots(), isIncluded) {
		return records.UserMark + id
	}
	return id
}

// isTaken also counts companions that were left behind: they are another note's.
func isTaken(ws *workspace.Workspace, id string) bool {
	suffixes := append([]string{".md", ".MD", ".markdown"}, records.CompanionSuffixes...)
	return slices.ContainsFunc(suffixes, func(suffix string) bool {
		return safefile.Exists(ws.Path(records.NotesFolder + "/" + id + suffix))
	})
}
