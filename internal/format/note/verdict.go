package note

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/output"
)

// WithoutVerdict returns the field to set so that the frontmatter no longer holds a verdict.
func (n *Note) WithoutVerdict(v output.Verdict) []Field {
	key, held := output.RejectedKey, strings.TrimSuffix(v.Fingerprint+"/"+v.Section, "/")
	if v.Confirmed {
		key = output.ConfirmedKey
	}
	left := slices.DeleteFunc(output.VerdictWords(n.Get(key)), func(word string) bool { return word == held })
	return []Field{{Key: key, Value: strings.Join(left, " ")}}
}

// withConfirmed returns the fields to set so that the frontmatter confirms these too, and no longer rejects them.
func (n *Note) withConfirmed(added []string) (fields []Field) {
	for _, key := range []string{output.ConfirmedKey, output.RejectedKey} {
		old := output.VerdictWords(n.Get(key))
		words := slices.DeleteFunc(slices.Clone(old), func(word string) bool { return slices.Contains(added, word) })
		if key == output.ConfirmedKey {
			words = append(words, added...)
		}
		if !slices.Equal(words, old) {
			fields = append(fields, Field{Key: key, Value: strings.Join(words, " ")})
		}
	}
	return fields
}
