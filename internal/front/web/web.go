// Package web is the operator's page: a small site on loopback, over the same operations as the
// command line.
package web

import (
	"context"
	"embed"
	"fmt"
	"net"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/yuin/goldmark/parser"

	"fieldnotes/internal/workspace"
)

//go:embed templates assets
var files embed.FS

// The bounds of one request.
const (
	maxBody     = 4 << 20 // a form-encoded query of 1 MiB fits
	maxHeader   = 1 << 20
	headerTime  = 10 * time.Second
	readTime    = 30 * time.Second
	requestTime = 5 * time.Minute // the first search of a large store builds its index
	stopTime    = time.Second
)

// server is one run, and what its requests share.
type server struct {
	// open reads the settings afresh.
	open func() (*workspace.Workspace, error)
	// first is the store as it was at the start. It frames the error when the settings have been broken since.
	first *workspace.Workspace
	// templates holds a *template.Template for each store's folder that the settings have named.
	templates sync.Map
	// running ends when the server is asked to stop.
	running context.Context
	// searching holds the one search that is under way.
	searching chan struct{}
	repeats   repeats
	markdown  parser.Parser
}

// site is the server as one request sees it.
type site struct {
	*server
	ws *workspace.Workspace
}

// Serve listens on addr, which must be loopback, tells ready the address to open, and serves
// until ctx ends.
func Serve(ctx context.Context, where workspace.Options, addr string, ready func(url string) error) error {
	where.Warn = eachOnce(where.Warn)
	site := &server{
		open: workspace.Opener(where), running: ctx, searching: make(chan struct{}, 1), markdown: newMarkdownParser(),
	}
	var err error
	if site.first, err = site.open(); err != nil {
		return err
	}
	if err := site.first.Readable(); err != nil {
		return err
	}
	listener, err := listen(addr)
	if err != nil {
		return err
	}
	gate := newGate(listener.Addr().(*net.TCPAddr))
	server := &http.Server{
		Handler: gate.guard(site.routes()), MaxHeaderBytes: maxHeader,
		ReadHeaderTimeout: headerTime, ReadTimeout: readTime, WriteTimeout: requestTime, IdleTimeout: time.Minute,
	}
	defer func() { _ = server.Close() }() // cuts off a film that is still streaming
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	if err := ready(fmt.Sprintf("http://%s/?token=%s", gate.addr, gate.token)); err != nil {
		return err
	}
	select {
	case err := <-failed:
		return fmt.Errorf("the server stopped: %w; start it again", err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
	defer cancel()
	_ = server.Shutdown(grace) // a browser's spare connections outlast any grace
	return nil
}

// eachOnce keeps a warning about the settings from being repeated with every request.
func eachOnce(warn func(string)) func(string) {
	var said sync.Map
	return func(message string) {
		if _, isOld := said.LoadOrStore(message, true); !isOld {
			warn(message)
		}
	}
}

func listen(addr string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, fmt.Errorf("--addr %q is not HOST:PORT; try 127.0.0.1:7777, or port 0 for any free one", addr)
	}
	if host == "localhost" {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("--addr %q is not a loopback address; "+
			"use 127.0.0.1:%s, and `ssh -L` to reach it from another machine", addr, port)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; give --addr another port, or port 0 for any free one", err)
	}
	return listener, nil
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]handler{
		"GET /{$}":                  page("search", (*site).searchPage),
		"POST /{$}":                 page("search", (*site).searchPage), // a long paste does not fit an address
		"GET /notes/{id...}":        page("note", (*site).notePage),
		"GET /file":                 (*site).serveFile,
		"GET /new":                  page("new", (*site).newPage),
		"POST /new":                 page("new", (*site).newPage),
		"GET /edit/{id...}":         page("edit", (*site).editPage),
		"POST /preview":             page("preview", (*site).previewPage),
		"GET /failures":             page("failures", (*site).failuresPage),
		"GET /failures/{id}":        page("failures", (*site).failurePage),
		"GET /patches":              page("patches", (*site).patchesPage),
		"GET /reviews":              page("reviews", (*site).reviewsPage),
		"GET /reviews/{note}":       (*site).redirectToNote,
		"GET /review":               page("review", (*site).reviewPage),
		"GET /media":                (*site).serveCut,
		"GET /canvas":               page("plans", (*site).plansPage),
		"GET /canvas/{id}":          page("plan", ofPlan((*site).planPage)),
		"GET /journal":              page("journal", (*site).journalPage),
		"POST /api/note":            api((*site).recordNote),
		"POST /api/note/{id...}":    api(once((*site).rewriteNote)),
		"POST /api/verdict":         api((*site).judgeHit),
		"POST /api/verdict/undo":    api((*site).undoVerdict),
		"POST /api/drafts":          api((*site).keepDraft),
		"GET /failures/{id}/note":   (*site).redirectToItsNote,
		"GET /api/notes":            api((*site).getNotes),
		"POST /api/notes":           api(once((*site).changeNotes)),
		"GET /api/notes/context":    (*site).serveDigest,
		"GET /api/notes/anchor":     api((*site).selectText),
		"POST /api/canvas/{id}":     api(once((*site).editPlan)),
		"GET /api/canvas/{id}/log":  api(ofPlan((*site).planLog)),
		"GET /api/canvas/{id}/diff": api(ofPlan((*site).boxDiff)),
		"/":                         (*site).noRoute,
	} {
		mux.Handle(pattern, s.reporting(handle))
	}
	return mux
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := "assets/" + path.Base(r.URL.Path)
	data, err := files.ReadFile(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	// Named here, because the machine's own table may call a script plain text.
	types := map[string]string{
		".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
	}
	send(w, http.StatusOK, types[path.Ext(name)], data)
}
