package note

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/output"
)

// WithVerdict returns the fields to set so that the note holds a verdict, and not its opposite.
func (n *Note) WithVerdict(v output.Verdict) []Field {
	return n.withVerdicts([]string{strings.TrimSuffix(v.Fingerprint+"/"+v.Section, "/")}, v.Confirmed)
}

func (n *Note) withVerdicts(added []string, confirmed bool) (fields []Field) {
	for _, key := range []string{output.ConfirmedKey, output.RejectedKey} {
		old := output.VerdictWords(n.Get(key))
		words := slices.DeleteFunc(slices.Clone(old), func(word string) bool { return slices.Contains(added, word) })
		if confirmed == (key == output.ConfirmedKey) {
			words = append(words, added...)
		}
		if !slices.Equal(words, old) {
			fields = append(fields, Field{Key: key, Value: strings.Join(words, " ")})
		}
	}
	return fields
}
