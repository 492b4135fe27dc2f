// Package textfile reads text as people save it, and writes it back the same way.
package textfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Encoding says how a file's text was stored. The zero value is UTF-8 with no byte order mark.
type Encoding struct {
	bom     string
	utf16   binary.ByteOrder
	cp1252  bool
	crLines bool // every line ends in a lone CR
}

// Decode returns the text of data without its byte order mark. Line ends are kept, except that
// a file with only CR line ends reads as LF. Stray bytes in an otherwise UTF-8 file are kept
// too, so that an edit does not change them; use Clean before showing the text.
func Decode(data []byte) (string, Encoding) {
	enc := detect(data)
	data = data[len(enc.bom):]
	var text string
	switch {
	case enc.utf16 != nil:
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = enc.utf16.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	case enc.cp1252:
		text = ReadStrayBytes(string(data))
	default:
		text = string(data)
	}
	if !strings.Contains(text, "\n") && strings.Contains(text, "\r") {
		enc.crLines = true
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return text, enc
}

// Read returns the text of data as valid UTF-8 with LF line ends.
func Read(data []byte) string {
	text, _ := Decode(data)
	return Clean(text)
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

func detect(data []byte) Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return Encoding{bom: "\xef\xbb\xbf"}
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return Encoding{bom: "\xff\xfe", utf16: binary.LittleEndian}
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return Encoding{bom: "\xfe\xff", utf16: binary.BigEndian}
	case len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[3] == 0 && couldBeUTF16(data, "\n\x00"):
		return Encoding{utf16: binary.LittleEndian}
	case len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0 && couldBeUTF16(data, "\x00\n"):
		return Encoding{utf16: binary.BigEndian}
	}
	return Encoding{cp1252: !utf8.Valid(data) && !hasMultibyteRune(data)}
}

func couldBeUTF16(data []byte, lineEnd string) bool {
	return len(data)%2 == 0 && (bytes.Contains(data, []byte(lineEnd)) || !bytes.ContainsRune(data, '\n'))
}

// hasMultibyteRune tells damaged UTF-8 from Windows-1252, where a valid sequence is a rare accident.
func hasMultibyteRune(data []byte) bool {
	for len(data) > 0 {
		_, size := utf8.DecodeRune(data)
		if size > 1 {
			return true
		}
		data = data[size:]
	}
	return false
}

// Encode stores text the way the decoded file was stored.
func (e Encoding) Encode(text string) ([]byte, error) {
	if e.crLines {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	out := []byte(e.bom)
	switch {
	case e.utf16 != nil:
		var pair [2]byte
		for _, unit := range utf16.Encode([]rune(text)) {
			e.utf16.PutUint16(pair[:], unit)
			out = append(out, pair[:]...)
		}
	case e.cp1252:
		for _, r := range text {
			c, ok := charmap.Windows1252.EncodeRune(r)
			if !ok {
				return nil, fmt.Errorf("the file is in Windows-1252, which cannot hold %q; save it as UTF-8 first", r)
			}
			out = append(out, c)
		}
	default:
		out = append(out, text...)
	}
	return out, nil
}

// Edit applies change to the text of data and returns the result in data's own encoding.
// It refuses data that would not come back byte for byte.
func Edit(data []byte, change func(text string) (string, error)) ([]byte, error) {
	text, enc := Decode(data)
	if same, err := enc.Encode(text); err != nil || !bytes.Equal(same, data) {
		return nil, fmt.Errorf("the file's encoding is damaged, so an edit could lose text; save it as UTF-8 first")
	}
	text, err := change(text)
	if err != nil {
		return nil, err
	}
	return enc.Encode(text)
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
