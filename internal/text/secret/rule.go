package secret

import (
	"regexp"
	"strings"
	"sync"
)

// rule finds one form of secret.
type rule struct {
	what  string
	grade grade
	// The tests check that this rule finds example, and that no rule finds counter.
	// § and ¶ stand for random text, ¶ in capitals.
	example, counter string

	// scan, if set, finds the secrets by itself, and the fields below are not used.
	scan  func(*subject) []span
	hints []string // lower case; the pattern runs only on the lines that hold one
	// pattern's last group is the secret, or else its whole match.
	pattern func() *regexp.Regexp
	// further, if set, is a second pattern. Fingerprints are made without it, so that the stored ones still match.
	further func() *regexp.Regexp
	accept  func(value string) bool
	// argument says that the secret is the word after the match, and in that word what follows cutAt.
	argument bool
	cutAt    string
}

// grade is how sure a rule is.
type grade int

const (
	// guessed is random-looking text with no name or prefix that says it is a secret.
	guessed grade = iota - 1
	// likely becomes certain if the value is long and looks generated.
	likely
	certain
)

func scan(what string, find func(*subject) []span) rule { return rule{what: what, scan: find} }

func pattern(what, hints, expression string, accept func(string) bool) rule {
	return rule{what: what, hints: strings.Fields(hints), pattern: lazyPattern(expression), accept: accept}
}

// token is one that names its issuer. It may also start after the \n of a JSON string and the %3D of an address.
func token(what, hints, expression string) rule {
	return pattern(what, hints, `(?:\b|\\[nrt]|%[[:xdigit:]]{2})(`+expression+")", nil).graded(certain)
}

// argument is the word that follows an expression.
func argument(what, hints, expression string, accept func(string) bool) rule {
	r := pattern(what, hints, expression, accept)
	r.argument = true
	return r
}

// option is a short flag that takes a password in these programs, and something else in others.
func option(programs, flag, cutAt string) rule {
	const start, others = "(?:^|[\\s\"'`(;|&]|bin/)", `(?:"[^"\n]*"|'[^'\n]*'|\\\r?\n|\S[&;]\S|[^\n|;&])*?`
	names := strings.Fields(programs)
	program := "(?:" + strings.Join(names, "|") + `)(?:\.exe)?`
	r := argument(onCommandLine, "", start+program+`(?: `+others+`)?\s(?:`+flag+")", isOptionsPassword)
	// That passes over the first word if the flag comes again, and knows only the shell's quotes.
	r.further = lazyPattern(`(?:` + start + `|[“‘*])` + program + `(?: ` + others + `)??\s(?:` + flag + ")")
	r.cutAt = cutAt
	for _, name := range names {
		r.hints = append(r.hints, name+" ", name+".exe ")
	}
	return r
}

func (r rule) graded(g grade) rule {
	r.grade = g
	return r
}

func (r rule) like(example, counter string) rule {
	r.example, r.counter = example, counter
	return r
}

// lazyPattern compiles on first use, which for most patterns never comes.
func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func apply(rules []rule, in *subject) (found []Finding) {
	const shortestCertain = 12
	for _, r := range rules {
		for _, at := range r.find(in) {
			f := Finding{What: r.what, grade: r.grade, span: at}
			value := in.text[at.start:at.end]
			if f.grade == likely && len(value) >= shortestCertain && isGenerated(value) {
				f.grade = certain
			}
			found = append(found, f)
		}
	}
	return found
}

func (r rule) find(in *subject) (found []span) {
	if r.scan != nil {
		return r.scan(in)
	}
	for _, line := range in.lines(r.hints) {
		found = append(found, r.findIn(r.pattern(), in.text[:line.end], line.start)...)
		if r.further != nil && !in.forFingerprint {
			found = append(found, r.findIn(r.further(), in.text[:line.end], line.start)...)
		}
	}
	return found
}

func (r rule) findIn(pattern *regexp.Regexp, text string, from int) (found []span) {
	done := from
	for _, match := range pattern.FindAllStringSubmatchIndex(text[from:], -1) {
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
			found = append(found, span{start, end})
		}
	}
	return found
}

// span is a range of bytes.
type span struct{ start, end int }

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, from int) int {
	if at := strings.IndexByte(text[from:], '\n'); at >= 0 {
		return from + at
	}
	return len(text)
}
