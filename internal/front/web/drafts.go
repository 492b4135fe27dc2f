package web

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/app/drafts"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// draftsOf gives the drafts for a page to carry, so that its script need not wait for them.
func draftsOf(ws *workspace.Workspace) (string, error) {
	data, err := json.Marshal(drafts.All(ws))
	return string(data), err
}

func (s *site) keepDraft(r *http.Request) (any, error) {
	var draft drafts.Draft
	if err := s.readChange(r, &draft); err != nil {
		return nil, err
	}
	return struct{}{}, drafts.Keep(r.Context(), s.ws, draft)
}

// unsavedNote is the draft of a new note or of an edit.
type unsavedNote struct {
	// Subject is the draft's: the address of a new note's page, or the path of the note as the edit began.
	Subject, Title string
	// Address leads to its editor. It is "" if the note is gone, and Text is then all that is left.
	Address, Text string
	// path is that of the edited note now.
	path string
}

func (s *site) unsavedNotes(ctx context.Context) (unsaved []unsavedNote) {
	for _, d := range drafts.All(s.ws) {
		switch {
		case d.Subject == "/new" || strings.HasPrefix(d.Subject, "/new?"):
			unsaved = append(unsaved, unsavedNote{Subject: d.Subject, Title: cmp.Or(d.Text("title"), "A new note"), Address: d.Subject})
		case d.Text("base") != "":
			unsaved = append(unsaved, s.unsavedEdit(ctx, d))
		}
	}
	return unsaved
}

// unsavedEdit knows a note that was renamed meanwhile by its title, whoever renamed it.
func (s *site) unsavedEdit(ctx context.Context, d drafts.Draft) unsavedNote {
	edit := unsavedNote{Subject: d.Subject, Title: note.Parse(d.Subject, []byte(d.Text("base"))).Title, Text: d.Text("text")}
	name, isRenamed := d.Subject, !safefile.Exists(d.Subject)
	if isRenamed {
		name = "[[" + edit.Title + "]]"
	}
	if now, err := notes.Get(ctx, s.ws, name); err == nil && !now.Included && (!isRenamed || now.Title == edit.Title) {
		edit.Address, edit.path = linkBelow("/edit/", notes.Ref(s.ws, now.Store, now.ID)), now.Path
	}
	return edit
}

// editedNote returns the note that an editor's address means, and the subject of its draft. That is the note's
// former path if it was renamed during the edit, and the former address then still works.
func (s *site) editedNote(r *http.Request) (shown notes.Shown, subject string, err error) {
	shown, err = s.addressedNote(r)
	unsaved := s.unsavedNotes(r.Context())
	at := slices.IndexFunc(unsaved, func(u unsavedNote) bool {
		if err != nil {
			return u.path != "" && strings.HasSuffix(records.Stem(filepath.ToSlash(u.Subject)), "/"+strings.TrimPrefix(r.PathValue("id"), records.UserMark))
		}
		return u.path == shown.Path
	})
	if at < 0 {
		return shown, shown.Path, err
	}
	shown, err = notes.Get(r.Context(), s.ws, unsaved[at].path)
	return shown, unsaved[at].Subject, err
}
