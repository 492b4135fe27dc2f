package note

import (
	"fmt"
	"strings"

	"fieldnotes/internal/text/textfile"
)

// Edit returns the note with fields set and text appended. Every other byte stays as it is:
// comments, key order, unknown keys, line ends, encoding and body.
func Edit(data []byte, fields []Field, appendix string) ([]byte, error) {
	return textfile.Edit(data, func(text string) (string, error) {
		if broken := parseHeader(text).broken; len(broken) > 0 {
			return "", fmt.Errorf("line %d: %s", broken[0].Line, broken[0].Message)
		}
		newline := textfile.LineEnd(text)
		for _, f := range fields {
			text = setField(text, f, newline)
			// A dialect that we misjudged must cost a refusal, never a mangled file.
			if h := parseHeader(text); len(h.broken) > 0 || h.find(f.Key).value != f.Value {
				return "", fmt.Errorf("%s cannot be set safely in this frontmatter; change it with `fieldnotes edit`", f.Key)
			}
		}
		return appendText(text, appendix, newline), nil
	})
}

func setField(text string, f Field, newline string) string {
	h := parseHeader(text)
	value := f.written(h.fence)
	e := h.find(f.Key)
	switch {
	case h.fence == "":
		return yamlFence + newline + f.Key + ": " + value + newline + yamlFence + newline + text
	case e.line == 0 && h.fence == tomlFence:
		return text[:h.addAt] + f.Key + " = " + value + newline + text[h.addAt:]
	case e.line == 0:
		return text[:h.addAt] + h.indent + f.Key + ": " + value + newline + text[h.addAt:]
	case e.value == f.Value && (f.list == nil || len(e.list) == len(f.list)):
		return text
	}
	before, after := text[:e.valueAt], text[e.valueEnd:]
	if !strings.HasSuffix(before, " ") {
		before += " "
	}
	if strings.HasPrefix(after, "#") {
		after = " " + after
	}
	if e.valueEnd > e.lineEnd {
		after = commentsIn(text[e.valueAt:e.valueEnd], newline) + after
	}
	return before + value + after
}

// commentsIn returns the comments of a block list that is being replaced by one line.
func commentsIn(block, newline string) string {
	if block != "" && strings.ContainsAny(block[:1], `|>"'`) {
		return "" // in text, "#" is text
	}
	var kept strings.Builder
	for l := range linesOf(block) {
		switch comment := l.text[len(withoutComment(l.text, true)):]; {
		case strings.TrimSpace(comment) == "":
		case l.number == 1:
			kept.WriteString(" " + strings.TrimSpace(comment))
		default:
			kept.WriteString(newline + strings.TrimSpace(comment))
		}
	}
	return kept.String()
}

func appendText(text, appendix, newline string) string {
	appendix = strings.Trim(strings.ReplaceAll(appendix, "\r\n", "\n"), "\n")
	if appendix == "" {
		return text
	}
	if !strings.HasSuffix(text, "\n") {
		text += newline
	}
	if !strings.HasSuffix(text, newline+newline) {
		text += newline
	}
	return text + strings.ReplaceAll(appendix, "\n", newline) + newline
}
