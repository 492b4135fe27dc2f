package review

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/textfile"
)

// ReadDocument reads a Markdown or text file. Each "#" heading starts a section, which takes in
// the deeper ones below it; its id is its title in lower case with dashes, and if it has a namesake,
// its parent's comes first: mac/install.
func ReadDocument(data []byte) (*Content, error) {
	c := &Content{Text: textfile.Read(data)}
	if strings.ContainsRune(c.Text, 0) {
		return nil, errors.New("it is not a text file")
	}
	var unclosed [7]int // by level, the position in Sections plus one
	uses, fence, offset := map[string]int{}, "", 0
	frontmatter := func(mark string) bool {
		return strings.HasPrefix(c.Text, mark+"\n") && strings.Contains(c.Text, "\n"+mark+"\n")
	}
	for line := range strings.Lines(c.Text) {
		start, trimmed := offset, strings.TrimSpace(line)
		offset += len(line)
		level := len(line) - len(strings.TrimLeft(line, "#"))
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") || (start == 0 && (frontmatter("---") || frontmatter("+++"))):
			fence = trimmed[:3]
		case level >= 1 && level < len(unclosed) && strings.HasPrefix(trimmed[level:], " "):
			for deeper := level; deeper < len(unclosed); deeper++ {
				if at := unclosed[deeper]; at > 0 {
					c.Sections[at-1].End, unclosed[deeper] = start, 0
				}
			}
			title := strings.TrimSpace(trimmed[level:])
			id := headingID(title)
			path := id
			if parent := slices.Max(unclosed[:level]); parent > 0 {
				path = c.Sections[parent-1].ID + "/" + id
			}
			uses[id]++
			c.Sections = append(c.Sections, Section{id, title, start, len(c.Text), path})
			unclosed[level] = len(c.Sections)
		}
	}
	tellNamesakesApart(c.Sections, uses)
	return c, nil
}

// tellNamesakesApart numbers only those that have the same parent too: a number shifts when an
// earlier one is deleted.
func tellNamesakesApart(sections []Section, uses map[string]int) {
	seen := map[string]int{}
	for i, s := range sections {
		if uses[s.ID] == 1 {
			continue
		}
		if seen[s.path]++; seen[s.path] > 1 {
			sections[i].path = fmt.Sprintf("%s-%d", s.path, seen[s.path])
		}
		sections[i].ID = sections[i].path
	}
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
