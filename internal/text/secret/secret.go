// Package secret finds credentials in text, and masks them and other private details.
//
// The forms that it knows are the tables in rules.go, and lookalikes.go has those that it spares. A Known
// adds the values of this machine's secrets. Use one for every text that is stored or sent.
package secret

import (
	"cmp"
	"slices"
	"strings"

	"fieldnotes/internal/text/colour"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// Masked stands in a secret's place.
const Masked = "[secret]"

// Finding is a secret in a text. It never holds the secret itself.
type Finding struct {
	What  string
	Line  int
	grade grade
	span
}

// IsCertain reports whether the text can hardly be anything but a secret.
func (f Finding) IsCertain() bool { return f.grade == certain }

// Find returns the secrets in text, in order and without overlap. Its time is linear in the text's size.
func (k Known) Find(text string) []Finding {
	byRules := func(text string) []Finding {
		in := newSubject(text, allLookalikes)
		return append(apply(frozenRules(), in), apply(laterRules(), in)...)
	}
	shown := without(text, colour.Codes(text))
	all := append(k.findValues(shown.text), byRules(shown.text)...)
	joined := without(shown.text, wraps(shown.text))
	if joined.gaps != nil {
		all = append(all, joined.placed(byRules(joined.text))...)
	}
	return merge(text, shown.placed(all))
}

// FindValues is Find for the known values alone.
func (k Known) FindValues(text string) []Finding { return merge(text, k.findValues(text)) }

// merge joins the findings that overlap, and gives each its line.
func merge(text string, all []Finding) []Finding {
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Compare(a.start, b.start) })
	var found []Finding
	line, counted := 1, 0
	for _, f := range all {
		if n := len(found); n > 0 && f.start < found[n-1].end {
			last := &found[n-1]
			last.end = max(last.end, f.end)
			if f.grade > last.grade {
				last.What, last.grade = f.What, f.grade
			}
			continue
		}
		line += textfile.LineAt(text[counted:], f.start-counted) - 1
		f.Line, counted = line, f.start
		found = append(found, f)
	}
	return found
}

// Mask replaces every secret in text. Call it before cutting a text: half a secret is not recognised.
func (k Known) Mask(text string) string { return replace(text, k.Find(text)) }

func replace(text string, found []Finding) string {
	var b strings.Builder
	done := 0
	for _, f := range found {
		b.WriteString(text[done:f.start])
		b.WriteString(Masked)
		done = f.end
	}
	return b.String() + text[done:]
}

// Find is that of the zero Known.
func Find(text string) []Finding { return Known{}.Find(text) }

// Mask is that of the zero Known.
func Mask(text string) string { return Known{}.Mask(text) }

// MaskForFingerprint masks a line that has no colour codes. It uses only the frozen rules, so that a failure
// keeps its fingerprint from release to release.
func MaskForFingerprint(line string) string {
	in := newSubject(line, frozenLookalikes)
	in.forFingerprint = true
	return replace(line, merge(line, apply(frozenRules(), in)))
}

// Excerpt returns the start of text, masked by the rules and on one line. It masks before it cuts,
// because half a secret is no longer recognised.
func Excerpt(text string, size int) string {
	return plain.Shorten(plain.Fold(Mask(text)), size)
}
