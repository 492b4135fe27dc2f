package secret

import (
	"slices"
	"strings"
)

// subject is a text that the rules are applied to.
type subject struct {
	text, lower string
	// lookalikes are the named values to leave alone.
	lookalikes     []lookalike
	forFingerprint bool
}

func newSubject(text string, lookalikes []lookalike) *subject {
	return &subject{text: text, lower: lowerASCII(text), lookalikes: lookalikes}
}

// lines returns each line that holds one of the words, with the lines that a backslash joins to it.
func (in *subject) lines(words []string) (lines []span) {
	for _, word := range words {
		for from := 0; ; {
			at := strings.Index(in.lower[from:], word)
			if at < 0 {
				break
			}
			line := joinedLine(in.lower, from+at)
			lines, from = append(lines, line), line.end
		}
	}
	slices.SortFunc(lines, func(a, b span) int { return a.start - b.start })
	return slices.CompactFunc(lines, func(a, b span) bool { return a.end == b.end })
}

func joinedLine(text string, at int) span {
	line := span{strings.LastIndexByte(text[:at], '\n') + 1, lineEnd(text, at)}
	for line.end < len(text) && strings.HasSuffix(strings.TrimSuffix(text[:line.end], "\r"), `\`) {
		line.end = lineEnd(text, line.end+1)
	}
	return line
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
