package output

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// trait is something that can be seen in one line, without its neighbours.
type trait uint8

// The model's weights follow this order. Stored fingerprints rest on each trait: see fingerprint.go.
const (
	saysError trait = iota
	saysFatal
	saysFailed
	saysCannot
	saysNot
	saysReason
	saysExpected
	saysMust
	saysWarning
	saysAdvice
	saysChatter
	saysPassed
	saysSkipped
	saysProgress
	saysExit
	saysJob
	saysTest
	saysCause

	namesException // KeyError
	namesCode      // ENOENT, TS2304
	alarmLabel     // error:
	alarmFirst     // an alarm among the first two words
	alarmLater     // or any word of trouble after them
	alarmShouted   // FAIL
	countsAlarms   // 3 failed
	countsNone     // 0 failed
	exitsBadly     // exit status 1
	exitsWell      // exited with 0

	placeFirst // main.c:12: at the start
	place      // or anywhere
	speakerFirst
	clauses // cannot open: no such file
	quotes
	address
	endsInColon
	endsInDots
	endsInStop

	indented
	deeplyIndented
	frame
	excerpt  // a line of source
	pointer  // carets under one
	numbered // 1) the first failure
	prompt
	diffLine
	banner

	wordless
	routine // it has no word of its own
	fewWords
	manyWords
	long

	red
	yellow
	green

	traitCount
	// glue is the class of words that say nothing.
	glue
)

type traits uint64

func (t traits) has(one trait) bool { return t&(1<<one) != 0 }

func (t *traits) mark(one trait, seen bool) {
	if seen {
		*t |= 1 << one
	}
}

const (
	alarms traits = 1<<saysError | 1<<saysFatal | 1<<saysFailed | 1<<namesException
	// scenery is what surrounds a failure and never names it.
	scenery traits = 1<<frame | 1<<excerpt | 1<<wordless
)

// lineScan is what one pass over a line gathers.
type lineScan struct {
	traits
	// shape digests the line's words, and opening its first.
	shape, opening uint64
	words, own     int
	// last is the class of the word before, and number the digits since that word, if any.
	last   trait
	number string
}

func scanLine(text string) lineScan {
	s := lineScan{last: glue}
	body := strings.TrimLeft(text, " \t")
	for at := 0; at < len(body); {
		end := at
		switch c := body[at]; {
		case isDigit(c):
			for end < len(body) && isDigit(body[end]) {
				end++
			}
			s.seeNumber(body, at, end)
		case isLetter(c):
			for end < len(body) && (isLetter(body[end]) || isApostrophe(body, end)) {
				end++
			}
			s.seeWord(body, at, end)
		case c >= utf8.RuneSelf:
			length := strings.IndexFunc(body[at:], func(r rune) bool { return !unicode.IsLetter(r) })
			end += length
			if length < 0 {
				end = len(body)
			}
			if end > at {
				s.seeWord(body, at, end)
			}
		}
		at = max(end, at+1)
	}
	s.seeLayout(text[:len(text)-len(body)], body)
	return s
}

func (s *lineScan) seeWord(body string, start, end int) {
	word := body[start:end]
	var buffer [24]byte
	lower := buffer[:0]
	for i := range min(len(word), len(buffer)) {
		lower = append(lower, word[i]|0x20)
	}
	if word[0] >= utf8.RuneSelf {
		lower = append(buffer[:0], strings.ToLower(word[:min(len(word), len(buffer))])...)
	}
	// Letters beside digits are a hash or a unit, which differ from run to run.
	if !isDigit(byteAt(body, start-1)) && !isDigit(byteAt(body, end)) {
		for _, c := range lower {
			s.shape = (s.shape ^ uint64(c)) * 0x100000001b3
		}
		s.words++
		if s.words == 1 {
			s.opening = s.shape
		}
	}
	class, known := classes()[string(lower)]
	next := byteAt(body, end)
	switch inName := joins(body, start-1, -1) || joins(body, end, +1); {
	case isErrorClass(word) && !joins(body, end, +1):
		class, s.own = namesException, s.own+1
	case isCode(body, start, end):
		class, s.own = namesCode, s.own+1
	case inName || !known:
		class = glue
		if !inName && len(word) > 1 {
			s.own++
		}
	case class == saysReason || class == saysExpected || class == saysMust:
		s.own++
	}
	isAlarm := alarms.has(class)
	if isAlarm && s.number != "" && next != ':' {
		s.mark(countsNone, s.number == "0")
		s.mark(countsAlarms, s.number != "0")
	}
	if class != glue && (!isAlarm || s.number != "0") {
		s.mark(class, true)
		s.mark(alarmLater, (isAlarm || class == saysCannot || class == saysNot || class == saysReason) && s.words > 2)
		s.mark(alarmLabel, isAlarm && strings.IndexByte(":][!", next) >= 0)
		s.mark(alarmFirst, isAlarm && s.words <= 2)
		s.mark(alarmShouted, isAlarm && word[len(word)-1] <= 'Z')
	}
	if class != glue || !known {
		s.last = class
	}
	if class != saysTest {
		s.number = ""
	}
}

func (s *lineScan) seeNumber(body string, start, end int) {
	before, after := byteAt(body, start-1), byteAt(body, end)
	if (before == ':' || before == '(') && endsInFileName(body[:start-1]) || strings.HasSuffix(body[:start], "line ") {
		s.mark(place, true)
		s.mark(placeFirst, !strings.Contains(strings.TrimSuffix(body[:start], ": line "), " "))
	}
	s.number = ""
	if after == ' ' && (before == ' ' || before == 0) {
		s.number = body[start:end]
	}
	alone := (before == ' ' || before == '=') && !isLetter(after) && !isDigit(byteAt(body, end+1))
	if alone && (s.last == saysExit || s.last == saysError && end == len(body)) {
		s.mark(exitsWell, body[start:end] == "0")
		s.mark(exitsBadly, body[start:end] != "0")
	}
	s.last = glue
}

func (s *lineScan) seeLayout(indent, body string) {
	first, _, _ := strings.Cut(body, " ")
	depth := len(indent) + 3*strings.Count(indent, "\t")
	s.mark(indented, depth > 0)
	s.mark(deeplyIndented, depth > 4)
	s.mark(speakerFirst, strings.HasSuffix(first, ":") && first != body)
	s.mark(clauses, strings.Count(body, ": ") > 1)
	// ContainsAny is many times slower with other than ASCII in its set.
	s.mark(quotes, strings.ContainsAny(body, "'\"`") || strings.Contains(body, "‘") || strings.Contains(body, "“"))
	s.mark(address, strings.Contains(body, "://"))
	s.mark(endsInColon, strings.HasSuffix(body, ":"))
	s.mark(endsInDots, strings.HasSuffix(body, "..."))
	s.mark(endsInStop, strings.HasSuffix(body, ".") && !s.has(endsInDots))
	s.mark(frame, isFrame(body, s.traits))
	s.mark(excerpt, isExcerpt(body))
	s.mark(pointer, body[0] == '^' || strings.HasPrefix(body, "~~"))
	s.mark(numbered, isDigit(first[0]) && len(first) <= 4 && strings.IndexByte(").", first[len(first)-1]) >= 0)
	s.mark(prompt, first == "$" || first == ">" || first == "==>" || depth == 0 && strings.Trim(first, "+") == "")
	s.mark(diffLine, body[0] == '+' || body[0] == '-' || first == "@@")
	s.mark(banner, len(first) >= 3 && strings.Trim(first, "=-_*#") == "")
	s.mark(wordless, s.words == 0)
	s.mark(routine, s.own == 0 || s.own == 1 && s.has(speakerFirst) && !s.has(namesException) && !s.has(saysNot))
	s.mark(fewWords, s.words <= 3)
	s.mark(manyWords, s.own >= 5)
	s.mark(long, len(body) > 200)
	if body[0] >= utf8.RuneSelf {
		s.mark(saysFailed, strings.ContainsAny(first, "✗✖✘×❌●"))
		s.mark(saysPassed, strings.ContainsAny(first, "✓✔√✅"))
	}
}

// coloursIn returns the colours that a line's codes set.
func coloursIn(written string) (colours traits) {
	for _, rest := range strings.Split(written, "[")[1:] {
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
	return colours
}

// isFrame recognises a line of a stack trace by its form: a place in the source with no message.
func isFrame(body string, t traits) bool {
	first, rest, _ := strings.Cut(body, " ")
	switch {
	case first == "at" || first == "from" || first == "File" || first == "-->":
		return t.has(place) || strings.HasSuffix(rest, ")")
	case strings.HasSuffix(first, ":in"):
		return !strings.Contains(rest, ": ")
	case len(first) > 1 && first[0] == '#' && isDigit(first[1]):
		return t.has(place) && !t.has(alarmLabel)
	}
	call, _, called := strings.Cut(body, "(")
	isCall := called && strings.HasSuffix(body, ")") && !strings.Contains(call, " ") && call != ""
	isBarePlace := t.has(placeFirst) && (strings.HasPrefix(rest, "+0x") || rest == "" && t.has(indented))
	return isCall && !t.has(alarmLabel) || isBarePlace
}

func isExcerpt(body string) bool {
	gutter := strings.TrimLeft(body, "0123456789+> ")
	return strings.HasPrefix(gutter, "|") || strings.HasPrefix(gutter, "│")
}

// isErrorClass recognises KeyError and IOException.
func isErrorClass(word string) bool {
	hasSuffix := strings.HasSuffix(word, "Error") || strings.HasSuffix(word, "Exception")
	return hasSuffix && len(word) >= len("OSError") && word != "Exception"
}

// isCode recognises ENOENT, E0308 and TS2304.
func isCode(body string, start, end int) bool {
	word := body[start:end]
	if word[len(word)-1] > 'Z' || word[0] > 'Z' || joins(body, start-1, -1) {
		return false
	}
	digits := 0
	for isDigit(byteAt(body, end+digits)) {
		digits++
	}
	if digits > 0 {
		return digits >= 3 && digits <= 5 && len(word) <= 4 && !isLetter(byteAt(body, end+digits))
	}
	return word[0] == 'E' && len(word) > len("ERROR") && word != "ERRORS" && !joins(body, end, +1)
}

// joins reports whether the byte at ties a word to a longer name, such as a path, in the direction of step.
func joins(body string, at, step int) bool {
	switch c := byteAt(body, at); c {
	case '_', '/', '\\':
		return true
	case '.', '-':
		beyond := byteAt(body, at+step)
		return isLetter(beyond) || isDigit(beyond) || beyond == '-' && step < 0
	default:
		return isDigit(c)
	}
}

func endsInFileName(text string) bool {
	const longestExtension = 6
	for i := len(text) - 1; i > 0 && i >= len(text)-1-longestExtension; i-- {
		if !isLetter(text[i]) {
			return text[i] == '.' && i < len(text)-1
		}
	}
	return strings.HasSuffix(text, "file") // Makefile, Dockerfile
}

func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

func isApostrophe(text string, at int) bool {
	return text[at] == '\'' && byteAt(text, at+1) == 't' && !isLetter(byteAt(text, at+2))
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
