package note

import (
	"slices"
	"strings"
)

// The keys under which a note lists the fingerprints of failures that it does, and does not, explain.
const (
	confirmedKey = "confirmed_failures"
	rejectedKey  = "rejected_failures"
)

// Verdict says whether a note, or one section of it, explains the failure with a fingerprint.
type Verdict struct {
	Fingerprint string
	// Section is what SectionMark makes of a heading.
	Section   string
	Confirmed bool
}

// SectionMark returns a heading as one word, and "" for none.
func SectionMark(heading string) string {
	if heading == "" {
		return ""
	}
	return Slug(heading)
}

func verdictWords(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t\r,\"'[]", r) })
}

// VerdictsIn returns the verdicts in lines of frontmatter.
func VerdictsIn(lines []string) (verdicts []Verdict) {
	for _, line := range lines {
		for _, key := range []string{confirmedKey, rejectedKey} {
			value, found := strings.CutPrefix(line, key)
			if !found {
				continue
			}
			for _, word := range verdictWords(strings.TrimLeft(value, " :=")) {
				fingerprint, section, _ := strings.Cut(word, "/")
				verdicts = append(verdicts, Verdict{fingerprint, section, key == confirmedKey})
			}
		}
	}
	return verdicts
}

// WithVerdict returns the fields to set so that the note holds a verdict, and not its opposite.
func (n *Note) WithVerdict(v Verdict) (fields []Field) {
	word := strings.TrimSuffix(v.Fingerprint+"/"+v.Section, "/")
	for _, key := range []string{confirmedKey, rejectedKey} {
		old := verdictWords(n.Get(key))
		words := slices.DeleteFunc(slices.Clone(old), func(other string) bool { return other == word })
		if v.Confirmed == (key == confirmedKey) {
			words = append(words, word)
		}
		if !slices.Equal(words, old) {
			fields = append(fields, Field{Key: key, Value: strings.Join(words, " ")})
		}
	}
	return fields
}
