package setup

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// lineStart returns the offset of a line, counted from 1, or the end of the text.
func lineStart(text string, number int) (offset int) {
	for line := range strings.Lines(text) {
		number--
		if number == 0 {
			break
		}
		offset += len(line)
	}
	return offset
}

func offsetOf(text string, node *yaml.Node) int {
	offset := lineStart(text, node.Line)
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}

// contentOf returns a line's indent and the rest, which is empty for a comment.
func contentOf(line string) (indent int, content string) {
	content = strings.TrimSpace(line)
	if strings.HasPrefix(content, "#") {
		content = ""
	}
	return len(line) - len(strings.TrimLeft(line, " ")), content
}

// indentBelow returns the indent of the first entry below a key.
func indentBelow(text string, key *yaml.Node) string {
	for line := range strings.Lines(text[lineStart(text, key.Line+1):]) {
		if indent, content := contentOf(line); content != "" {
			return line[:indent]
		}
	}
	return ""
}

func insertBelow(text string, key *yaml.Node, lines string) string {
	at := lineStart(text, key.Line+1)
	return appendLines(text[:at], lines) + text[at:]
}

// flowEnd returns the offset after the bracket that closes the one at open, or open if there is none.
func flowEnd(text string, open int) int {
	depth, quote := 0, byte(0)
	for i := open; i < len(text) && strings.IndexByte("[{", text[open]) >= 0; i++ {
		switch c := text[i]; {
		case quote == '"' && c == '\\':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return open
}

// cutEntry removes an entry's lines, but not the comment lines among them.
func cutEntry(text string, parent, e entry) string {
	first := cmp.Or(e.key, e.value)
	if parent.isFlow() {
		rest := text[flowEnd(text, offsetOf(text, e.value)):]
		if after, found := strings.CutPrefix(strings.TrimLeft(rest, " "), ","); found {
			rest = strings.TrimPrefix(after, " ")
		}
		return text[:offsetOf(text, first)] + rest
	}
	start, end := lineStart(text, first.Line), lineStart(text, first.Line+1)
	own, _ := contentOf(text[start:end])
	comments, pending := "", ""
	for line := range strings.Lines(text[end:]) {
		indent, content := contentOf(line)
		if content == "" {
			pending += line
			continue
		}
		// A list may stand level with its key.
		if indent < own || (indent == own && (e.key == nil || !strings.HasPrefix(content, "- "))) {
			break
		}
		end, comments, pending = end+len(pending)+len(line), comments+pending, ""
	}
	return text[:start] + comments + text[end:]
}
