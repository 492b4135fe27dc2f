package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// checksum returns the checksum that a line should carry, or "" if it is not a JSON object.
// It works from the line, not from a Record, so that keys unknown to us count too.
func checksum(line []byte) string {
	var fields map[string]any
	dec := json.NewDecoder(bytes.NewReader(line))
	dec.UseNumber()
	if dec.Decode(&fields) != nil {
		return ""
	}
	delete(fields, "checksum")
	sum := sha256.Sum256(appendCanonical(make([]byte, 0, len(line)), fields))
	return hex.EncodeToString(sum[:8])
}

// appendCanonical writes a decoded value as compact JSON with sorted keys.
func appendCanonical(out []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return append(out, "null"...)
	case string:
		return appendString(out, v)
	case []any:
		out = append(out, '[')
		for _, item := range v {
			out = append(appendCanonical(out, item), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case map[string]any:
		out = append(out, '{')
		for _, key := range slices.Sorted(maps.Keys(v)) {
			out = append(appendCanonical(append(appendString(out, key), ':'), v[key]), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	}
	return fmt.Append(out, value)
}

// appendString escapes only what JSON requires; encoding/json would also escape U+2028.
func appendString(out []byte, text string) []byte {
	const special, letters = "\"\\\n\r\t\b\f", `"\nrtbf`
	out = append(out, '"')
	for _, c := range []byte(text) {
		if c >= ' ' && c != '"' && c != '\\' {
			out = append(out, c)
		} else if at := strings.IndexByte(special, c); at >= 0 {
			out = append(out, '\\', letters[at])
		} else {
			out = fmt.Appendf(out, `\u%04x`, c)
		}
	}
	return append(out, '"')
}
