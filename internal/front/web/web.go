// Package web is the operator's page: a small site on loopback, over the same operations as the
// command line.
package web

import (
	"context"
	"crypto/rand"
	"embed"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"path"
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

// site is one run of the server.
type site struct {
	ws       *workspace.Workspace
	pages    *template.Template
	markdown parser.Parser
	// running ends when the server is asked to stop.
	running context.Context
	// searching holds the one search that is under way.
	searching chan struct{}
}

// Serve listens on addr, which must be loopback, tells ready the address to open, and serves
// until ctx ends.
func Serve(ctx context.Context, ws *workspace.Workspace, addr string, ready func(url string) error) error {
	if err := ws.Readable(); err != nil {
		return err
	}
	pages, err := template.New("").Funcs(templateFuncs(ws)).ParseFS(files, "templates/*.html")
	if err != nil {
		return err
	}
	listener, err := listen(addr)
	if err != nil {
		return err
	}
	site := &site{ws, pages, newMarkdownParser(), ctx, make(chan struct{}, 1)}
	gate := gate{token: rand.Text(), addr: listener.Addr().(*net.TCPAddr)}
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

func listen(addr string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, fmt.Errorf("--addr %q is not HOST:PORT; try 127.0.0.1:7777, or port 0 for any free one", addr)
	}
	if host == "localhost" {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return nil, fmt.Errorf("--addr %q is not a loopback address; use 127.0.0.1:%s, and `ssh -L` to reach it from another machine", addr, port)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; give --addr another port, or port 0 for any free one", err)
	}
	return listener, nil
}

func (s *site) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]handler{
		"GET /{$}":               s.page("search", s.searchPage),
		"POST /{$}":              s.page("search", s.searchPage), // a long paste does not fit an address
		"GET /notes/{id...}":     s.page("note", s.notePage),
		"GET /patches":           s.page("patches", s.patchesPage),
		"GET /reviews":           s.page("reviews", s.reviewsPage),
		"GET /reviews/{note}":    s.redirectToNote,
		"GET /review":            s.page("review", s.reviewPage),
		"GET /media":             s.serveCut,
		"GET /canvas":            s.page("plans", s.plansPage),
		"GET /canvas/{id}":       s.page("plan", s.planPage),
		"GET /journal":           s.page("journal", s.journalPage),
		"GET /api/notes":         api(s.getNotes),
		"POST /api/notes":        api(s.changeNotes),
		"GET /api/notes/context": s.serveDigest,
		"GET /api/notes/anchor":  api(s.selectText),
		"POST /api/canvas/{id}":  api(s.editPlan),
		"GET /assets/{name}":     serveAsset,
		"/":                      noRoute,
	} {
		mux.Handle(pattern, s.reporting(handle))
	}
	return mux
}

func serveAsset(w http.ResponseWriter, r *http.Request) error {
	name := "assets/" + r.PathValue("name")
	data, err := files.ReadFile(name)
	if err != nil {
		return noRoute(w, r)
	}
	// Named here, because the machine's own table may call a script plain text.
	types := map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}
	send(w, http.StatusOK, types[path.Ext(name)], data)
	return nil
}
