package textfile

import (
	"bytes"
	"testing"
	"unicode/utf8"
)

func FuzzEditThatChangesNothingKeepsEveryByte(f *testing.F) {
	for _, seed := range []string{"\xff\xfea\x00\r\x00", "\xef\xbb\xbfa\r\n", "caf\xe9\r", "é\xff", "\x00a\x00b"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if text := Read(data); !utf8.ValidString(text) {
			t.Errorf("%q reads as %q", data, text)
		}
		same, err := Edit(data, func(text string) (string, error) { return text, nil })
		if (err == nil && !bytes.Equal(same, data)) || (err != nil && utf8.Valid(data) && !bytes.Contains(data, []byte{0})) {
			t.Errorf("%q became %q, %v", data, same, err)
		}
	})
}
