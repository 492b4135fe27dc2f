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

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
)

// decoder follows a byte order mark and drops it. Text without one is in the given encoding.
func decoder(unmarked encoding.Encoding) transform.Transformer {
	return unicode.BOMOverride(unmarked.NewDecoder())
}

// NewReader is Unmarked for a stream.
func NewReader(r io.Reader) io.Reader { return transform.NewReader(r, decoder(encoding.Nop)) }

// Unmarked returns data in UTF-8 if it starts with a byte order mark, and otherwise as it is.
// It guesses nothing, and so is the way to read what a program sends.
func Unmarked(data []byte) []byte {
	text, _, _ := transform.Bytes(decoder(encoding.Nop), data) // these decoders never fail
	return text
}

// Read returns the text of a stored file or a paste as valid UTF-8 with LF line ends.
func Read(data []byte) string { return Clean(Decode(data)) }

// Decode is Read that keeps CRLF, and stray bytes in a UTF-8 file, so that an edit does not change them.
// A file whose lines all end in a lone CR reads as LF.
func Decode(data []byte) string {
	// A tool that knows no UTF-16 may have put a line end of one byte after text that is marked as such.
	if len(data) > 2 && len(data)%2 == 1 && len(Unmarked(data[:2])) == 0 {
		data = data[:len(data)-1]
	}
	text, _, _ := transform.Bytes(decoder(guess(data)), data)
	if !bytes.ContainsRune(text, '\n') {
		return strings.ReplaceAll(string(text), "\r", "\n")
	}
	return string(text)
}

// guess names the encoding of a file with no mark. Stores may hold UTF-16 and Windows-1252 without one.
func guess(data []byte) encoding.Encoding {
	inPairs := func(lineEnd string) bool {
		return len(data)%2 == 0 && (bytes.Contains(data, []byte(lineEnd)) || !bytes.ContainsRune(data, '\n'))
	}
	// In Windows-1252 a valid UTF-8 sequence is a rare accident, so a file that has one is damaged UTF-8.
	multibyte := func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError }
	switch {
	case len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[3] == 0 && inPairs("\n\x00"):
		return utf16LE
	case len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0 && inPairs("\x00\n"):
		return utf16BE
	case utf8.Valid(data) || bytes.ContainsFunc(data, multibyte) || bytes.Contains(data, []byte("\uFFFD")):
		return encoding.Nop
	}
	return charmap.Windows1252
}

// Clean makes text valid UTF-8 with LF line ends. Line numbers do not change.
func Clean(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// ReadStrayBytes reads whatever is not UTF-8 as Windows-1252. So a line reads the same whether or
// not its file has UTF-8 elsewhere.
func ReadStrayBytes(text string) string {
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

// form is one way to save text.
type form struct {
	charset       encoding.Encoding
	mark, lineEnd string
}

func (f form) save(text string) ([]byte, error) {
	data := []byte(f.mark + strings.ReplaceAll(text, "\n", f.lineEnd))
	if f.charset == encoding.Nop {
		return data, nil
	}
	data, err := f.charset.NewEncoder().Bytes(data)
	if err != nil { // the other encodings hold every character
		return nil, errors.New("the file is in Windows-1252, which cannot hold the new text; save it as UTF-8 first")
	}
	return data, nil
}

// Edit applies change to the text of data, and saves the result in the form in which the old text
// gives data back byte for byte. It refuses data that has no such form.
func Edit(data []byte, change func(text string) (string, error)) ([]byte, error) {
	text := Decode(data)
	for _, charset := range []encoding.Encoding{encoding.Nop, charmap.Windows1252, utf16LE, utf16BE} {
		for _, f := range []form{{charset, "", "\n"}, {charset, Mark, "\n"}, {charset, "", "\r"}, {charset, Mark, "\r"}} {
			if same, err := f.save(text); err != nil || !bytes.Equal(same, data) {
				continue
			}
			changed, err := change(text)
			if err != nil {
				return nil, err
			}
			return f.save(changed)
		}
	}
	return nil, errors.New("the file's encoding is damaged, so an edit could lose text; save it as UTF-8 first")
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
