package web

import (
	"context"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/noteid"
	"fieldnotes/internal/records"
)

type notePage struct {
	notes.Shown
	HTML template.HTML
	// Patch is nil unless the note is a live patch.
	Patch *patches.Result
	// Joined marks a note of the user's store on a project's page. Reviewing it would quote it in the project.
	Joined bool
	// Ref is the id by which to ask for it from here.
	Ref string
	// Recalled is nil if no failure has brought the note back.
	Recalled *failures.Recalls
	// Alike is only filled on the way from saving a new note.
	Alike []alikeNote
}

// alikeNote is an older note that may already say what a new one does.
type alikeNote struct {
	Ref, Title string
	// Merge is the command that joins the two, if they quote the same failure.
	Merge string
}

// alikeNotes returns the notes that the address names as being like this one, less those that have since gone.
func (s *site) alikeNotes(r *http.Request, ref string) (alike []alikeNote) {
	query, seen := r.URL.Query(), map[string]bool{ref: true}
	for _, name := range slices.Concat(query["duplicate"], query["similar"]) {
		older, err := s.noteNamed(r.Context(), name)
		if err != nil || seen[name] {
			continue
		}
		listed := alikeNote{Ref: name, Title: older.Title}
		if slices.Contains(query["duplicate"], name) {
			listed.Merge = notes.NewDuplicates(s.ws, name, ref).Command
		}
		alike, seen[name] = append(alike, listed), true
	}
	return alike
}

func (s *site) notePage(r *http.Request) (any, error) {
	shown, err := s.addressedNote(r)
	if err != nil {
		return nil, err
	}
	line, _ := strconv.Atoi(r.URL.Query().Get("line")) // without a line, no section is marked
	holder := s.ws.Stores().Holder(shown.Store)
	page := notePage{Shown: shown, HTML: s.noteBody(shown, line), Joined: holder != s.ws}
	page.Ref = notes.Ref(s.ws, shown.Store, shown.ID)
	page.Alike, page.Recalled = s.alikeNotes(r, page.Ref), failures.AllRecalls(s.ws)[shown.Path]
	survey := patches.NewSurvey(r.Context(), holder)
	if result, live := survey.VerdictOf(shown.Path); live {
		// Only a check gives the next step, and it refuses a tree that is not there.
		if report, err := survey.Check(shown.ID); err == nil {
			result = report.Patches[0]
		}
		page.Patch = &result
		// After a refresh, a tree of an older version is served by a diff of its own.
		if kept, err := survey.Diff(shown.ID); err == nil {
			page.Diff = kept.Diff
		}
	}
	return page, nil
}

func (s *site) addressedNote(r *http.Request) (notes.Shown, error) {
	return s.noteNamed(r.Context(), r.PathValue("id"))
}

// noteNamed takes no part of an id for the whole, as a command does: the address of a note that is gone would
// then show another.
func (s *site) noteNamed(ctx context.Context, name string) (notes.Shown, error) {
	shown, err := notes.Get(ctx, s.ws, name)
	if err == nil && noteid.IsPartOf(shown.ID, strings.TrimPrefix(name, records.UserMark)) {
		err = fault.NotFound("no note has the id %q, so it may have been deleted or renamed; the nearest id is `%s`",
			name, shown.ID)
	}
	return shown, err
}
