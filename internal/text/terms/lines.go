package terms

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"fieldnotes/internal/text/colour"
)

// Line is a line of text, ready for Tokens.
type Line struct {
	Text string
	// Index counts the lines of the original text from 0. A JSON-escaped line yields several.
	Index int
	// Raw marks the extra copy of a line as it was written, before its escapes were read.
	Raw bool
}

// Lines yields the lines of text without colour codes and with JSON escapes read. A line that
// changes is also yielded as written, so that whatever grep finds in it is still found.
func Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		index := -1
		for written := range strings.SplitSeq(text, "\n") {
			index++
			if written == "" {
				continue
			}
			if !isASCII(written) {
				written = norm.NFKC.String(written)
			}
			read := Readable(written)
			if read == written {
				if !yield(Line{Text: written, Index: index}) {
					return
				}
				continue
			}
			for part := range strings.SplitSeq(read, "\n") {
				if !yield(Line{Text: part, Index: index}) {
					return
				}
			}
			if !yield(Line{Text: written, Index: index, Raw: true}) {
				return
			}
		}
	}
}

// Readable returns one line without colour codes, and with its escapes read if it is JSON-escaped.
func Readable(line string) string {
	if strings.IndexByte(line, '\\') >= 0 && looksEscaped(line) {
		line = norm.NFKC.String(unescape(line))
	}
	return colour.Strip(line)
}

// looksEscaped tells `"a\nb"` from `C:\new`: every backslash must start a JSON escape, and
// something must hint at a string.
func looksEscaped(line string) bool {
	for at := 0; at < len(line); at++ {
		if line[at] != '\\' {
			continue
		}
		if _, size := escapeAt(line[at:]); size == 0 {
			return false
		}
		drive := at >= 2 && line[at-1] == ':' && isLetter(line[at-2]) && (at == 2 || !isLetter(line[at-3]))
		at++
		if drive && line[at] != '\\' {
			return false
		}
	}
	return strings.Contains(line, `"`) || strings.Contains(line, `\n\t`) || strings.Contains(line, `\r\n`) ||
		strings.Contains(line, `\n `) || strings.Contains(line, `\u0`)
}

// escapeAt reads the JSON escape that text starts with; size is 0 if there is none.
func escapeAt(text string) (r rune, size int) {
	if len(text) < 2 {
		return 0, 0
	}
	if at := strings.IndexByte(`nrt"\/`, text[1]); at >= 0 {
		return rune("\n \t\"\\/"[at]), 2
	}
	if text[1] != 'u' || len(text) < 6 {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[2:6], 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(code), 6
}

func unescape(line string) string {
	var b strings.Builder
	for {
		before, _, found := strings.Cut(line, `\`)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		r, size := escapeAt(line[len(before):])
		line = line[len(before)+size:]
		if low, size := escapeAt(line); utf16.IsSurrogate(r) && size == 6 && line[0] == '\\' {
			r, line = utf16.DecodeRune(r, low), line[size:]
		}
		b.WriteRune(r)
	}
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
