package web

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// A browser sends a cookie to every port of a host, but only for the cookie's own path. So each run shows a browser
// the site below a random path, its base, which no other server knows. Handlers and templates know nothing of it.

// belowBase moves the addresses in an answer below the base.
type belowBase struct {
	http.ResponseWriter
	base string
}

// ownAddress cannot match users' text, in which quotes are escaped.
var ownAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\s(?:href|src|action|formaction)=")(/[^/])`)
})

func (w belowBase) WriteHeader(status int) {
	if to := w.Header().Get("Location"); strings.HasPrefix(to, "/") {
		w.Header().Set("Location", w.base+to)
	}
	w.ResponseWriter.WriteHeader(status)
}

// Write relies on a page being written in one piece.
func (w belowBase) Write(data []byte) (int, error) {
	if !strings.HasPrefix(w.Header().Get("Content-Type"), "text/html") {
		return w.ResponseWriter.Write(data)
	}
	_, err := w.ResponseWriter.Write(ownAddress().ReplaceAll(data, []byte("${1}"+w.base+"${2}")))
	return len(data), err
}
