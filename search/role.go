package search

import (
	"strings"

	"fieldnotes/internal/terms"
)

// role is what a token does in a logged line, and so what it means if another line differs in it.
type role uint8

const (
	wording role = iota
	// value differs from one time to the next: user=bob, /a/path, "a name".
	value
	// qualifier is a leading part of a long dotted name, which whole families of messages share.
	qualifier
	// faultName tells one fault from its siblings: code=137, ECONNREFUSED.
	faultName
)

// roleFinder must be asked about a line's tokens in order.
type roleFinder struct {
	line            string
	tokens          []terms.Token
	at, fieldEnd    int
	assigned, path  bool
	quoted, message bool
}

func (r *roleFinder) of(i int) role {
	token := r.tokens[i]
	r.advance(int(token.Start))
	spelled := r.line[token.Start:token.End]
	switch {
	case r.path:
		return value
	case isErrno(spelled) || r.followsFaultKey(i):
		return faultName
	case !r.message && (r.assigned || r.quoted) && !isConstant(spelled):
		return value
	case r.dotted(i) && (r.dotted(i-1) || r.dotted(i+1)):
		return qualifier
	}
	return wording
}

func (r *roleFinder) advance(to int) {
	for ; r.at <= to; r.at++ {
		if r.at >= r.fieldEnd {
			r.fieldEnd = len(r.line)
			if end := strings.IndexAny(r.line[r.at:], " ,;\t"); end >= 0 {
				r.fieldEnd = r.at + end + 1
			}
			r.assigned, r.path = false, strings.ContainsAny(r.line[r.at:r.fieldEnd], `/\`)
		}
		switch r.line[r.at] {
		case '=':
			r.assigned = true
		case '"':
			// Quoted text of several words is a message, as in msg="disk is full".
			text, _, _ := strings.Cut(r.line[r.at+1:], `"`)
			r.quoted = !r.quoted
			r.message = r.quoted && strings.Count(text, " ") > 1
		}
	}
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

// isErrno also takes a compiler's E0308.
func isErrno(word string) bool {
	return len(word) > len("ERR") && word[0] == 'E' && word != "ERROR" && isConstant(word)
}
