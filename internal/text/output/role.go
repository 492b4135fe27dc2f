package output

import (
	"strings"
	"unicode/utf8"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
)

// Role is what a token does in a logged line, and so what it means if another line differs in it.
type Role uint8

// The roles.
const (
	Wording Role = iota
	// Passing differs on every run: see Volatile.
	Passing
	// Value differs from one time to the next: user=bob, /a/path, "a name".
	Value
	// Qualifier is a leading part of a long dotted name, which whole families of messages share.
	Qualifier
	// FaultName tells one fault from its siblings: code=137, ECONNREFUSED.
	FaultName
)

// Roles appends the role of each of a line's tokens to dst.
func Roles(dst []Role, line string, tokens []terms.Token) []Role {
	var room [64]bool
	finder := roleFinder{line: line, tokens: tokens}
	for i, volatile := range Volatile(room[:0], line, tokens) {
		if volatile {
			dst = append(dst, Passing)
		} else {
			dst = append(dst, finder.of(i))
		}
	}
	return dst
}

// longestQuotation is how far, in bytes, a closing quote is looked for.
const longestQuotation = 500

// roleFinder must be asked about a line's tokens in order.
type roleFinder struct {
	line                 string
	tokens               []terms.Token
	at, fieldEnd         int
	assigned, path, file bool
	// quote is the mark that will end the open quotation, and message says that it has several words.
	quote   rune
	message bool
}

func (r *roleFinder) of(i int) Role {
	token := r.tokens[i]
	r.advance(int(token.Start))
	spelled := r.line[token.Start:token.End]
	switch {
	case r.path:
		return Value
	case isFaultCode(spelled) || r.followsFaultKey(i):
		return FaultName
	case !r.message && (r.assigned || r.quote != 0) && !isConstant(spelled), r.file:
		return Value
	case r.dotted(i) && (r.dotted(i-1) || r.dotted(i+1)):
		return Qualifier
	}
	return Wording
}

func (r *roleFinder) advance(to int) {
	for ; r.at <= to; r.at++ {
		if r.at >= r.fieldEnd {
			r.fieldEnd = len(r.line)
			if end := strings.IndexAny(r.line[r.at:], " ,;\t"); end >= 0 {
				r.fieldEnd = r.at + end + 1
			}
			field := r.line[r.at:r.fieldEnd]
			r.assigned, r.path, r.file = false, strings.ContainsAny(field, `/\`), isPlace(field)
		}
		switch c := r.line[r.at]; c {
		case '=':
			r.assigned = true
		case '"', '\'', '`', "‘"[0]:
			r.passQuote()
		}
	}
}

func (r *roleFinder) passQuote() {
	mark, size := utf8.DecodeRuneInString(r.line[r.at:])
	if r.quote != 0 {
		if mark == r.quote || r.quote == '`' && mark == '\'' {
			r.quote, r.message = 0, false
		}
		return
	}
	closers := map[rune]string{'"': `"`, '\'': "'", '`': "`'", '‘': "’", '“': "”"}[mark]
	rest := plain.Head(r.line[r.at+size:], longestQuotation)
	end := strings.IndexAny(rest, closers)
	if apostrophe := mark == '\'' && r.at > 0 && (isLetter(r.line[r.at-1]) || isDigit(r.line[r.at-1])); end >= 0 && !apostrophe {
		// Quoted text of several words is a message, as in msg="disk is full".
		r.quote, _ = utf8.DecodeRuneInString(closers)
		r.message = strings.Count(rest[:end], " ") > 1
	}
}

// isPlace recognises main.c:12 and app.ts(3,7).
func isPlace(field string) bool {
	at := strings.IndexAny(field, ":(")
	return at > 0 && at+1 < len(field) && isDigit(field[at+1]) && strings.Contains(field[:at], ".") && !isDigit(field[at-1])
}

// gapAfter returns the text between a token and the next, or "" if there is no such pair.
func (r *roleFinder) gapAfter(i int) string {
	if i < 0 || i+1 >= len(r.tokens) || r.tokens[i].End > r.tokens[i+1].Start {
		return ""
	}
	return r.line[r.tokens[i].End:r.tokens[i+1].Start]
}

func (r *roleFinder) dotted(i int) bool { return r.gapAfter(i) == "." }

// followsFaultKey takes "code 137", reason=Evicted and "code":"quota", but not the prose after "error:".
func (r *roleFinder) followsFaultKey(i int) bool {
	gap := r.gapAfter(i - 1)
	if gap == "" || r.message && r.tokens[i].Shape != terms.Number || strings.Trim(gap, ` :="`) != "" {
		return false
	}
	switch r.tokens[i-1].Text {
	case "code", "status", "errno", "error", "err", "signal", "reason", "statuscode", "exitcode", "errorcode":
		return r.tokens[i].Shape == terms.Number || strings.Contains(gap, "=") || strings.HasPrefix(gap, `":`)
	}
	return false
}

// isConstant recognises a name such as ACTION_UP, which the program chose from a few, not its user.
func isConstant(word string) bool {
	const capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return len(word) > 1 && strings.Contains(capitals, word[:1]) && strings.Trim(word, capitals+"_0123456789") == ""
}

// isFaultCode recognises an errno, and a compiler's or linter's E0308, TS2304 and SC2086.
func isFaultCode(word string) bool {
	if len(word) <= len("ERR") || word == "ERROR" || !isConstant(word) {
		return false
	}
	letters := strings.TrimRight(word, "0123456789")
	digits := len(word) - len(letters)
	return word[0] == 'E' || digits >= 3 && digits <= 5 && len(letters) <= 4 && !strings.ContainsAny(letters, "0123456789")
}

// FaultCode returns the code that a heading or a cell consists of, such as TS2304 or ERR_REQUIRE_ESM,
// or else "". An errno does not count: any program may report it, for any cause.
func FaultCode(text string) string {
	code := strings.Trim(text, "`#* ")
	digits := len(code) - len(strings.TrimRight(code, "0123456789"))
	if isConstant(code) && (digits >= 3 || strings.HasPrefix(code, "ERR") && strings.Contains(code, "_")) {
		return code
	}
	return ""
}
