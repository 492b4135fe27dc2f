package review

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/textfile"
)

// ReadDocument reads a Markdown or text file. Each heading starts a section, which takes in the deeper ones below
// it; its id is its title in lower case with dashes, and if it has a namesake, its parent's comes first: mac/install.
func ReadDocument(data []byte) (*Content, error) {
	c := &Content{Text: textfile.Read(data)}
	if strings.ContainsRune(c.Text, 0) {
		return nil, errors.New("it is not a text file")
	}
	var plain, all []markdown.Line
	bodyAt := afterFrontmatter(c.Text)
	for l := range markdown.Lines(c.Text[bodyAt:]) {
		l.Start += bodyAt
		if l.Level == 0 {
			continue
		}
		all = append(all, l)
		if !l.Underlined && c.Text[l.Start] == '#' {
			plain = append(plain, l)
		}
	}
	// Stored notes name the sections that lines starting with "#" make. So an underlined or indented heading is
	// laid over those, and changes neither the id nor the extent of any.
	c.Sections = sectionsOf(plain, len(c.Text))
	starts, ids := map[int]bool{}, map[string]bool{}
	for _, s := range c.Sections {
		starts[s.Start], ids[s.ID], ids[s.path] = true, true, true
	}
	for _, s := range sectionsOf(all, len(c.Text)) {
		if starts[s.Start] {
			continue
		}
		for id, n := s.ID, 2; ids[s.ID]; n++ {
			s.ID = fmt.Sprintf("%s-%d", id, n)
		}
		s.path, s.overlaid, ids[s.ID] = s.ID, true, true
		c.Sections = append(c.Sections, s)
	}
	slices.SortFunc(c.Sections, func(a, b Section) int { return a.Start - b.Start })
	return c, nil
}

func afterFrontmatter(text string) int {
	for _, fence := range []string{"---\n", "+++\n"} {
		if end := strings.Index(text, "\n"+fence); end >= 0 && strings.HasPrefix(text, fence) {
			return end + 1 + len(fence)
		}
	}
	return 0
}

// sectionsOf returns a section for each heading of a text of the given size.
func sectionsOf(headings []markdown.Line, size int) (sections []Section) {
	var unclosed [markdown.Deepest + 1]int // by level, the position in sections plus one
	uses := map[string]int{}
	for _, h := range headings {
		for deeper := h.Level; deeper < len(unclosed); deeper++ {
			if at := unclosed[deeper]; at > 0 {
				sections[at-1].End, unclosed[deeper] = h.Start, 0
			}
		}
		id := headingID(h.Text)
		path := id
		if parent := slices.Max(unclosed[:h.Level]); parent > 0 {
			path = sections[parent-1].ID + "/" + id
		}
		uses[id]++
		sections = append(sections, Section{ID: id, Title: h.Text, Start: h.Start, End: size, path: path})
		unclosed[h.Level] = len(sections)
	}
	tellNamesakesApart(sections, uses)
	return sections
}

// tellNamesakesApart numbers only those that have the same parent too: a number shifts when an
// earlier one is deleted.
func tellNamesakesApart(sections []Section, uses map[string]int) {
	seen := map[string]int{}
	for i, s := range sections {
		if uses[s.ID] == 1 {
			continue
		}
		seen[s.path]++
		if seen[s.path] > 1 {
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
