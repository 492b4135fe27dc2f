package web

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"strings"

	"fieldnotes/internal/app/notes"
	"fieldnotes/internal/app/reviews"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
)

// handler answers a request, or returns an error having written nothing.
type handler func(*site, http.ResponseWriter, *http.Request) error

// view gives what a page or a JSON answer shows.
type view func(*site, *http.Request) (any, error)

// page shows a view through the template of that name.
func page(name string, show view) handler {
	return func(s *site, w http.ResponseWriter, r *http.Request) error {
		data, err := show(s, r)
		if err != nil {
			return err
		}
		return s.render(w, http.StatusOK, name, data)
	}
}

func (s *site) render(w http.ResponseWriter, status int, name string, data any) error {
	var page bytes.Buffer
	if err := s.pages().ExecuteTemplate(&page, name+".html", data); err != nil {
		return fault.Bug(err)
	}
	send(w, status, "text/html; charset=utf-8", page.Bytes())
	return nil
}

// pages returns the templates, which know the store's folder.
func (s *site) pages() *template.Template {
	pages, known := s.templates.Load(s.ws.Dir)
	if !known {
		pages = template.Must(template.New("").Funcs(templateFuncs(s.ws)).ParseFS(files, "templates/*.html"))
		s.templates.Store(s.ws.Dir, pages)
	}
	return pages.(*template.Template)
}

// api shows a view as the object that --json prints.
func api(show view) handler {
	return func(s *site, w http.ResponseWriter, r *http.Request) error {
		result, err := show(s, r)
		if err != nil {
			return err
		}
		data, err := jsonio.Success(result)
		if err == nil {
			send(w, http.StatusOK, "application/json", data)
		}
		return err
	}
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/") }

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // the reader has gone
}

func sendFailure(w http.ResponseWriter, status int, err error) {
	send(w, status, "application/json", jsonio.Failure(err))
}

// errorPage is what a reader sees in place of a page.
type errorPage struct{ Title, Message string }

// reporting opens the store for a handler, and turns its error, or its panic, into an answer.
func (s *server) reporting(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		current := &site{s, s.first}
		err := func() (err error) {
			defer fault.Recover(&err)
			ws, err := s.open()
			if err != nil {
				return err
			}
			current.ws = ws
			return handle(current, w, r)
		}()
		if err == nil {
			return
		}
		status := statusOf(err)
		if isAPI(r) || current.render(w, status, "error", errorPage{http.StatusText(status), err.Error()}) != nil {
			sendFailure(w, status, err)
		}
	}
}

// readOnlyError is a write refused under --read-only.
type readOnlyError struct{ error }

func (s *site) writable() error {
	if err := s.ws.Writable(); err != nil {
		return readOnlyError{err}
	}
	return nil
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, reviews.ErrConflict), errors.Is(err, reviews.ErrTextChanged), errors.Is(err, notes.ErrConflict):
		return http.StatusConflict
	case errors.Is(err, secret.ErrRefused):
		return http.StatusUnprocessableEntity
	case errors.Is(err, reviews.ErrOutside), errors.As(err, new(readOnlyError)):
		return http.StatusForbidden
	case errors.Is(err, fault.ErrNotFound):
		return http.StatusNotFound
	case errors.As(err, new(*http.MaxBytesError)):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, fault.ErrBug):
		return http.StatusInternalServerError
	}
	return http.StatusBadRequest
}

func (*site) noRoute(_ http.ResponseWriter, r *http.Request) error {
	return fault.NotFound("there is no route %s %s; start again from the search page, or see docs/web.md",
		r.Method, plain.Shorten(r.URL.Path, 200))
}

func unreadBody(err error) error {
	return fmt.Errorf("the request cannot be read (%w); send a well-formed one of at most %d MiB", err, maxBody>>20)
}

// readChange decodes the JSON body of a request that writes. It refuses unknown keys, or a
// misspelt "token" would pass for none.
func (s *site) readChange(r *http.Request, change any) error {
	if err := s.writable(); err != nil {
		return err
	}
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return unreadBody(err)
	}
	if err := jsonio.DecodeStrict(data, change); err != nil {
		return fmt.Errorf(`bad request: %s; send one JSON object, as docs/web.md describes`, jsonio.Message(err))
	}
	return nil
}
