package jsonio

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"fieldnotes/internal/text/plain"
)

// Marshal returns compact JSON in which nothing can act on a terminal and "<" stays readable.
func Marshal(v any) ([]byte, error) { return marshal(v, "") }

// MarshalIndent is Marshal with one key a line and a final line end, for files that people read.
func MarshalIndent(v any, indent string) ([]byte, error) {
	data, err := marshal(v, indent)
	return append(data, '\n'), err
}

// Quote returns text as a JSON string, which YAML and TOML loaders read as the same text.
func Quote(text string) string {
	data, _ := marshal(text, "") // a string always encodes
	return string(data)
}

// Success returns result, which must encode as an object, with "ok": true as its first key.
func Success(result any) ([]byte, error) {
	data, err := Marshal(result)
	if err != nil {
		return nil, err
	}
	if len(data) == len("{}") {
		return []byte(`{"ok":true}`), nil
	}
	return append([]byte(`{"ok":true,`), data[1:]...), nil
}

// Failure returns the object that reports err.
func Failure(err error) []byte {
	return []byte(`{"ok":false,"error":` + Quote(err.Error()) + `}`)
}

func marshal(v any, indent string) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	if err := enc.Encode(v); err != nil {
		return nil, err
	}
	return escapeControls(bytes.TrimSuffix(buf.Bytes(), []byte("\n"))), nil
}

// escapeControls covers what encoding/json lets through: DEL, C1 and direction overrides.
func escapeControls(data []byte) []byte {
	unsafe := func(r rune) bool { return r >= 0x7f && plain.IsControl(r) }
	var out []byte
	for {
		at := bytes.IndexFunc(data, unsafe)
		if at < 0 && out == nil {
			return data
		}
		if at < 0 {
			return append(out, data...)
		}
		r, size := utf8.DecodeRune(data[at:])
		out = fmt.Appendf(append(out, data[:at]...), `\u%04x`, r)
		data = data[at+size:]
	}
}
