package logs

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

const (
	letter = 1 << iota
	digit
	// beyondHex is set beside letter, for all but a to f.
	beyondHex
)

var classOf = func() (table [256]uint8) {
	for c := range table {
		switch {
		case c >= '0' && c <= '9':
			table[c] = digit
		case c >= 'a' && c <= 'f':
			table[c] = letter
		case c|0x20 >= 'a' && c|0x20 <= 'z', c >= 0x80:
			table[c] = letter | beyondHex
		}
	}
	return table
}()

// appendSketch appends a line without its times, counts and ids. It is a cheap stand-in for reading the
// line: two lines with one sketch are taken to have one form. So it keeps each number that may be a code,
// a port or a part of a name.
func appendSketch(dst []byte, text string) []byte {
	done := 0
	for at := nextDigit(text, 0); at < len(text); at = nextDigit(text, at) {
		start, end, seen := at, at, uint8(0)
		for start > done && classOf[text[start-1]] != 0 {
			start, seen = start-1, seen|classOf[text[start-1]]
		}
		for ; end < len(text) && classOf[text[end]] != 0; end++ {
			seen |= classOf[text[end]]
		}
		if !isDistinguishing(text, start, end, seen) {
			dst, end = appendRun(append(append(dst, text[done:start]...), '1'), text, end)
			done = end
		}
		at = end
	}
	return append(dst, text[done:]...)
}

// nextDigit looks at eight bytes at a time, since most of a log's time is spent here.
func nextDigit(text string, at int) int {
	const ones = 0x0101010101010101
	for ; at+8 <= len(text); at += 8 {
		values := binary.LittleEndian.Uint64([]byte(text[at:at+8])) ^ '0'*ones
		overNine := values&(0x7f*ones) + (0x80-10)*ones | values
		if digits := ^overNine & (0x80 * ones); digits != 0 {
			return at + bits.TrailingZeros64(digits)/8
		}
	}
	for at < len(text) && classOf[text[at]] != digit {
		at++
	}
	return at
}

// appendRun goes on through the numbers that are joined to the one that ends at end, as in a date, a time or an
// address. These are most of a log's numbers, and need no closer look. It stops before an address's port.
func appendRun(dst []byte, text string, end int) ([]byte, int) {
	for dots := 0; end+1 < len(text) && text[end+1]-'0' <= 9; {
		mark := text[end]
		if mark == '.' {
			dots++
		} else if mark != '-' && (mark != ':' || dots >= 3) {
			break
		}
		for end++; end < len(text) && classOf[text[end]] != 0; {
			end++
		}
		dst = append(dst, mark, '1')
	}
	return dst, end
}

// isDistinguishing reports whether the word from start to end, which has a digit, may tell one fault from another.
func isDistinguishing(text string, start, end int, seen uint8) bool {
	const longestNumber, longestName = 5, 7
	size := end - start
	if seen&letter != 0 {
		// A colour, or sda1, E0308 and TS2304, but not 35ms and 9f4ef63.
		isColour := start > 0 && (text[start-1] == '[' || text[start-1] == ';') && strings.Contains(text[start:min(end, start+3)], "m")
		isName := classOf[text[start]] != digit && seen&beyondHex != 0
		return isColour || isName && (size <= longestName || hasFewDigits(text[start:end]))
	}
	isClientPort := size == longestNumber && text[start] >= '3'
	if size > longestNumber || isClientPort || start < 2 {
		return false
	}
	switch before := text[start-1]; {
	case before == ':' && classOf[text[start-2]] == digit: // a port, or the minutes of a time
		return strings.Count(text[max(0, start-len(".255.255.255:")):start], ".") >= 3
	case before == '.': // the end of libssl.so.3
		return strings.HasSuffix(text[:start], ".so.")
	case before != ' ' && before != '=' && before != ':' && before != '"' && before != '(':
		return false
	case size == 1 && text[start] == '0', size == 3 && text[start-2:start] == `" `: // "0 failed", and the status of a request
		return true
	}
	return followsLabel(text[:start]) || text[start-1] == ':' && classOf[text[start-2]]&letter != 0
}

func hasFewDigits(word string) bool {
	digits := 0
	for i := range len(word) {
		digits += int(classOf[word[i]] & digit / digit)
	}
	return digits <= 1
}

// followsLabel reports whether a text ends in a word that makes the next number a code or a level.
func followsLabel(text string) bool {
	end := len(text)
	for end > 0 && len(text)-end < len(`": "`) && classOf[text[end-1]] == 0 {
		end--
	}
	if end < 4 {
		return false
	}
	ending := [4]byte{text[end-4] | 0x20, text[end-3] | 0x20, text[end-2] | 0x20, text[end-1] | 0x20}
	switch string(ending[:]) { // code, status, errno, error, signal, version, level, priority, reason
	case "code", "atus", "rrno", "rror", " err", "gnal", "http", "exit", "sion", "evel", "rity", "ason", "port":
		return true
	}
	return false
}
