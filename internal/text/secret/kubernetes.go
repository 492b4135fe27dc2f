package secret

import "strings"

var (
	literal     = lazyPattern(`--from-literal[= ]+(["']?)[\w.-]+=`)
	secretKind  = lazyPattern(`\bkind\\?"?: *\\?["']?Secret\b`)
	dataKey     = lazyPattern(`\b(?:data|stringData)\\?"?: *`)
	entryKey    = lazyPattern(`^[\s{,+-]*\\?["']?[\w.-]+\\?["']?: *`)
	blockScalar = lazyPattern(`^[|>][+-]?$`)
)

// secretLiterals finds the values of `kubectl create secret`.
func secretLiterals(in *subject) (found []span) {
	for _, line := range in.lines([]string{"create secret"}) {
		text, done := in.text[:line.end], 0
		for _, m := range literal().FindAllStringSubmatchIndex(text[line.start:], -1) {
			start, quote := line.start+m[1], text[line.start+m[2]:line.start+m[3]]
			if start < done {
				continue
			}
			v := valueAt(text, start, "").span
			if quote != "" {
				inQuotes, _, _ := strings.Cut(text[start:], quote)
				v = span{start, start + len(inQuotes)}
			}
			found, done = appendGiven(found, text, v), v.end
		}
	}
	return found
}

func appendGiven(found []span, text string, v span) []span {
	if v.start < v.end && isGiven(text[v.start:v.end]) {
		return append(found, v)
	}
	return found
}

// secretManifests finds the data of each object of the kind Secret, in YAML or JSON, whatever its keys are called.
func secretManifests(in *subject) (found []span) {
	text, done := in.text, 0
	for _, line := range in.lines([]string{"kind: secret", `"secret"`, `\"secret\"`, "'secret'"}) {
		if !secretKind().MatchString(text[line.start:line.end]) {
			continue
		}
		object, depth := line, indent(text[line.start:line.end])
		if line.start >= done { // else it is a copy on one line, in an annotation of the last object
			object = objectAround(text, line, done)
			done = object.end
		}
		for _, m := range dataKey().FindAllStringIndex(text[object.start:object.end], -1) {
			at := object.start + m[1]
			if len(found) > 0 && object != line && at < found[len(found)-1].end {
				continue
			}
			if strings.HasPrefix(text[at:], "{") {
				found = append(found, flowEntries(text[:object.end], at)...)
			} else if object != line && indent(text[lineStart(text, at):at]) == depth {
				found = append(found, blockEntries(text[:object.end], lineEnd(text, at), depth)...)
			}
		}
	}
	return found
}

// indent also counts a diff's signs and a list's dash.
func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t+-")) }

// objectAround returns the lines of the mapping in which a line stands, but none before earliest.
func objectAround(text string, line span, earliest int) span {
	depth := indent(text[line.start:line.end])
	belongs := func(other string) bool {
		rest := strings.TrimSpace(other[indent(other):])
		return rest != "" && indent(other) >= depth && !strings.HasPrefix(rest, "```")
	}
	startsItem := func(other string) bool { return indent(other) == depth && strings.HasSuffix(other[:depth], "- ") }
	object := line
	for object.start > earliest && !startsItem(text[object.start:lineEnd(text, object.start)]) {
		start := lineStart(text, object.start-1)
		if !belongs(text[start : object.start-1]) {
			break
		}
		object.start = start
	}
	for object.end < len(text) {
		next := text[object.end+1 : lineEnd(text, object.end+1)]
		if !belongs(next) || startsItem(next) {
			break
		}
		object.end += len(next) + 1
	}
	return object
}

// flowEntries returns the values of the mapping whose brace is at start.
func flowEntries(text string, start int) (found []span) {
	const longestKey = 400
	for at := start; ; {
		key := entryKey().FindString(text[at:min(len(text), at+longestKey)])
		if key == "" {
			return found
		}
		at += len(key)
		v := valueAt(text, at, ",}")
		found, at = appendGiven(found, text, v.span), min(len(text), v.end+len(quoteAt(text, at)))
	}
}

// blockEntries returns the values on the lines after end that are indented further than depth.
func blockEntries(text string, end, depth int) (found []span) {
	entryDepth := 0
	for end < len(text) {
		start := end + 1
		end = lineEnd(text, start)
		line := strings.TrimRight(text[start:end], " \r")
		if indent(line) <= depth {
			break
		}
		if entryDepth == 0 {
			entryDepth = indent(line)
		}
		v := span{start + indent(line), start + len(line)}
		if indent(line) == entryDepth {
			key := entryKey().FindString(line)
			if key == "" || blockScalar().MatchString(line[len(key):]) {
				continue
			}
			v.start = start + len(key)
			if quoteAt(text, v.start) != "" {
				v = valueAt(text, v.start, "").span
			}
		}
		found = appendGiven(found, text, v)
	}
	return found
}
