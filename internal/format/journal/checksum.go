package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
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
	sum := sha256.Sum256(compact(fields))
	return hex.EncodeToString(sum[:8])
}

// onlyRequiredEscapes undoes two that encoding/json adds. It passes over an escaped backslash, which starts none.
var onlyRequiredEscapes = strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029")

// compact spells a value as the format's original does: on one line, and a map with its keys sorted.
func compact(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a record and decoded JSON always encode
	return []byte(onlyRequiredEscapes.Replace(strings.TrimSuffix(out.String(), "\n")))
}
