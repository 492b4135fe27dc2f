// Package plain keeps users' text as text: on a terminal, in a table, within a length.
package plain

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// IsControl reports whether r could move, recolour or reorder a terminal's text, or break a YAML line.
func IsControl(r rune) bool {
	return r < 0x20 || (r >= 0x7f && r <= 0x9f) ||
		(r >= 0x2028 && r <= 0x202e) || (r >= 0x2066 && r <= 0x2069) ||
		r == 0xfeff || r == 0xfffe || r == 0xffff
}

// Text spells out control characters, except line ends and tabs.
func Text(text string) string {
	if isPrintableASCII(text) {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case r == '\n' || r == '\t' || !IsControl(r):
			b.WriteRune(r)
		case r < 0x80:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Line is Text on one line.
func Line(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Text(text), "\n", " "), "\t", " ")
}

// Fold joins text into one line with single spaces.
func Fold(text string) string {
	if isPrintableASCII(text) && !strings.Contains(text, "  ") {
		return strings.Trim(text, " ")
	}
	return strings.Join(strings.Fields(text), " ")
}

// Shorten cuts text to at most limit characters, ending in "…" if it did.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	count, cut := 0, 0
	for at := range text {
		if count == limit-1 {
			cut = at
		}
		count++
		if count > limit {
			return strings.TrimRight(text[:cut], " \t\n") + "…"
		}
	}
	return text
}

// Head returns at most size bytes from the start of text, ending on a whole character.
func Head(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// Markdown makes one line that shows as itself in a Markdown table cell, heading or link.
func Markdown(text string) string {
	const special = "\\|[]<>`*_&~"
	text = Text(Fold(text))
	var b strings.Builder
	for at := strings.IndexAny(text, special); at >= 0; at = strings.IndexAny(text, special) {
		b.WriteString(text[:at] + `\` + text[at:at+1])
		text = text[at+1:]
	}
	return b.String() + text
}

// Count returns "1 note" or "3 notes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch") || strings.HasSuffix(noun, "x"):
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// OneEditApart reports whether one inserted, dropped, changed or swapped character turns a into b.
func OneEditApart(a, b string) bool {
	if a == b {
		return false
	}
	for a != "" && b != "" {
		ra, size := utf8.DecodeRuneInString(a)
		if rb, _ := utf8.DecodeRuneInString(b); ra != rb {
			break
		}
		a, b = a[size:], b[size:]
	}
	_, na := utf8.DecodeRuneInString(a)
	_, nb := utf8.DecodeRuneInString(b)
	if a[na:] == b[nb:] || a[na:] == b || a == b[nb:] {
		return true
	}
	return strings.HasPrefix(a[na:], b[:nb]) && strings.HasPrefix(b[nb:], a[:na]) && a[na+nb:] == b[na+nb:]
}

// Facts joins the parts that are not empty with dots.
func Facts[T ~string](parts ...T) (line T) {
	for _, part := range parts {
		if line != "" && part != "" {
			line += " · "
		}
		line += part
	}
	return line
}

// Labelled returns a label and a list of items, or "" if the list would be empty.
func Labelled(label string, items ...string) string {
	if list := strings.Join(items, ", "); list != "" {
		return label + " " + list
	}
	return ""
}

// Allowed fails unless value is in the list; what names the value.
func Allowed[T ~string](what string, value T, list []string) error {
	if slices.Contains(list, string(value)) {
		return nil
	}
	return fmt.Errorf("invalid %s %q; allowed: %s", what, Shorten(string(value), 60), strings.Join(list, ", "))
}
