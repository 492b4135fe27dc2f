// Package secret finds credentials in text, and masks them and other private details.
package secret

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// Finding is a secret in a text. It never holds the secret itself.
type Finding struct {
	What       string
	Line       int
	start, end int
}

// A rule's secret is its first group, or else its whole match.
type rule struct {
	what    string
	hints   []string // lower case; the pattern runs only on text that holds one
	pattern func() *regexp.Regexp
	accept  func(value string) bool
}

var rules = sync.OnceValue(func() []rule {
	r := func(what, hints, pattern string, accept func(string) bool) rule {
		return rule{what, strings.Fields(hints), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), accept}
	}
	return []rule{
		r("a private key", "-----begin", `-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?s:.*?-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----|(?:\s+[A-Za-z0-9+/=]{16,})*)`, nil),
		r("an AWS access key", "akia asia", `\b(?:AKIA|ASIA)[0-9A-Z]{16}\b`, nil),
		r("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})`, nil),
		r("a GitLab token", "glpat-", `\bglpat-[\w-]{20,}`, nil),
		r("a model provider's API key", "sk-", `\bsk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|[A-Za-z0-9]{20,})`, nil),
		r("a Stripe key", "k_live_", `\b[sr]k_live_[A-Za-z0-9]{16,}`, nil),
		r("a Slack token", "xox hooks.slack", `\bxox[abeprs]-[A-Za-z0-9-]{10,}|hooks\.slack\.com/services/[A-Za-z0-9/]{20,}`, nil),
		r("a Google API key", "aiza", `\bAIza[\w-]{35}`, nil),
		r("an access token", "npm_ hf_ gsk_ xai- pypi-", `\b(?:(?:npm_|hf_|gsk_|xai-)[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,})`, nil),
		r("a Telegram bot token", ":aa", `\d{8,10}:AA[\w-]{30,}`, nil),
		r("a JSON web token", "eyj", `\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`, nil),
		r("an authorization header", "bearer basic", `(?i)\b(?:bearer|authorization: *basic) +([\w.~+/=-]{16,})`, looksRandom),
		r("a password in a URL", "://", `://[^\s:/@]*:([^\s/@]{3,})@`, isNoPlaceholder),
		r("a password on a command line", "curl mysql mariadb", `\b(?:curl\b.*? (?:-u|--user) +["']?[^\s:]+:|(?:mysql|mariadb)\S* (?:.*? )?-p["']?)([^\s"']{6,})`, looksRandom),
		r("a password or token", "pass secret token key", `(?i)(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|secret|private)[_-]?key)\\?["']? *[:=] *\\?["']?([\w~+/=!@#%^&*-]{12,})`, looksRandom),
	}
})

// looksRandom keeps "token: not_found_in_cache" and "password=changeme" from counting.
func looksRandom(value string) bool {
	return strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter) && isNoPlaceholder(value)
}

func isNoPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	return !strings.ContainsAny(value[:1], "$<{[*%") && !strings.HasPrefix(lower, "xxx") && !strings.HasPrefix(lower, "your") &&
		!slices.Contains([]string{"pass", "password", "passwd", "secret", "token", "redacted", "..."}, lower)
}

// Find returns the secrets in text, in order and without overlap.
func Find(text string) []Finding {
	lower := strings.ToLower(text)
	var all []Finding
	for _, rule := range rules() {
		if !slices.ContainsFunc(rule.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		for _, match := range rule.pattern().FindAllStringSubmatchIndex(text, -1) {
			start, end := match[len(match)-2], match[len(match)-1]
			if rule.accept == nil || rule.accept(text[start:end]) {
				all = append(all, Finding{What: rule.what, start: start, end: end})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Compare(a.start, b.start) })
	var found []Finding
	line, counted := 1, 0
	for _, f := range all {
		if n := len(found); n > 0 && f.start < found[n-1].end {
			found[n-1].end = max(found[n-1].end, f.end)
			continue
		}
		line += textfile.LineAt(text[counted:], f.start-counted) - 1
		f.Line, counted = line, f.start
		found = append(found, f)
	}
	return found
}

// ErrRefused matches the error of Refuse, to which a door adds any other remedy that it has.
var ErrRefused = errors.New("so nothing was written; take it out")

// Refuse is the policy for a note's new text: it returns an error for the first secret in it.
// where names the text for the user.
func Refuse(where, text string) error {
	found := Find(text)
	if len(found) == 0 {
		return nil
	}
	return fmt.Errorf("line %d of %s looks like %s, %w", found[0].Line, where, found[0].What, ErrRefused)
}

// MaskAll is the policy for the new text of journals and review notes, which is never refused. It
// masks the texts in place and returns what to tell their author, or "" if they held no secret.
func MaskAll(texts ...*string) (warning string) {
	for _, text := range texts {
		if found := Find(*text); len(found) > 0 {
			*text = Mask(*text)
			warning = "the text held what looks like " + found[0].What + ", which was stored as [secret]"
		}
	}
	return warning
}

// Mask replaces every secret in text.
func Mask(text string) string {
	var b strings.Builder
	done := 0
	for _, f := range Find(text) {
		b.WriteString(text[done:f.start])
		b.WriteString("[secret]")
		done = f.end
	}
	return b.String() + text[done:]
}

// Excerpt returns the start of text, masked and on one line. It masks before it cuts, because
// half a secret is no longer recognised.
func Excerpt(text string, size int) string {
	return plain.Shorten(plain.Fold(Mask(text)), size)
}
