package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/app/drafts"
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
	paste, id := textfile.Clean(cmp.Or(r.PostForm.Get("fault"), r.PostForm.Get("q"))), r.URL.Query().Get("failure")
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

type noteRequest struct {
	notes.Input
	// Failure is only marked as noted: what it fills in is in the body already.
	Failure     string `json:"failure"`
	User        bool   `json:"user"`
	AllowSecret bool   `json:"allow_secret"`
}

// recordNote keeps a receipt for each Idempotency-Key in the store, since the retry may go to a later run.
func (s *site) recordNote(r *http.Request) (any, error) {
	var body noteRequest
	if err := s.readChange(r, &body); err != nil {
		return nil, err
	}
	key, digest := r.Header.Get("Idempotency-Key"), fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, body.Input, body.User)))
	if key == "" {
		return s.record(r, body)
	}
	s.repeats.mu.Lock() // the second try may come while the first is still under way
	defer s.repeats.mu.Unlock()
	if receipt, isRepeat := drafts.ReceiptOf(s.ws, key); isRepeat && receipt.Digest == digest {
		return saved{receipt.ID, receipt.Page}, nil
	} else if isRepeat {
		return nil, fmt.Errorf("your earlier try was saved as %s, without what you have changed since; "+
			"edit that note, or save again to make a second one", receipt.ID)
	}
	result, err := s.record(r, body)
	if err == nil {
		// The note is written, and an error would only bring another try.
		_ = drafts.KeepReceipt(context.WithoutCancel(r.Context()), s.ws, key, drafts.Receipt{Digest: digest, ID: result.ID, Page: result.Page})
	}
	return result, err
}

func (s *site) record(r *http.Request, body noteRequest) (saved, error) {
	request := app.NewNote{Input: body.Input, User: body.User, AllowSecret: body.AllowSecret}
	draft, err := app.Prepare(r.Context(), s.ws, request)
	if err != nil {
		return saved{}, err
	}
	if body.Failure != "" {
		// A failure that has been forgotten meanwhile must not cost the note.
		if record, err := failures.Get(s.ws, body.Failure); err == nil {
			draft.Failure = record.ID
		}
	}
	created, err := app.Record(r.Context(), s.ws, draft)
	if err != nil {
		return saved{}, err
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
