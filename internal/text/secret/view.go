package secret

import (
	"iter"
	"sort"
	"strings"
)

// view is a text without some parts that would hide a secret. Programs put colour codes between a
// name and its value, grep puts them in the middle of a word, and a terminal breaks a long line.
type view struct {
	text string
	gaps []gap
}

// gap is a place in the view, and how many bytes were taken out up to there.
type gap struct{ at, removed int }

// without returns text less the parts, which come in order as start and end.
func without(text string, parts iter.Seq2[int, int]) (v view) {
	var kept strings.Builder
	done := 0
	for start, end := range parts {
		kept.WriteString(text[done:start])
		v.gaps, done = append(v.gaps, gap{kept.Len(), end - kept.Len()}), end
	}
	v.text = kept.String() + text[done:]
	return v
}

// origin returns where a byte of the view stood.
func (v view) origin(offset int) int {
	n := sort.Search(len(v.gaps), func(i int) bool { return v.gaps[i].at > offset })
	if n == 0 {
		return offset
	}
	return offset + v.gaps[n-1].removed
}

// placed moves what was found in the view to where it stood.
func (v view) placed(found []Finding) []Finding {
	for i, f := range found {
		found[i].span = span{v.origin(f.start), v.origin(f.end-1) + 1}
	}
	return found
}

// wraps yields the line breaks that seem to lie within a token.
func wraps(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; ; {
			end := lineEnd(text, start)
			if end == len(text) {
				return
			}
			line := strings.TrimSuffix(text[start:end], "\r")
			next := strings.TrimSuffix(text[end+1:lineEnd(text, end+1)], "\r")
			if continues(line, next) && !yield(start+len(line), end+1) {
				return
			}
			start = end + 1
		}
	}
}

// continues reports whether next starts with the rest of a token that ends line. A line is only
// broken when it is full, so the next is no longer.
func continues(line, next string) bool {
	const shortestToken = 16
	if len(next) > len(line) {
		return false
	}
	start, end := len(line), 0
	for end < len(next) && isTokenByte(next[end]) {
		end++
	}
	for end > 0 && start > 0 && isTokenByte(line[start-1]) {
		start--
	}
	head, tail := line[start:], next[:end]
	after := strings.TrimLeft(next[end:], "=")
	endsThere := after == "" || strings.IndexByte(" .,;)\"'", after[0]) >= 0
	if head == "" || tail == "" || len(head)+len(tail) < shortestToken || !endsThere {
		return false
	}
	rest, seam := measure(tail), measure(head[max(0, len(head)-shortestToken):]+tail)
	isWord := measure(head).kinds() == 1 && !strings.ContainsAny(head, "-_")
	return !isWord && rest.kinds() > 1 && !rest.isWordy() && seam.isScrambled()
}
