package note

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/failure"
)

// WithVerdict returns the fields to set so that the note holds a verdict, and not its opposite.
func (n *Note) WithVerdict(v failure.Verdict) (fields []Field) {
	word := strings.TrimSuffix(v.Fingerprint+"/"+v.Section, "/")
	for _, key := range []string{failure.ConfirmedKey, failure.RejectedKey} {
		old := failure.VerdictWords(n.Get(key))
		words := slices.DeleteFunc(slices.Clone(old), func(other string) bool { return other == word })
		if v.Confirmed == (key == failure.ConfirmedKey) {
			words = append(words, word)
		}
		if !slices.Equal(words, old) {
			fields = append(fields, Field{Key: key, Value: strings.Join(words, " ")})
		}
	}
	return fields
}
