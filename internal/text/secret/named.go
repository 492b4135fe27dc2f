package secret

import (
	"slices"
	"strings"
)

// longestHarmless is the size beyond which a value after a secret's name is masked whatever it is.
// It also keeps the time linear, since only a value that is not masked is read again.
const longestHarmless = 200

// namedValues finds the values that their names give away: in settings, variables, flags and headers.
func namedValues(in *subject) (found []span) {
	text, done := in.text, 0
	for _, line := range in.lines(nameHints) {
		for at := max(done, line.start); at < line.end; at++ {
			start := at
			for at < line.end && isNameByte(text[at]) {
				at++
			}
			if at == start {
				continue
			}
			s := setting{text: text, name: span{start, at}, line: line, class: classOf(text[start:at])}
			if s.class == ordinary {
				continue
			}
			if secret := s.secret(in.lookalikes); secret.start < secret.end {
				found = append(found, secret)
				at, done = secret.end-1, secret.end
			}
		}
	}
	return found
}

// setting is a name that may be a secret's, in its text.
type setting struct {
	text       string
	name, line span
	class      class
}

// link matches what joins a name to its value. Its groups are a sign such as = or :, a tag's end,
// the comma of a call or a list, and the word "is".
var link = lazyPattern(`^(?:\\?["']?,?\s*(?:[+-]\s+)?\\?"?[vV]alue\\?"?)?(?:\\?["']\]?)?` +
	`(?:[ \t]*(=>|[:?+]?=|:)[ \t]*|(>)|(, ?)\\?["']|[ \t]+(is:? +)?)`)

// secret returns the setting's value if that is a secret, and otherwise an empty span.
func (s setting) secret(lookalikes []lookalike) span {
	const longestLink = 120
	rest := s.text[s.name.end:min(len(s.text), s.name.end+longestLink)]
	m := link().FindStringSubmatch(rest)
	if m == nil {
		return span{}
	}
	start, sign, isTag, isList := s.name.end+len(m[0]), m[1], m[2] != "", m[3] != ""
	name := s.text[s.name.start:s.name.end]
	isFlag := name[0] == '-' && !strings.HasPrefix(name, "--no-") && (strings.HasPrefix(name, "--") || !s.startsLine())
	if isList {
		start = s.name.end + strings.Index(m[0], ",") + len(m[3])
	}
	if start == len(s.text) {
		return span{}
	}
	said := statement{
		before: s.text[s.line.start:s.name.start], name: name, link: m[0], sign: sign, isFlag: isFlag,
		after: s.text[start:min(len(s.text), start+longestLink)],
	}
	switch {
	case slices.ContainsFunc(lookalikes, func(l lookalike) bool { return l.matches(said) }):
		return span{}
	case s.class == authorization || s.class == cookie:
		return s.header(start, sign != "" || isFlag)
	case isList && !isFlag && (!strings.Contains(name, "_") || name != strings.ToUpper(name)):
		return span{}
	case isTag:
		return s.element(start)
	}
	v := valueAt(s.text, start, s.stops())
	if sign != "" && !v.quoted && s.class == credential && s.startsLine() {
		if whole := s.restOfLine(v, m[0]); whole.start < whole.end {
			return whole
		}
	}
	isBound := m[0] == "=" || v.quoted && (sign != "" || isList) || strings.Contains(m[0], "value:") ||
		isFlag && s.text[start] != '-'
	if s.accepts(v, isBound, sign != "") {
		return v.span
	}
	return span{}
}

// accepts judges a value. It is bound if only a value could stand there, and not a sentence's next word.
func (s setting) accepts(v value, isBound, hasSign bool) bool {
	const shortestToken, shortestPassword = 12, 6
	text := s.text[v.start:v.end]
	switch {
	case len(text) > longestHarmless:
		return true
	case !isGiven(text), location().MatchString(text), !v.quoted && code().MatchString(text):
		return false
	case s.class == perhapsSecret:
		return (isBound || hasSign) && len(text) >= shortestToken && isGenerated(text)
	case isBound:
		return true
	case v.quoted: // as in SQL, or a message that quotes the name of something
		return looksRandom(text) || strings.HasSuffix(s.text[:s.name.end], "PASSWORD")
	}
	return len(text) >= shortestPassword && looksRandom(text) && (hasSign || !sourcePlace().MatchString(text))
}

// sourcePlace matches a version, a file's name or a duration, which follow many a word.
var sourcePlace = lazyPattern(`^\(?v?\d+\.\d|^\(|\.[a-z]{1,4}(?::\d+)*:?$`)

// isGenerated reports whether text has a long run of letters and digits that is no word.
func isGenerated(text string) bool {
	const shortestRun = 8
	runs := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("-_./: ", r) })
	return slices.ContainsFunc(runs, func(run string) bool { return len(run) >= shortestRun && looksRandom(run) })
}

// stops returns what ends an unquoted value, going by what the name stands in.
func (s setting) stops() string {
	before := s.text[:s.name.start]
	switch {
	case strings.HasSuffix(before, "?"), strings.HasSuffix(before, "&"):
		return `&"`
	case strings.HasSuffix(before, ";"):
		return `;"`
	case strings.HasSuffix(before, `"`) && s.text[s.name.end] == '"': // a key in JSON
		return ","
	case strings.HasSuffix(before, `"`):
		return `"`
	}
	return ""
}

// lead matches what may stand before a setting on its line: indentation, a diff's sign, or grep's file and line.
var lead = lazyPattern(`^(?:[^\s:]+:(?:\d+:)?)?[\s\d|<>#+-]*(?:export +)?$`)

func (s setting) startsLine() bool {
	const longestLead = 120
	return s.name.start-s.line.start <= longestLead && lead().MatchString(s.text[s.line.start:s.name.start])
}

// restOfLine returns a value that may hold spaces, as in YAML, an INI file or the output of env.
func (s setting) restOfLine(first value, link string) span {
	if strings.Contains(link, "\n") {
		return span{}
	}
	rest, _, _ := strings.Cut(s.text[first.start:lineEnd(s.text, first.start)], " #")
	rest = strings.TrimRight(rest, " \t\r")
	words := strings.Fields(rest)
	switch {
	case slices.Contains([]string{"|", "|-", "|+", ">", ">-"}, rest):
		return s.block()
	case len(words) == 0, !isGiven(strings.TrimRight(words[0], ",;")):
		return span{}
	case code().MatchString(s.text[first.start:first.end]), location().MatchString(words[0]),
		strings.ContainsAny(rest[len(rest)-1:], ",;{("):
		return span{}
	case link == "=" && (len(words) < 3 || !isPlainWord(strings.Join(words, ""))): // a command follows
		return span{}
	case isPlainWord(words[0]) && slices.ContainsFunc(words, isRemark):
		return span{}
	}
	return span{first.start, first.start + len(rest)}
}

// block returns the lines of a YAML block, which are indented further than its name.
func (s setting) block() span {
	start := min(lineEnd(s.text, s.name.end)+1, len(s.text))
	block := span{start, start}
	for line := range strings.Lines(s.text[start:]) {
		indent := len(line) - len(strings.TrimLeft(line, " \t+-"))
		if indent <= s.name.start-s.line.start {
			break
		}
		if block.start == block.end {
			block.start += indent
		}
		block.end = start + len(strings.TrimRight(line, "\r\n"))
		start += len(line)
	}
	return block
}

// element returns the text of an XML element.
func (s setting) element(start int) span {
	text, _, _ := strings.Cut(s.text[start:min(s.line.end, start+4096)], "<")
	v := value{span{start, start + len(text)}, true}
	if strings.HasPrefix(s.text[v.end:], "</") && s.accepts(v, true, true) {
		return v.span
	}
	return span{}
}

// scheme matches the word that says how to read an authorization.
var scheme = lazyPattern(`^(?i:basic|bearer|token|bot|api-?key|key|ssws|negotiate|ntlm|sharedkey|` +
	`(digest|oauth|aws4[\w-]*)) +`)

// header returns an authorization without its scheme, or all of a header's cookies.
func (s setting) header(start int, isBound bool) span {
	if s.text[start] == '[' { // Go prints a header's values as a list
		start++
	}
	v := valueAt(s.text, start, "")
	named := scheme().FindStringSubmatch(s.text[v.start:min(len(s.text), v.start+40)])
	first := s.text[v.start:v.end]
	isList := named != nil && named[1] != "" || s.class == cookie && strings.Contains(first, "=")
	if named != nil {
		v.start += len(named[0])
	}
	switch {
	case !isBound:
		return span{}
	case v.quoted:
	case isList:
		v.end = s.listEnd(v.start)
	default:
		v.end = wordEnd(s.text, v.start, "")
	}
	text := s.text[min(v.start, v.end):v.end]
	if len(text) > longestHarmless || isGiven(text) && (isList || named != nil || isGenerated(text)) {
		return v.span
	}
	return span{}
}

// listEnd returns the end of the line, or of the quotes in which the header stands.
func (s setting) listEnd(start int) int {
	stops := "\r\n"
	if before := s.text[:s.name.start]; strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'") {
		stops += before[len(before)-1:]
	}
	for end := start; end < len(s.text); end++ {
		if strings.IndexByte(stops, s.text[end]) >= 0 && s.text[end-1] != '\\' {
			return end
		}
	}
	return len(s.text)
}
