package web

import (
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/textfile"
)

type newPage struct {
	notes.Input
	Choices []choice
	// Address leads back to this page and its draft. It does not bring the body that was made of a paste, so that
	// comes as Pasted, to start the draft with.
	Address, Pasted string
	// HasUserStore says that the note may go to the user's store instead of the project's.
	HasUserStore bool
	// Failure is the id of the kept failure that the note is made of, if any.
	Failure string
}

func (s *site) newPage(r *http.Request) (any, error) {
	if err := s.writable(); err != nil {
		return nil, err
	}
	if err := r.ParseForm(); err != nil {
		return nil, unreadBody(err)
	}
	// A patch is registered from the edits in its tree, which the command line does.
	types := slices.DeleteFunc(slices.Clone(note.Types), func(t string) bool { return t == note.TypePatch })
	page := newPage{
		Input: notes.Input{Body: note.Template}, Address: r.URL.RequestURI(), HasUserStore: s.ws.Stores().Joined() != nil,
		Choices: []choice{{"type", note.DefaultType, types}, {"status", note.DefaultStatus, note.Statuses}},
	}
	paste, id := textfile.Clean(r.PostForm.Get("q")), r.URL.Query().Get("failure")
	if paste != "" {
		shown := output.Read(paste)
		id = failures.IDFor(s.ws, shown)
		page.Pasted, page.Address = bodyOfPaste(s.ws.Secrets().Mask(paste)), "/new?paste="+shown.Fingerprint()
	}
	if id == "" {
		return page, nil
	}
	// A paste of a failure that was kept brings its steps too.
	draft, err := app.Prepare(r.Context(), s.ws, app.NewNote{Failure: id, AllowSecret: true})
	if err == nil {
		page.Input, page.Failure = draft.Input, draft.Failure
		page.Pasted, page.Address = "", "/new?failure="+draft.Failure
	} else if paste == "" {
		return nil, err
	}
	return page, nil
}

// bodyOfPaste starts a note with a paste's failure as its symptom.
func bodyOfPaste(paste string) string {
	const linesAround = 2
	symptom := cmp.Or(output.Read(paste).Around(linesAround), output.Read(paste).Digest().Text)
	heading, rest, _ := strings.Cut(note.Template, "\n")
	return heading + "\n\n" + failed.Fenced("", symptom) + "\n" + rest
}

// saved says where a note that was written can be read. The Page of a new one names the older ones like it.
type saved struct {
	ID   string `json:"id"`
	Page string `json:"page"`
}

func (s *site) recordNote(r *http.Request) (any, error) {
	var body struct {
		notes.Input
		// Failure is only marked as noted: what it fills in is in the body already.
		Failure     string `json:"failure"`
		User        bool   `json:"user"`
		AllowSecret bool   `json:"allow_secret"`
	}
	if err := s.readChange(r, &body); err != nil {
		return nil, err
	}
	request := app.NewNote{Input: body.Input, User: body.User, AllowSecret: body.AllowSecret}
	draft, err := app.Prepare(r.Context(), s.ws, request)
	if err != nil {
		return nil, err
	}
	if body.Failure != "" {
		// A failure that has been forgotten meanwhile must not cost the note.
		if record, err := failures.Get(s.ws, body.Failure); err == nil {
			draft.Failure = record.ID
		}
	}
	created, err := app.Record(r.Context(), s.ws, draft)
	if err != nil {
		return nil, err
	}
	alike := url.Values{}
	for _, similar := range created.Similar {
		alike.Add("similar", notes.Ref(s.ws, similar.Store, similar.ID))
	}
	for _, pair := range created.Duplicates {
		alike.Add("duplicate", pair.IDs[0])
	}
	page := noteLink(notes.Ref(s.ws, created.Store, created.ID))
	if len(alike) > 0 {
		page += "?" + alike.Encode()
	}
	return saved{created.ID, page}, nil
}

type editPage struct {
	notes.Source
	// Name is the note's id as the address has it.
	Name string
}

func (s *site) editPage(r *http.Request) (any, error) {
	if err := s.writable(); err != nil {
		return nil, err
	}
	if _, err := s.addressedNote(r); err != nil {
		return nil, err
	}
	source, err := notes.ReadSource(s.ws, r.PathValue("id"))
	return editPage{source, r.PathValue("id")}, err
}

func (s *site) rewriteNote(r *http.Request) (any, error) {
	var rewrite notes.Rewrite
	if err := s.readChange(r, &rewrite); err != nil {
		return nil, err
	}
	if rewrite.Version == "" {
		return nil, errors.New(`there is no "version"; send that of the text which you edited`)
	}
	if _, err := s.addressedNote(r); err != nil {
		return nil, err
	}
	shown, err := rewrite.Apply(r.Context(), s.ws, r.PathValue("id"))
	return saved{shown.ID, noteLink(r.PathValue("id"))}, err
}

type previewPage struct {
	Title, Summary string
	HTML           template.HTML
	// Broken is what cannot be read in the frontmatter.
	Broken []string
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
		for _, problem := range n.Broken {
			page.Broken = append(page.Broken, fmt.Sprintf("Line %d: %s", problem.Line, problem.Message))
		}
	}
	page.HTML = s.renderedIn(get("path"), note.WithoutTitle(body, page.Title))
	return page, nil
}
