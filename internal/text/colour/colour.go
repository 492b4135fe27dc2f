// Package colour takes a terminal's codes out of text.
package colour

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

// escapeSpellings are the ways in which ESC reaches a paste: itself, or as a logger printed it.
var escapeSpellings = []string{"\x1b", `\x1b`, `\x1B`, `\033`, `\e`, `\u001b`, "^[", "#033", "␛", "\ufffd"}

// Codes yields where each colour or cursor code starts and ends, in order.
func Codes(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for done, at := 0, 0; ; {
			next := strings.IndexByte(text[at:], '[')
			if next < 0 {
				return
			}
			at += next + 1
			start, end := codeAround(text[done:], at-1-done)
			if start == end {
				continue
			}
			if !yield(done+start, done+end) {
				return
			}
			done += end
			at = done
		}
	}
}

// codeAround returns the code that has its bracket at that offset, or an empty range.
func codeAround(text string, bracket int) (start, end int) {
	before, after := text[:bracket], text[bracket+1:]
	if strings.HasSuffix(before, "\x1b") {
		rest := strings.TrimLeft(after, "0123456789:;<=>?")
		rest = strings.TrimLeft(rest, ` !"#$%&'*`)
		if rest == "" || rest[0] < '@' || rest[0] > '~' {
			return 0, 0
		}
		return bracket - 1, len(text) - len(rest) + 1
	}
	// Without a real ESC, only the everyday codes are told from text.
	size := 0
	for size < len(after) && (after[size] >= '0' && after[size] <= '9' || after[size] == ';' || after[size] == '?') {
		size++
	}
	if size == len(after) || after[size]|0x20 < 'a' || after[size]|0x20 > 'z' {
		return 0, 0
	}
	end = bracket + size + 2
	for _, spelling := range escapeSpellings {
		if strings.HasSuffix(before, spelling) {
			return bracket - len(spelling), end
		}
	}
	if after[size] == 'm' && isBareColour(after[:size], text[end:]) {
		return bracket, end
	}
	return 0, 0
}

// isBareColour recognises "[31m" after a clipboard dropped its ESC, but not "[30m]" or "[35ms]".
func isBareColour(code, rest string) bool {
	if strings.HasPrefix(rest, "]") || strings.HasPrefix(rest, "s]") {
		return false
	}
	return code == "0" || code == "1" || strings.Contains(code, ";") || (len(code) == 2 && strings.IndexByte("0349", code[0]) >= 0)
}

// Strip removes the Codes.
func Strip(text string) string {
	var kept strings.Builder
	done := 0
	for start, end := range Codes(text) {
		kept.WriteString(text[done:start])
		done = end
	}
	if done == 0 {
		return text
	}
	return kept.String() + text[done:]
}

var otherEscapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b([\]P_k][^\a\x1b\n]*(\a|\x1b\\)?|[ -/]*[0-~])?`)
})

// StripAll also removes what else a terminal does not show: titles, the targets of links, character sets and modes.
func StripAll(text string) string {
	text = Strip(text)
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return otherEscapes().ReplaceAllString(text, "")
}
