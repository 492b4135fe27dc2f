package note

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/textfile"
)

const (
	yamlFence = "---"
	tomlFence = "+++"
)

// header is a frontmatter block, with enough positions to change one value in place.
type header struct {
	fence   string // "" if the note has no block
	entries []entry
	bodyAt  int // offset of the body
	addAt   int // offset at which a new key goes
	indent  string
	broken  []fault.Problem
}

// entry is one top-level key. Offsets are into the text; they are zero for a key from the body.
type entry struct {
	key   string // lower case, with "_" for "-"
	value string
	list  []string // set if the value is a list
	line  int

	start, lineEnd, end int // the key's line starts and ends; its last line ends
	valueAt, valueEnd   int // the value as written, without a comment after it
}

// find returns the last entry for key, as a line parser would, or a zero entry.
func (h *header) find(key string) entry {
	for i := len(h.entries) - 1; i >= 0; i-- {
		if h.entries[i].key == key {
			return h.entries[i]
		}
	}
	return entry{}
}

// line is a line of a text without its line end, which runs from end to next.
type line struct {
	text             string
	number           int
	start, end, next int
}

func linesOf(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		at, number := 0, 0
		for raw := range strings.Lines(text) {
			number++
			content := strings.TrimSuffix(strings.TrimSuffix(raw, "\n"), "\r")
			if !yield(line{content, number, at, at + len(content), at + len(raw)}) {
				return
			}
			at += len(raw)
		}
	}
}

func parseHeader(text string) header {
	var h header
	var opening line
	var block []line
	closed := false
	for l := range linesOf(text) {
		mark := strings.TrimRightFunc(l.text, unicode.IsSpace)
		if h.fence == "" {
			mark = strings.TrimLeft(mark, " \t\ufeff")
			if mark == "" {
				continue
			}
			if mark != yamlFence && mark != tomlFence {
				break
			}
			h.fence, opening, h.addAt = mark, l, l.next
			continue
		}
		if mark == h.fence || (mark == "..." && h.fence == yamlFence) || l.text == opening.text {
			closed, h.bodyAt = true, l.next
			break
		}
		block = append(block, l)
	}
	switch h.fence {
	case "":
		return h
	case tomlFence:
		h.readTOML(text, block, closed)
	default:
		h.readYAML(text, block, closed)
	}
	if len(h.entries) == 0 && closed && strings.HasPrefix(strings.TrimSpace(text[opening.next:]), "{") && h.fence == yamlFence {
		h.broken = []fault.Problem{{Line: opening.number + 1, Message: "the frontmatter is one {…} object, which is not read; write one `key: value` a line"}}
		return h
	}
	if len(h.entries) == 0 && (!closed || len(h.broken) > 0) && h.fence == yamlFence {
		return header{} // a rule above prose
	}
	if !closed {
		h.bodyAt = h.addAt
		h.broken = []fault.Problem{{Line: opening.number, Message: fmt.Sprintf("the frontmatter is never closed; add a line with %s below its last key", h.fence)}}
	}
	return h
}

// readYAML reads line by line, because people type what a YAML loader refuses or misreads.
func (h *header) readYAML(text string, block []line, closed bool) {
	open := false // whether the last entry can take more lines
	for _, l := range block {
		content := strings.TrimLeftFunc(l.text, unicode.IsSpace)
		indent := l.text[:len(l.text)-len(content)]
		key, valueAt, isKey := splitKey(content, ':')
		deeper := len(h.entries) > 0 && len(indent) > len(h.indent)
		switch {
		case content == "" && !closed && len(h.entries) > 0:
			h.readValues(text)
			return
		case content == "", content[0] == '#' && !deeper:
		case open && (deeper || content == "-" || content == "]" || strings.HasPrefix(content, "- ")):
			h.entries[len(h.entries)-1].end, h.addAt = l.end, l.next
		case isKey:
			if len(h.entries) == 0 {
				h.indent = indent
			}
			h.entries = append(h.entries, entry{key: key, line: l.number, start: l.start, lineEnd: l.end, end: l.end, valueAt: l.start + len(indent) + valueAt})
			h.addAt, open = l.next, true
		case !closed:
			h.readValues(text)
			return
		default:
			open = false
			if len(h.broken) == 0 {
				h.broken = append(h.broken, fault.Problem{Line: l.number, Message: `this frontmatter line is not "key: value"; mend it, or move it below the closing ---`})
			}
		}
	}
	h.readValues(text)
}

func (h *header) readValues(text string) {
	for i := range h.entries {
		h.entries[i].readValue(text)
	}
}

// splitKey finds "key:" at the start of content and returns the offset of what follows.
func splitKey(content string, separator byte) (key string, valueAt int, ok bool) {
	at := strings.IndexByte(content, separator)
	if at <= 0 {
		return "", 0, false
	}
	key = strings.Trim(strings.TrimSpace(content[:at]), `"'`)
	rest := content[at+1:]
	value := strings.TrimLeftFunc(rest, unicode.IsSpace)
	if !isKey(key) {
		return "", 0, false
	}
	key = normalKey(key)
	// Without a space only our own keys count: "http://host" is no key.
	if separator == ':' && rest != "" && len(value) == len(rest) && !slices.Contains(metaKeys, key) {
		if next := strings.Index(rest, ": "); next > 0 && isKey(rest[:next]) { // "og:image: x"
			return key + ":" + rest[:next], at + next + len(":: "), true
		}
		return "", 0, false
	}
	return key, len(content) - len(value), true
}

func isKey(key string) bool {
	return key != "" && key[0] != '-' && !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-./$@ ", r)
	})
}

func normalKey(key string) string {
	return strings.ReplaceAll(strings.ToLower(key), "-", "_")
}

// oldHeader reads the line "- **Date:** … · **Area:** … · **Status:** …" near the top of a body.
func oldHeader(body string, firstLine int) []entry {
	const reach = 12
	var entries []entry
	for l := range markdown.Lines(body) {
		number := textfile.LineAt(body, l.Start)
		if number > reach || (l.Level > 1 && !l.Underlined) || l.Fenced {
			break
		}
		content := strings.TrimLeft(strings.TrimPrefix(l.Text, "* "), "- ")
		if !strings.HasPrefix(content, "**") {
			continue
		}
		for part := range strings.FieldsFuncSeq(content, func(r rune) bool { return r == '·' || r == '|' || r == '•' }) {
			key, value, _ := strings.Cut(strings.ReplaceAll(part, "**", ""), ":")
			key = normalKey(strings.TrimSpace(key))
			if slices.Contains([]string{"date", "area", "status", "type", "tags"}, key) {
				value = strings.Trim(value, " `")
				entries = append(entries, entry{key: key, value: value, line: firstLine + number - 1})
			}
		}
	}
	return entries
}
