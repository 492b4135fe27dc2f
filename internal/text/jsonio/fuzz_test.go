package jsonio

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"fieldnotes/internal/text/plain"
)

func FuzzDecodeAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{`{"a": ["\"[", 1e3]}`, "[1] x", `"// \u009b"`, strings.Repeat("[", 101) + strings.Repeat("]", 101)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var quoted string
		if err := json.Unmarshal([]byte(Quote(text)), &quoted); err != nil || strings.ContainsFunc(Quote(text), plain.IsControl) || (utf8.ValidString(text) && quoted != text) {
			t.Errorf("%q is quoted as %s, %v", text, Quote(text), err)
		}
		err := Decode([]byte(text), new(json.RawMessage))
		isPlain := utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\uFEFF")
		deep := errors.Is(err, ErrTooDeep) && strings.Count(text, "[")+strings.Count(text, "{") > MaxDepth
		if isPlain && !deep && (err == nil) != json.Valid([]byte(text)) {
			t.Errorf("%q: %v", text, err)
		}
	})
}
