package review

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"fieldnotes/internal/textfile"
)

// ReadDocument reads a Markdown or text file. Each "#" heading starts a section, which takes in
// the deeper ones below it; its id is its title in lower case with dashes.
func ReadDocument(data []byte) (*Content, error) {
	c := &Content{Text: textfile.Read(data)}
	if strings.ContainsRune(c.Text, 0) {
		return nil, errors.New("it is not a text file")
	}
	var unclosed [7]int // by level, the position in Sections plus one
	uses, fence, offset := map[string]int{}, "", 0
	for line := range strings.Lines(c.Text) {
		start, trimmed := offset, strings.TrimSpace(line)
		offset += len(line)
		level := len(line) - len(strings.TrimLeft(line, "#"))
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"):
			fence = trimmed[:3]
		case level >= 1 && level < len(unclosed) && strings.HasPrefix(trimmed[level:], " "):
			for deeper := level; deeper < len(unclosed); deeper++ {
				if at := unclosed[deeper]; at > 0 {
					c.Sections[at-1].End, unclosed[deeper] = start, 0
				}
			}
			title := strings.TrimSpace(trimmed[level:])
			id := headingID(title)
			if uses[id]++; uses[id] > 1 {
				id = fmt.Sprintf("%s-%d", id, uses[id])
			}
			c.Sections = append(c.Sections, Section{id, title, start, len(c.Text)})
			unclosed[level] = len(c.Sections)
		}
	}
	return c, nil
}

func headingID(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	if len(words) == 0 {
		return title
	}
	return strings.Join(words, "-")
}
