package secret

import "strings"

const (
	privateKey = "a private key"
	keyLabel   = ` [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	// keyLine is a line of a key, after whatever a diff, a log or a string puts before it.
	keyLine = `(?:^|[\s"'>|#:+-])[A-Za-z0-9+/=]{16,}(?:\\[nr]|[\s"',+\\])*$|Proc-Type:|DEK-Info:|^\W*$`
)

var (
	keyBegin = lazyPattern(`-----BEGIN` + keyLabel)
	keyEnd   = lazyPattern(`-----END` + keyLabel)
	keyBody  = lazyPattern(`^(?:(?:\s|\\+[nr])+[A-Za-z0-9+/=]{16,})*`)
	inKey    = lazyPattern(keyLine)
	cutShort = lazyPattern(`^(?:\s|\\+[nr])+[A-Za-z0-9+/=]+…?\s*$`)
)

// wholeKeys finds each PEM key from its first line on.
func wholeKeys(in *subject) (found []span) {
	text := in.text
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	ends, done := keyEnd().FindAllStringIndex(text, -1), 0
	for _, begin := range keyBegin().FindAllStringIndex(text, -1) {
		if begin[0] < done {
			continue
		}
		for len(ends) > 0 && ends[0][0] < begin[1] {
			ends = ends[1:]
		}
		if len(ends) > 0 {
			done = ends[0][1]
		} else {
			done = begin[1] + len(keyBody().FindString(text[begin[1]:]))
		}
		found = append(found, span{begin[0], done})
	}
	return found
}

// partialKeys finds the lines of a key that head, tail or a diff has shown without its other end.
func partialKeys(in *subject) (found []span) {
	text := in.text
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	// run is the start of the lines before this one that could be a key's, or -1.
	run, open, start := -1, false, 0
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		end := start + len(content)
		switch closing := keyEnd().FindStringIndex(content); {
		case closing != nil:
			if !open && run >= 0 {
				found = append(found, span{run, start + closing[1]})
			}
			run, open = -1, false
		case keyBegin().MatchString(content):
			run, open = start+keyBegin().FindStringIndex(content)[0], true
		case inKey().MatchString(content), run >= 0 && isLastOfKey(text[start-1:]):
			if run < 0 {
				run = start
			}
			if open && strings.TrimSpace(content) != "" {
				found = append(found, span{run, end})
			}
		default:
			run, open = -1, false
		}
		start += len(line)
	}
	return found
}

// isLastOfKey reports whether rest starts with a short line that ends the key or the text.
func isLastOfKey(rest string) bool {
	next := rest[lineEnd(rest, 1):]
	if next == "" || next == "\n" {
		return cutShort().MatchString(rest)
	}
	return keyEnd().MatchString(next[:lineEnd(next, 1)])
}
