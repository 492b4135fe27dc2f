package notes

import (
	"context"
	"fmt"
	"path"
	"strings"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Destination is where a note should go. What is empty stays as it is.
type Destination struct {
	ID string
	// Store is records.ProjectStore or records.UserStore.
	Store string
}

// Move renames a note, or takes it to the other store, with all that belongs to it.
func Move(
	ctx context.Context, ws *workspace.Workspace, dependants Dependants, id string, to Destination,
) (Rearranged, error) {
	if to.Store != "" && ws.Stores().Joined() == nil {
		return Rearranged{}, fmt.Errorf("%s stands alone, so there is no other store to move a note to; run this in "+
			`a project that has a .fieldnotes/, without --store or "user_store": false`, ws.Dir)
	}
	files, err := wholeIDs(ws, id)
	if to.Store == records.ProjectStore { // the user's note is meant, even if the project has one with that id
		if users, err := wholeIDs(ws, records.UserMark+id); err == nil {
			files = users
		}
	}
	if err != nil {
		return Rearranged{}, err
	}
	heir, err := to.fileFor(ws, files[0])
	if err != nil {
		return Rearranged{}, err
	}
	return rearrange(ctx, ws, dependants, files, heir, (*rearrangement).move)
}

func (to Destination) fileFor(ws *workspace.Workspace, file records.File) (records.File, error) {
	heir := file
	if to.Store != "" {
		heir.Root = &records.NoteRoots(ws.Stores().Holder(to.Store).Dir, nil)[0]
		heir.Root.Joined = to.Store == records.UserStore
	}
	if to.ID != "" {
		heir.Rel = to.ID
		if !records.IsNote(path.Base(to.ID)) {
			heir.Rel += path.Ext(file.Rel)
		}
		if !isNotePath(heir.Rel) || strings.ContainsAny(to.ID, ":#|[]\r\n\t") || strings.TrimSpace(to.ID) != to.ID {
			return heir, fmt.Errorf("%q cannot be an id; give a name such as spool-lock or mail/spool-lock, "+
				"with no dot at its start and none of : # | [ ]", to.ID)
		}
	}
	if isSameFile(file, heir) {
		return heir, fmt.Errorf("%s is there already; give another id or store", file.Path())
	}
	return heir, nil
}

func (r *rearrangement) move() error {
	page := r.leaving[0]
	r.isMove = true
	additions, err := r.copiesToBring(page)
	if err != nil {
		return err
	}
	moved, err := r.asHeir(page)
	if n := note.Parse(r.heir.ID(), moved.data); err == nil && n.Get("id") != "" && !n.IsCalled(n.Get("id")) {
		moved.data, err = note.Edit(moved.data, []note.Field{{Key: "id", Value: r.heir.ID()}}, "")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", page.Path(), err)
	}
	if err := r.refuseStrangers(moved); err != nil {
		return err
	}
	if err := r.add(append(additions, moved)); err != nil {
		return err
	}
	if page.Root.Joined != r.heir.Root.Joined && safefile.Exists(r.heir.Beside(records.ChecksSuffix).Path()) {
		r.ws.Warnf("%s is a patch, and only the store that holds it checks it, against that store's trees; "+
			"see `fieldnotes check --store %s`", r.heir.ID(), plain.ShellWord(r.holder(r.heir).Dir))
	}
	return r.finish()
}

// refuseStrangers fails if a file of another note has the heir's id. The copy that a killed move left is none.
func (r *rearrangement) refuseStrangers(moved addition) error {
	for _, other := range r.graph.Pages {
		isTwin := other.Root.Dir == r.heir.Root.Dir && other.ID() == r.heir.ID() && other.Rel != r.heir.Rel
		if isTwin {
			return errTaken(other.File)
		}
	}
	if err := vacant(moved); err != nil || safefile.Exists(r.heir.Path()) {
		return err
	}
	for _, suffix := range records.CompanionSuffixes {
		if safefile.Exists(r.heir.Beside(suffix).Path()) && !safefile.Exists(r.leaving[0].Beside(suffix).Path()) {
			return errTaken(r.heir.Beside(suffix))
		}
	}
	return nil
}
