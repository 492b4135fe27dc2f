package markdown

import "strings"

// Callout is the first line of a box that is set off from the text, in any of the usual spellings:
// "> [!TIP] Title", ":::tip Title", `!!! tip "Title"` or ".. tip:: Title".
type Callout struct{ Kind, Title string }

// CalloutOf reads a trimmed line as the start of a callout.
func CalloutOf(content string) (c Callout, ok bool) {
	var rest string
	switch {
	case strings.HasPrefix(content, ">"):
		if rest, ok = strings.CutPrefix(strings.TrimLeft(content, "> "), "[!"); ok {
			c.Kind, c.Title, ok = strings.Cut(rest, "]")
			c.Title = strings.TrimLeft(c.Title, "+-")
		}
	case strings.HasPrefix(content, ".. "):
		c.Kind, c.Title, ok = strings.Cut(content[len(".. "):], "::")
	case strings.HasPrefix(content, ":::"), strings.HasPrefix(content, "!!!"), strings.HasPrefix(content, "???"):
		rest = strings.TrimLeft(content, ":!?+ {")
		end := strings.IndexAny(rest+" ", " [{}")
		c, ok = Callout{rest[:end], strings.Trim(rest[end:], ` "[]{}`)}, end > 0
	}
	c.Title = strings.TrimSpace(c.Title)
	return c, ok
}

// BoxBody returns what a callout or a block quote holds below its first line, without the signs or the
// indentation of the box. The text starts with that first line.
func BoxBody(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	first = strings.TrimSpace(first)
	var body strings.Builder
	margin := ""
	for line := range strings.Lines(rest) {
		content, inside := strings.TrimSpace(line), true
		switch {
		case strings.HasPrefix(first, ">"):
			line, inside = strings.CutPrefix(strings.TrimLeft(line, " "), ">")
			line = strings.TrimPrefix(line, " ")
		case strings.HasPrefix(first, ":::"):
			inside = !strings.HasPrefix(content, ":::") || !isRun(content)
		case content != "":
			if margin == "" {
				margin = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
			}
			line, inside = strings.TrimPrefix(line, margin), indentOf(line) > 0
		}
		if !inside {
			break
		}
		body.WriteString(line)
	}
	return body.String()
}
