//go:build browser

package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func TestBrowserGivesAnotherPortNoCredential(t *testing.T) {
	inBothBrowsers(t, func(b *tab, _ map[string]string) {
		neighbour := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if len(r.Cookies()) > 0 || r.Referer() != "" && r.URL.Path == "/" {
				b.Errorf("another port got %v", r.Header)
			}
			_, _ = io.WriteString(w, "<!doctype html><h1>Neighbour</h1>")
		}))
		defer neighbour.Close()
		b.write("notes/out.md", "# Out\n\n[Next door]("+neighbour.URL+"/)\n")
		b.open("/notes/out")
		b.leave(`location.assign(document.querySelector(".prose a").href)`)
		b.sees("h1", "Neighbour")

		b.must(b.driver.open(b.origin + "/notes/out")) // a bookmark
		b.sees(".prose", "Next door")
	})
}

func TestBrowserTabOutlivesItsServer(t *testing.T) {
	u := newUser(t)
	u.write("notes/tape.md", "# Tape\n\nThe capstan slips.\n")
	first := u.serve()
	b := u.browse(first)
	u.must(first.cmd.Process.Signal(os.Interrupt))
	u.must(first.cmd.Wait())
	second := u.serve("--addr", strings.TrimPrefix(first.origin, "http://"))
	b.open("/notes/tape")
	b.sees("main", "from an earlier run")
	b.inspect("locked")

	u.enter(b.ctx, b.driver, second)
	b.open("/notes/tape") // below the first one's base
	b.sees(".prose", "capstan")
}

func TestBrowserKeepsASecretOutOfTheAddress(t *testing.T) {
	u := newUser(t)
	u.write("notes/tape.md", "# Tape\n\nThe capstan slips.\n")
	b := u.browse(u.serve())
	b.eval(`{
		const replace = history.replaceState.bind(history);
		window.addresses = "";
		history.replaceState = (state, title, address) => { addresses += address; replace(state, title, address) };
	}`)
	b.paste("#q", "capstan")
	b.until(`location.search === "?q=capstan"`)
	const rest = " slips for postgres://app:Vq7wombat2Zr@db/main"
	b.must(b.driver.insert(rest))
	b.until(`document.querySelector("#results[data-secret]:not([aria-busy])")`)
	if addresses := b.text("addresses"); strings.Contains(addresses, "wombat") {
		t.Errorf("the addresses were %s", addresses)
	}
	b.reload()
	b.holds("#q", "capstan"+rest)
}
