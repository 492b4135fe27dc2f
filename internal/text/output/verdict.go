package output

import (
	"strings"
	"unicode"
)

// The keys under which a note lists the fingerprints of failures that it does, and does not, explain.
const (
	ConfirmedKey = "confirmed_failures"
	RejectedKey  = "rejected_failures"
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
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(heading), isGap), "-")
}

// VerdictWords splits the value of one of the two keys.
func VerdictWords(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t\r,\"'[]", r) })
}

// VerdictsIn returns the verdicts in lines of frontmatter.
func VerdictsIn(lines []string) (verdicts []Verdict) {
	for _, line := range lines {
		for _, key := range []string{ConfirmedKey, RejectedKey} {
			value, found := strings.CutPrefix(line, key)
			if !found {
				continue
			}
			for _, word := range VerdictWords(strings.TrimLeft(value, " :=")) {
				fingerprint, section, _ := strings.Cut(word, "/")
				verdicts = append(verdicts, Verdict{fingerprint, section, key == ConfirmedKey})
			}
		}
	}
	return verdicts
}
