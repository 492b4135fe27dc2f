package failure

import (
	"strings"

	"fieldnotes/internal/text/plain"
)

// Around returns the lines that name the failure, each with up to reach lines before and after it.
func (o Output) Around(reach int) string {
	var text strings.Builder
	next := 0
	for _, pick := range o.picks() {
		for next = max(next, pick-reach); next <= pick+reach && next < len(o); next++ {
			text.WriteString(o[next].Text + "\n")
		}
	}
	return text.String()
}

// Digest cuts a long output down to what can be searched while an agent waits: its start, its
// end, and the failure between them with the lines around it.
func Digest(text string) string {
	const mostWhole, head, tail, reach = 32 << 10, 1 << 10, 4 << 10, 15
	if len(text) <= mostWhole {
		return text
	}
	// Even a linear cost is too much for an output without bound.
	const mostRead = 2 << 20
	text = plain.Ends(text, mostRead, "\n")
	return text[:head] + "\n" + Read(text).Around(reach) + text[len(text)-tail:]
}
