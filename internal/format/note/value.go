package note

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"fieldnotes/internal/text/plain"
)

// proseKeys hold sentences, in which " #" and a leading "[" are text.
var proseKeys = []string{"title", "summary", "description", "patch_short", "patch_what", "upstream_none_reason"}

// maxYAML bounds what the YAML loader sees; a longer value is read as plain text.
const maxYAML = 64 << 10

func (e *entry) readValue(text string) {
	written := text[e.valueAt:e.end]
	first := text[e.valueAt:e.lineEnd]
	if e.end > e.lineEnd && !onlyComments(written[len(first):], first) {
		e.valueEnd = e.end
		e.readBlock(first, written[len(first):])
		return
	}
	size := e.readLine(strings.TrimRightFunc(first, unicode.IsSpace))
	e.valueEnd = e.valueAt + size
}

// onlyComments reports whether the lines below a key's first add nothing to its value.
func onlyComments(rest, first string) bool {
	if strings.HasPrefix(first, "|") || strings.HasPrefix(first, ">") {
		return false
	}
	for l := range strings.Lines(rest) {
		l = strings.TrimSpace(l)
		if l != "" && l[0] != '#' {
			return false
		}
	}
	return true
}

// readLine reads a value that fits on its key's line, and returns its length without a comment.
func (e *entry) readLine(written string) int {
	if value, size, ok := quoted(written); ok && isCommentOrNothing(written[size:]) {
		e.value = value
		return size
	}
	prose := slices.Contains(proseKeys, e.key)
	if items, size, ok := flowList(written); ok && !prose && isCommentOrNothing(written[size:]) {
		e.setList(items)
		return size
	}
	if !prose {
		written = withoutComment(written, e.key == "tags" || e.key == "upstream")
	}
	if !slices.Contains([]string{"~", "null", "|", ">", "|-", ">-"}, written) {
		e.value = written
	}
	return len(written)
}

func (e *entry) setList(items []string) {
	e.list, e.value = append([]string{}, items...), strings.Join(items, ", ")
}

// readBlock reads a value of several lines: a block list, folded text or a nested map.
func (e *entry) readBlock(first, rest string) {
	e.value = strings.TrimSpace(first + rest)
	var doc yaml.Node
	if len(rest) > maxYAML || yaml.Unmarshal([]byte("k: "+first+untab(rest)+"\n"), &doc) != nil || len(doc.Content[0].Content) != 2 {
		if items := dashedItems(rest); items != nil && withoutComment(first, false) == "" {
			e.setList(items)
		}
		return
	}
	switch node := doc.Content[0].Content[1]; node.Kind {
	case yaml.ScalarNode:
		if node.Style == 0 && slices.Contains(proseKeys, e.key) {
			e.value = plain.Fold(e.value) // YAML would cut it at " #"
		} else {
			e.value = strings.TrimSpace(node.Value)
		}
	case yaml.SequenceNode:
		items := []string{}
		for _, item := range node.Content {
			if item.Kind != yaml.ScalarNode {
				return
			}
			items = append(items, item.Value)
		}
		if slices.Contains(items, "") { // "- #mail" is a tag to a person, and a comment to YAML
			items = dashedItems(rest)
		}
		e.setList(items)
	default:
	}
}

// untab replaces the tabs that editors indent with and YAML forbids.
func untab(lines string) string { return strings.ReplaceAll(lines, "\n\t", "\n  ") }

func dashedItems(lines string) []string {
	var items []string
	for l := range strings.Lines(lines) {
		if item, ok := strings.CutPrefix(strings.TrimSpace(l), "-"); ok {
			items = append(items, unquote(strings.TrimSpace(item)))
		}
	}
	return items
}

func isCommentOrNothing(rest string) bool {
	trimmed := strings.TrimSpace(rest)
	return trimmed == "" || (trimmed[0] == '#' && rest[0] != '#')
}

// withoutComment cuts " # comment". With hashWords, "#mail" and "#42" are part of the value.
func withoutComment(value string, hashWords bool) string {
	for at, c := range []byte(value) {
		starts := c == '#' && (at == 0 || value[at-1] == ' ' || value[at-1] == '\t')
		if starts && (!hashWords || at+1 == len(value) || value[at+1] == ' ') {
			return strings.TrimRightFunc(value[:at], unicode.IsSpace)
		}
	}
	return value
}

// quoted reads the quoted string at the start of text, and returns its length as written.
func quoted(text string) (value string, size int, ok bool) {
	if text == "" || (text[0] != '"' && text[0] != '\'') {
		return "", 0, false
	}
	quote := text[0]
	for at := 1; at < len(text); at++ {
		switch {
		case quote == '"' && text[at] == '\\', quote == '\'' && strings.HasPrefix(text[at:], "''"):
			at++
		case text[at] == quote:
			return unescape(text[:at+1]), at + 1, true
		}
	}
	return "", 0, false
}

func unescape(literal string) string {
	inner := literal[1 : len(literal)-1]
	if literal[0] == '\'' {
		return strings.ReplaceAll(inner, "''", "'")
	}
	var value string
	if !strings.Contains(inner, `\`) ||
		(json.Unmarshal([]byte(literal), &value) != nil && yaml.Unmarshal([]byte(literal), &value) != nil) {
		return inner // as typed, like "C:\data"
	}
	return value
}

func unquote(text string) string {
	if value, size, ok := quoted(text); ok && size == len(text) {
		return value
	}
	return text
}

// flowList reads the "[a, b]" at the start of text, and returns its length as written.
func flowList(text string) (items []string, size int, ok bool) {
	if !strings.HasPrefix(text, "[") {
		return nil, 0, false
	}
	items, size = listItems(text[1:], true)
	return items, size + 2, size+1 < len(text)
}

func splitList(text string) []string {
	items, _ := listItems(text, false)
	return items
}

// listItems splits at commas outside quotes. If bracketed, it stops at the closing "]".
func listItems(text string, bracketed bool) (items []string, size int) {
	start, fresh, depth := 0, true, 0
	add := func(end int) {
		if item := unquote(strings.TrimSpace(text[start:end])); item != "" {
			items = append(items, item)
		}
		start, fresh = end+1, true
	}
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == ' ' || c == '\t':
		case c == ',':
			add(at)
		case c == ']' && bracketed && depth == 0:
			add(at)
			return items, at
		default:
			if fresh {
				_, length, _ := quoted(text[at:])
				at += max(0, length-1)
			}
			fresh = false
			depth += strings.Count(string(c), "[") - strings.Count(string(c), "]")
		}
	}
	add(len(text))
	return items, len(text)
}
