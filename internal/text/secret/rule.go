package secret

import (
	"regexp"
	"strings"
	"sync"
)

// A rule's secret is its last group, or else its whole match.
type rule struct {
	what    string
	hints   []string // lower case; the pattern runs only on the lines that hold one
	pattern func() *regexp.Regexp
	accept  func(value string) bool
	// argument says that the secret is the word after the match, and in that word what follows cutAt.
	argument bool
	cutAt    string
}

func newRule(what, hints, pattern string, accept func(string) bool) rule {
	return rule{what: what, hints: strings.Fields(hints), pattern: lazyPattern(pattern), accept: accept}
}

// lazyPattern compiles on first use, which for most patterns never comes.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func apply(rules []rule, h *hinted) (found []Finding) {
	for _, r := range rules {
		for _, line := range h.lines(r.hints) {
			found = append(found, r.find(h.text[:line.end], line.start)...)
		}
	}
	return found
}

func (r rule) find(text string, from int) (found []Finding) {
	done := from
	for _, match := range r.pattern().FindAllStringSubmatchIndex(text[from:], -1) {
		start, end := from+match[len(match)-2], from+match[len(match)-1]
		if r.argument && end >= done {
			word := valueAt(text, end, "")
			start, end, done = word.start, word.end, word.end
			at := strings.Index(text[start:end], r.cutAt)
			if at < 0 {
				continue
			}
			start += at + len(r.cutAt)
		} else if r.argument {
			continue
		}
		if start < end && (r.accept == nil || r.accept(text[start:end])) {
			found = append(found, Finding{What: r.what, start: start, end: end})
		}
	}
	return found
}

// span is a range of bytes.
type span struct{ start, end int }

func lineEnd(text string, from int) int {
	if at := strings.IndexByte(text[from:], '\n'); at >= 0 {
		return from + at
	}
	return len(text)
}
