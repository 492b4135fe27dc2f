package patch

import (
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/text/textfile"
)

// sighting is where a sign was found. Line is 0 if it was not.
type sighting struct {
	line int
	text string
	// runsOn marks "retry = 5" found only as "retry = 50".
	runsOn bool
}

// inConflict reports whether a line stands within a merge conflict that git has left in the file.
func (f *file) inConflict(line int) bool {
	if line == 0 || !strings.Contains(f.text, "<<<<<<< ") {
		return false
	}
	open, number := false, 0
	for text := range strings.Lines(f.text) {
		number++
		switch {
		case strings.HasPrefix(text, "<<<<<<< ") && number <= line:
			open = true
		case strings.HasPrefix(text, ">>>>>>> ") && number >= line:
			return open
		case strings.HasPrefix(text, ">>>>>>> "):
			open = false
		}
	}
	return false
}

func (s sighting) found() bool { return s.line > 0 }

// look finds a sign in the way that the rule asks for.
func (f *file) look(sign string, rule Rule) sighting {
	sign = textfile.Clean(sign)
	if rule.Match == Substring {
		return f.lookForText(sign)
	}
	if rule.KeepIndent {
		rule.Match = indented
	}
	sign = rule.Match.trim(sign)
	ix, keys := f.index(rule.Match), rule.Match.keys(splitLines(sign))
	nothing := func(keys []string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return key != "" })
	}
	for _, at := range ix.find(keys) {
		if (!rule.AtStart || nothing(ix.keys[:at])) && (!rule.AtEnd || nothing(ix.keys[at+len(keys):])) {
			return sighting{line: at + 1, text: strings.TrimSpace(ix.keys[at])}
		}
	}
	return sighting{}
}

// trim takes from a sign's ends the white space that does not count.
func (m Match) trim(sign string) string {
	switch m {
	case Exact:
		return sign
	case indented:
		blank := sign[:len(sign)-len(strings.TrimLeftFunc(sign, unicode.IsSpace))]
		return strings.TrimRightFunc(sign[strings.LastIndexByte(blank, '\n')+1:], unicode.IsSpace)
	}
	return strings.TrimSpace(sign)
}

// lookForText prefers a place where the sign's number ends, and then one outside a comment.
func (f *file) lookForText(sign string) sighting {
	const mostComments = 100
	best, runsOn, comments := -1, false, 0
	for from := 0; comments < mostComments; {
		found := strings.Index(f.text[from:], sign)
		if found < 0 {
			break
		}
		at := from + found
		from = at + 1
		if numberRunsOn(sign, f.text[at+len(sign):]) {
			if best < 0 {
				best, runsOn = at, true
			}
			continue
		}
		if !isComment(f.lineAround(at)) {
			best, runsOn = at, false
			break
		}
		comments++
		if comments == 1 {
			best, runsOn = at, false
		}
	}
	if best < 0 {
		return sighting{}
	}
	best += len(sign) - len(strings.TrimLeft(sign, "\n"))
	return sighting{textfile.LineAt(f.text, best), f.lineAround(best), runsOn}
}

// lineAround returns the line that holds offset, and of a minified line the part from there on.
func (f *file) lineAround(offset int) string {
	start := strings.LastIndexByte(f.text[:offset], '\n') + 1
	if offset-start > minifiedLength {
		start = offset
	}
	line, _, _ := strings.Cut(f.text[start:], "\n")
	return strings.TrimSpace(line)
}

func numberRunsOn(sign, rest string) bool {
	isDigit := func(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }
	return isDigit(sign[len(sign)-1:]) && (isDigit(rest) || (len(rest) > 1 && strings.ContainsAny(rest[:1], "._eE") && isDigit(rest[1:])))
}

func isComment(line string) bool {
	return slices.ContainsFunc([]string{"#", "//", "/*", "* ", "-- ", ";", "<!--"}, func(start string) bool { return strings.HasPrefix(line, start) })
}

// FindIn returns the line at which data has the first of the rule's signs, if it has them all, or else 0.
func (r Rule) FindIn(data []byte) int {
	f, first := newFile(data), 0
	for _, sign := range slices.Backward(r.Contains) {
		start, _, _ := strings.Cut(strings.TrimSpace(sign), "\n")
		if !strings.Contains(f.text, strings.TrimSpace(start)) { // spares most files their index
			return 0
		}
		seen := f.look(sign, r)
		if !seen.found() || seen.runsOn {
			return 0
		}
		first = seen.line
	}
	return first
}
