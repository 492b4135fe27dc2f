package web

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// doorstep answers a link from another site, with which a browser sends no cookie. Its own link, to the same address,
// is from this site, and so is the request for its styles.
const doorstep = `<!doctype html><html lang="en"><meta name="color-scheme" content="light dark">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>Continue · fieldnotes</title>
<link rel="stylesheet" href="/assets/site.css"><main><div class="empty"><h1>You came from another site</h1>
<p>So that no other site can open your notes, fieldnotes waits for your click.</p>
<p><a href="">Continue to fieldnotes</a></p></div></main>`

// gate keeps out other users of the machine and other sites.
type gate struct {
	token string
	addr  *net.TCPAddr
}

func (g gate) guard(next http.Handler) http.Handler {
	const openPrinted = "open the address that `fieldnotes serve` printed"
	origins := http.NewCrossOriginProtection()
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
		case !g.admit(w, r):
			header.Set("WWW-Authenticate", "Bearer")
			if r.Header.Get("Sec-Fetch-Site") == "cross-site" && r.Header.Get("Sec-Fetch-Dest") == "document" {
				send(w, http.StatusUnauthorized, "text/html; charset=utf-8", []byte(doorstep))
				return
			}
			refuse(w, r, http.StatusUnauthorized, "the token is missing, or from an earlier run; "+openPrinted+
				", or send `Authorization: Bearer TOKEN`")
		default:
			ctx, cancel := context.WithTimeout(r.Context(), requestTime)
			defer cancel()
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			next.ServeHTTP(w, r.WithContext(ctx))
		}
	})
}

// isOwnHost stops a site that points its own name at loopback. Any port passes, for a tunnel.
func (g gate) isOwnHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).Equal(g.addr.IP)
}

// admit looks for the token, and trades one in the address for a cookie.
func (g gate) admit(w http.ResponseWriter, r *http.Request) bool {
	// Browsers share cookies among ports, so two servers need two names.
	name := fmt.Sprint("fieldnotes-", g.addr.Port)
	if g.isToken(r.URL.Query().Get("token")) {
		http.SetCookie(w, &http.Cookie{
			Name: name, Value: g.token, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode,
		})
		return true
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return g.isToken(token)
	}
	cookie, err := r.Cookie(name)
	return err == nil && g.isToken(cookie.Value)
}

func (g gate) isToken(given string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(g.token)) == 1
}

// refuse answers a stranger without a page, whose styles would be refused too.
func refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	if isAPI(r) {
		sendFailure(w, status, errors.New(message))
	} else {
		http.Error(w, "fieldnotes: "+message, status)
	}
}
