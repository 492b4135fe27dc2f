package secret

import (
	"slices"
	"strings"
)

// hinted is a text in which many hints will be looked for.
type hinted struct {
	text, lower string
	// triples has a bit for each run of three bytes, by which most hints are ruled out without a search.
	triples [1 << 14 / 64]uint64
}

func newHinted(text string) *hinted {
	h := &hinted{text: text, lower: lowerASCII(text)}
	for at := range len(text) - 2 {
		bit := tripleAt(h.lower, at)
		h.triples[bit/64] |= 1 << (bit % 64)
	}
	return h
}

func tripleAt(text string, at int) uint32 {
	return (uint32(text[at])<<16 | uint32(text[at+1])<<8 | uint32(text[at+2])) * 2654435761 >> 18
}

func (h *hinted) mayHold(hint string) bool {
	for at := range len(hint) - 2 {
		if bit := tripleAt(hint, at); h.triples[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return true
}

// lines returns each line that holds a hint, with the lines that a backslash joins to it.
func (h *hinted) lines(hints []string) (lines []span) {
	text := h.lower
	for _, hint := range hints {
		if !h.mayHold(hint) {
			continue
		}
		for from := 0; ; {
			at := strings.Index(text[from:], hint)
			if at < 0 {
				break
			}
			line := span{strings.LastIndexByte(text[:from+at], '\n') + 1, lineEnd(text, from+at)}
			for line.end < len(text) && strings.HasSuffix(strings.TrimSuffix(text[:line.end], "\r"), `\`) {
				line.end = lineEnd(text, line.end+1)
			}
			lines, from = append(lines, line), line.end
		}
	}
	slices.SortFunc(lines, func(a, b span) int { return a.start - b.start })
	return slices.CompactFunc(lines, func(a, b span) bool { return a.end == b.end })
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
