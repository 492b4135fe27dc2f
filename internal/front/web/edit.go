package web

import (
	"errors"
	"html/template"
	"net/http"
	"path/filepath"

	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/textfile"
)

type editPage struct {
	notes.Source
	// Name is the id by which to ask for the note, and Subject is that of its draft.
	Name, Subject string
}

func (s *site) editPage(r *http.Request) (any, error) {
	if err := s.writable(); err != nil {
		return nil, err
	}
	shown, subject, err := s.editedNote(r)
	if err != nil {
		return nil, err
	}
	source, err := notes.ReadSource(s.ws, shown.Path)
	return editPage{source, notes.Ref(s.ws, shown.Store, shown.ID), subject}, err
}

func (s *site) rewriteNote(r *http.Request) (any, error) {
	var rewrite notes.Rewrite
	if err := s.readChange(r, &rewrite); err != nil {
		return nil, err
	}
	if rewrite.Version == "" {
		return nil, errors.New(`there is no "version"; send that of the text which you edited`)
	}
	edited, _, err := s.editedNote(r)
	if err != nil {
		return nil, err
	}
	name := notes.Ref(s.ws, edited.Store, edited.ID)
	shown, err := rewrite.Apply(r.Context(), s.ws, name)
	return saved{shown.ID, noteLink(name)}, err
}

type previewPage struct {
	Title, Summary string
	HTML           template.HTML
	// Flaws are those of the fields that the edit has brought in.
	Flaws []string
	// HasMovedOn says that the file has changed since the edit began. Version is then its present one, and
	// Overlap the diff of the places that both have changed.
	HasMovedOn       bool
	Version, Overlap string
}

// previewPage shows either the fields of a new note, or the whole text of the file at a path.
func (s *site) previewPage(r *http.Request) (any, error) {
	if err := r.ParseForm(); err != nil {
		return nil, unreadBody(err)
	}
	get := func(key string) string { return textfile.Clean(r.PostForm.Get(key)) }
	page, body := previewPage{Title: get("title"), Summary: get("summary")}, get("body")
	if r.PostForm.Has("text") {
		n := note.Parse("", []byte(get("text")))
		page.Title, page.Summary, body = n.Title, n.Summary, n.Body
		if now, err := notes.ReadSource(s.ws, get("path")); err == nil { // saving tells why a note cannot be read
			merged := notes.Rewrite{Text: get("text"), Version: get("version"), Base: get("base")}.Against(r.Context(), now)
			page.HasMovedOn, page.Version, page.Overlap = get("version") != now.Version, now.Version, merged.Overlap
			page.Flaws = notes.NewFlaws(records.Stem(filepath.Base(now.Path)), now.Text, merged.Text)
		}
	}
	page.HTML = s.renderedIn(get("path"), note.WithoutTitle(body, page.Title))
	return page, nil
}
