// Package secret finds credentials in text, and masks them and other private details.
package secret

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// Finding is a secret in a text. It never holds the secret itself.
type Finding struct {
	What string
	Line int
	// Certain says that lint reports it as an error. Of the others it only warns.
	Certain    bool
	start, end int
}

// The words for what several rules find.
const (
	accessToken     = "an access token"
	inHeader        = "an authorization header"
	inURL           = "a password in a URL"
	onCommandLine   = "a password on a command line"
	passwordOrToken = "a password or token"
)

// Find returns the secrets in text, in order and without overlap. Its time is linear in the text's size.
func Find(text string) []Finding {
	h, shown := newHinted(text), withoutColours(text)
	all := findCertain(h)
	var uncovered []Finding
	if shown.text != text {
		h = newHinted(shown.text)
		uncovered = findCertain(h)
	}
	more := slices.Concat(apply(maskedRules(), h), namedValues(h), partialKeys(shown.text), uncovered)
	for _, f := range more {
		all = append(all, Finding{What: f.What, start: shown.origin(f.start), end: shown.origin(f.end-1) + 1})
	}
	return merge(text, all)
}

func findCertain(h *hinted) []Finding {
	all := append(wholeKeys(h.text), apply(certainRules(), h)...)
	for i := range all {
		all[i].Certain = true
	}
	return all
}

// merge joins the findings that overlap, and gives each its line.
func merge(text string, all []Finding) []Finding {
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Compare(a.start, b.start) })
	var found []Finding
	line, counted := 1, 0
	for _, f := range all {
		if n := len(found); n > 0 && f.start < found[n-1].end {
			last := &found[n-1]
			if last.end = max(last.end, f.end); f.Certain && !last.Certain {
				last.What, last.Certain = f.What, true
			}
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

// Mask replaces every secret in text. Call it before cutting a text: half a secret is not recognised.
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
