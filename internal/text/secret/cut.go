package secret

import (
	"strings"

	"fieldnotes/internal/text/plain"
)

// Shorten is plain.Shorten for text that is kept as it is, and may be masked later. It cuts before
// a secret rather than through it.
func Shorten(text string, limit int) string {
	short := plain.Shorten(text, limit)
	if short == text {
		return text
	}
	cut := len(short) - len("…")
	start := strings.LastIndexByte(text[:cut], '\n') + 1
	stillSeen := Find(text[start:cut])
	for i, f := range Find(text[start:lineEnd(text, cut)]) {
		if start+f.start < cut && (i >= len(stillSeen) || stillSeen[i] != f) {
			return text[:start+f.start] + "…"
		}
	}
	return short
}

// MaskTail masks the end of a stream whose start has been lost. It drops the torn first line, which
// may hold the end of a secret; of a very long one, as much as a secret could be.
func (k Known) MaskTail(text string) string {
	const longestSecret = 8 << 10
	masked := k.Mask(text)
	torn := plain.Head(masked[:min(len(masked), lineEnd(masked, 0)+1)], longestSecret)
	return masked[len(torn):]
}
