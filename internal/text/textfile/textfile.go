// Package textfile turns bytes into text, and writes an edited file back the way that it was saved.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Mark is the byte order mark as a character. Text holds it where one file has been put into another.
const Mark = "\uFEFF"

// unmarker follows a byte order mark and drops it. Text without one passes as it is.
func unmarker() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// NewReader is Unmarked for a stream.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, unmarker()) }

// Unmarked returns data in UTF-8 if it starts with a byte order mark, and otherwise as it is.
// It is the way to read what a program sends.
func Unmarked(data []byte) []byte {
	text, _, _ := transform.Bytes(unmarker(), data) // it never fails
	return text
}

// Read returns the text of a stored file or a paste as valid UTF-8 with LF line ends.
func Read(data []byte) string { return strings.ReplaceAll(Decode(data), "\r\n", "\n") }

// Decode is Read that keeps CRLF. A byte that is not UTF-8 reads as Windows-1252, so a line reads
// the same whatever the rest of its file holds.
func Decode(data []byte) string {
	_, text := formOf(data)
	if utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], "\uFFFD") {
			r = charmap.Windows1252.DecodeByte(text[at])
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Clean makes text valid UTF-8 with LF line ends. Line numbers do not change.
func Clean(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), "\uFFFD")
}

// form is how a file was saved.
type form struct {
	charset       encoding.Encoding
	mark, lineEnd string
}

// formOf returns the form of a file and its text, in which bytes that are not UTF-8 still stand.
func formOf(data []byte) (form, string) {
	f := form{charset: charsetOf(data), lineEnd: "\n"}
	decoded, _ := f.charset.NewDecoder().Bytes(data) // these decoders never fail
	text, marked := strings.CutPrefix(string(decoded), Mark)
	if marked {
		f.mark = Mark
	}
	if !strings.Contains(text, "\n") && strings.Contains(text, "\r") {
		f.lineEnd, text = "\r", strings.ReplaceAll(text, "\r", "\n")
	}
	return f, text
}

// charsetOf goes by a file's first characters. Stores may hold notes in UTF-16 that start with
// ASCII and not with a mark.
func charsetOf(data []byte) encoding.Encoding {
	var first [4]byte
	isLong := copy(first[:], data) == len(first)
	switch {
	case first[0] == 0xff && first[1] == 0xfe, isLong && first[0] != 0 && first[1]|first[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case first[0] == 0xfe && first[1] == 0xff, isLong && first[1] != 0 && first[0]|first[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

func (f form) save(text string) ([]byte, error) {
	data, err := f.charset.NewEncoder().Bytes([]byte(f.mark + strings.ReplaceAll(text, "\n", f.lineEnd)))
	if err != nil { // the other encodings hold every character
		return nil, errors.New("the file is in Windows-1252, which cannot hold the new text; save it as UTF-8 first")
	}
	return data, nil
}

func (f form) gives(text string, data []byte) bool {
	saved, err := f.save(text)
	return err == nil && bytes.Equal(saved, data)
}

// Edit applies change to the text of data, and saves the result as data was saved. It refuses data
// that it could not give back byte for byte. Stray bytes in a UTF-8 file reach change as they are.
func Edit(data []byte, change func(text string) (string, error)) ([]byte, error) {
	f, text := formOf(data)
	legacy := form{charset: charmap.Windows1252, lineEnd: f.lineEnd}
	if !utf8.ValidString(text) && legacy.gives(Decode(data), data) {
		f, text = legacy, Decode(data)
	}
	if !f.gives(text, data) {
		return nil, errors.New("the file's encoding is damaged, so an edit could lose text; save it as UTF-8 first")
	}
	changed, err := change(text)
	if err != nil {
		return nil, err
	}
	return f.save(changed)
}

// LineEnd returns the line end that text uses first, or LF.
func LineEnd(text string) string {
	if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// LineAt returns the number, from 1, of the line that holds the byte at offset.
func LineAt(text string, offset int) int {
	return 1 + strings.Count(text[:max(0, min(offset, len(text)))], "\n")
}
