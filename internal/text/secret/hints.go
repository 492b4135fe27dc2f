package secret

import (
	"slices"
	"strings"
)

// hinted is a text in which many hints will be looked for.
type hinted struct {
	text, lower string
	blocks      []block
}

// block is some whole lines. It has a bit for each run of three bytes, by which most hints are ruled out
// without a search. One block for a long text would have nearly every bit.
type block struct {
	span
	triples [1 << 14 / 64]uint64
}

const blockSize = 16 << 10

func newHinted(text string) *hinted {
	h := &hinted{text: text, lower: lowerASCII(text), blocks: make([]block, 0, len(text)/blockSize+1)}
	for start := 0; start < len(text); {
		h.blocks = append(h.blocks, block{span: span{start, lineEnd(text, min(start+blockSize, len(text)))}})
		b := &h.blocks[len(h.blocks)-1]
		for at := start; at < b.end-2; at++ {
			bit := tripleAt(h.lower, at)
			b.triples[bit/64] |= 1 << (bit % 64)
		}
		start = b.end + 1
	}
	return h
}

func tripleAt(text string, at int) uint32 {
	return (uint32(text[at])<<16 | uint32(text[at+1])<<8 | uint32(text[at+2])) * 2654435761 >> 18
}

func (b *block) mayHold(hint string) bool {
	for at := range len(hint) - 2 {
		if bit := tripleAt(hint, at); b.triples[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return true
}

// lines returns each line that holds a hint, with the lines that a backslash joins to it.
func (h *hinted) lines(hints []string) (lines []span) {
	for _, hint := range hints {
		from := 0
		for i := range h.blocks {
			b := &h.blocks[i]
			for from = max(from, b.start); from < b.end && b.mayHold(hint); {
				at := strings.Index(h.lower[from:b.end], hint)
				if at < 0 {
					break
				}
				line := joinedLine(h.lower, from+at)
				lines, from = append(lines, line), line.end
			}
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
