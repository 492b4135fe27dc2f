package failure

import (
	"regexp"
	"strings"
	"sync"

	"fieldnotes/internal/text/terms"
)

// otherEscapes are a terminal's codes other than colours: titles, links, character sets and modes.
var otherEscapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\x1b(\\][^\a\x1b]*(\a|\x1b\\\\)?|[()].|[=>78M])?")
})

// uncolour returns a line without a terminal's codes, and the colours that they set.
func uncolour(written string) (text string, colours traits) {
	text = terms.StripColour(written)
	for rest := written; len(text) < len(written); {
		var found bool
		if _, rest, found = strings.Cut(rest, "["); !found {
			break
		}
		codes := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789;"))]
		if byteAt(rest, len(codes)) != 'm' {
			continue
		}
		for code := range strings.SplitSeq(codes, ";") {
			colours.mark(red, code == "31" || code == "91" || code == "41" || code == "9")
			colours.mark(yellow, code == "33" || code == "93")
			colours.mark(green, code == "32" || code == "92")
		}
	}
	if strings.Contains(text, "\x1b") {
		text = otherEscapes().ReplaceAllString(text, "")
	}
	return text, colours
}
