package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

const (
	cookieName  = "fieldnotes"
	openPrinted = "open the address that `fieldnotes serve` printed"
	pageStart   = `<!doctype html><html lang="en"><meta name="color-scheme" content="light dark">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="stylesheet" href="/assets/site.css">`

	// doorstep answers a link from another site, with which a browser sends no cookie. Its own link, to the same
	// address, is from this site.
	doorstep = pageStart + `<title>Continue · fieldnotes</title>
<main><div class="empty"><h1>You came from another site</h1>
<p>So that no other site can open your notes, fieldnotes waits for your click.</p>
<p><a href="">Continue to fieldnotes</a></p></div></main>`

	// lockedOut answers an address without this run's base, such as a bookmark. Its script leads on a browser that has
	// been let in.
	lockedOut = pageStart + `<title>Locked · fieldnotes</title><script src="/assets/enter.js"></script>
<main><div class="empty"><h1>This browser has not been let in</h1>
<p>The token is missing, or from an earlier run. Open the address that <code>fieldnotes serve</code> printed.</p>
</div></main>`
)

// gate keeps out other users of the machine and other sites.
type gate struct {
	token, base string
	addr        *net.TCPAddr
}

func newGate(addr *net.TCPAddr) gate {
	return gate{token: rand.Text(), base: "/~" + rand.Text()[:16], addr: addr}
}

func (g gate) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	admitted := g.admitting(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch {
		case !g.isOwnHost(r.Host):
			refuse(w, r, http.StatusForbidden, "this server answers only to its loopback address; "+openPrinted)
		case origins.Check(r) != nil:
			refuse(w, r, http.StatusForbidden, "another site may not write here; "+openPrinted)
		case strings.HasPrefix(r.URL.Path, g.base+"/"):
			http.StripPrefix(g.base, admitted).ServeHTTP(w, r)
		default:
			admitted.ServeHTTP(w, r)
		}
	})
}

// admitting looks for the token, and trades one in the address for a cookie.
func (g gate) admitting(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTime)
		defer cancel()
		r = r.WithContext(ctx)
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		isOurs := func(cookie *http.Cookie) bool { return g.isToken(cookie.Value) }
		switch {
		case path.Dir(r.URL.Path) == "/assets": // they are the same for everyone
			serveAsset(w, r)
		case g.isToken(r.URL.Query().Get("token")):
			http.SetCookie(w, &http.Cookie{
				Name: cookieName, Value: g.token, Path: g.base + "/", HttpOnly: true, SameSite: http.SameSiteStrictMode,
			})
			next.ServeHTTP(belowBase{w, g.base}, r)
		case strings.EqualFold(scheme, "Bearer") && g.isToken(bearer):
			next.ServeHTTP(w, r)
		case slices.ContainsFunc(r.CookiesNamed(cookieName), isOurs):
			next.ServeHTTP(belowBase{w, g.base}, r)
		default:
			turnAway(w, r)
		}
	})
}

func turnAway(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	switch {
	case r.Header.Get("Sec-Fetch-Dest") != "document":
		refuse(w, r, http.StatusUnauthorized, "the token is missing, or from an earlier run; "+openPrinted+
			", or send `Authorization: Bearer TOKEN`")
	case r.Header.Get("Sec-Fetch-Site") == "cross-site":
		send(w, http.StatusUnauthorized, "text/html; charset=utf-8", []byte(doorstep))
	default:
		send(w, http.StatusUnauthorized, "text/html; charset=utf-8", []byte(lockedOut))
	}
}

// isOwnHost stops a site that points its own name at loopback. Any port passes, for a tunnel.
func (g gate) isOwnHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).Equal(g.addr.IP)
}

func (g gate) isToken(given string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(g.token)) == 1
}

// refuse answers a stranger without a page, which would name the store.
func refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	if isAPI(r) {
		sendFailure(w, status, errors.New(message))
	} else {
		http.Error(w, "fieldnotes: "+message, status)
	}
}
