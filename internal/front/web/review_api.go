package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/anchor"
)

var errNoSubject = errors.New("name one subject, with ?article=SITE/REPORT, ?project=PATH or ?document=PATH")

// targetOf returns the target that the address names.
func targetOf(r *http.Request) (target string, err error) {
	query := r.URL.Query()
	for key, prefix := range map[string]string{
		"article": reviews.ArticlePrefix, "project": reviews.ProjectPrefix, "document": reviews.DocumentPrefix,
	} {
		if !query.Has(key) {
			continue
		}
		if target != "" {
			return "", errors.New("the address names two subjects; leave one out")
		}
		target = prefix + query.Get(key)
	}
	if target == "" {
		return "", errNoSubject
	}
	return target, nil
}

func reviewLink(kind, target string) string {
	if kind == review.Project {
		kind = "project"
	}
	return "/review?" + url.Values{kind: {target}}.Encode()
}

func (s *site) notesOf(r *http.Request) (reviews.Review, error) {
	target, err := targetOf(r)
	if err == nil {
		err = reviews.Confine(s.ws, target)
	}
	if err != nil {
		return reviews.Review{}, err
	}
	return reviews.Get(s.ws, target)
}

func (s *site) getNotes(r *http.Request) (any, error) { return s.notesOf(r) }

func (s *site) serveDigest(w http.ResponseWriter, r *http.Request) error {
	notes, err := s.notesOf(r)
	if err == nil {
		send(w, http.StatusOK, "text/plain; charset=utf-8", []byte(notes.Digest()))
	}
	return err
}

func (s *site) changeNotes(r *http.Request) (any, error) {
	var body struct {
		reviews.Change
		// Claimed is allowed and ignored: whoever has the token is the operator.
		Claimed string `json:"author"`
	}
	if err := s.readChange(r, &body); err != nil {
		return nil, err
	}
	change := body.Change
	change.Author = review.Operator
	target, err := targetOf(r)
	if err != nil && !errors.Is(err, errNoSubject) {
		return nil, err
	}
	change.Target = cmp.Or(target, change.Target)
	// With no target, only notes files are read, to find the one that has the id.
	if change.Target != "" {
		if err := reviews.Confine(s.ws, change.Target); err != nil {
			return nil, err
		}
	}
	return reviews.Apply(r.Context(), s.ws, change)
}

// selectText turns a selection into an anchor at once, so that edits made while the note is being
// typed cannot move it.
func (s *site) selectText(r *http.Request) (any, error) {
	target, err := targetOf(r)
	if err != nil {
		return nil, err
	}
	start, badStart := strconv.Atoi(r.FormValue("start"))
	end, badEnd := strconv.Atoi(r.FormValue("end"))
	if badStart != nil || badEnd != nil {
		return nil, errors.New("start and end are not numbers; give the selection's offsets in bytes")
	}
	selected, err := reviews.Select(s.ws, target, r.FormValue("version"), anchor.Span{Start: start, End: end})
	if err != nil {
		return nil, err
	}
	return struct {
		Anchor json.RawMessage `json:"anchor"`
	}{selected.Raw()}, nil
}

func (s *site) serveCut(w http.ResponseWriter, r *http.Request) error {
	name := r.FormValue("file")
	file, info, err := reviews.OpenCut(s.ws, r.FormValue("project"), name)
	if err != nil {
		return err
	}
	defer file.Close()
	w.Header().Set("Content-Type", reviews.MediaType(name))
	http.ServeContent(w, r, name, info.ModTime(), file)
	return nil
}
