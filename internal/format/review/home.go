package review

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"fieldnotes/internal/text/markdown"
)

// Headings returns the titles of the sections that hold an offset in Text, the outermost first.
func (c *Content) Headings(offset int) (titles []string) {
	for _, s := range c.Sections {
		if s.Start <= offset && offset < s.End {
			titles = append(titles, s.Title)
		}
	}
	return titles
}

func (c *Content) where(fits func(Section) bool) []Section {
	return slices.DeleteFunc(slices.Clone(c.Sections), func(s Section) bool { return !fits(s) })
}

// Homes returns the sections that may be the one that a note names. A heading's id changes when a namesake
// is added or removed, so the headings that the note has recorded, if any, come first.
func (c *Content) Homes(id string, headings []string) []Section {
	if len(headings) == 0 {
		if named, known := c.Section(id); known {
			return c.where(func(s Section) bool { return s.ID == named.ID })
		}
		return c.where(func(s Section) bool { return id != "" && headingID(s.Title) == id })
	}
	alike := func(a, b string) bool { return headingID(a) == headingID(b) }
	last := func(titles []string, count int) []string { return titles[max(0, len(titles)-count):] }
	// The outer headings may have been reworded, but the parent is what tells namesakes apart.
	for _, count := range []int{markdown.Deepest * 2, min(2, len(headings))} {
		homes := c.where(func(s Section) bool {
			return alike(s.Title, headings[len(headings)-1]) &&
				slices.EqualFunc(last(c.Headings(s.Start), count), last(headings, count), alike)
		})
		if len(homes) > 0 {
			return homes
		}
	}
	return nil
}

// Rehomed returns the one section that a note without Homes has had, if only the headings around it have changed:
// one above it was reworded or added, or they were numbered anew.
func (c *Content) Rehomed(id string, headings []string) []Section {
	// The id names the parent only if the section had a namesake, which the parent must still tell it from.
	path := strings.Split(id, "/")
	if len(headings) > 0 {
		path[len(path)-1] = headings[len(headings)-1]
	}
	isNamed := func(name string) func(string) bool {
		return func(title string) bool { return unnumbered(title) == unnumbered(name) }
	}
	homes := c.where(func(s Section) bool {
		if id == "" || !isNamed(path[len(path)-1])(s.Title) {
			return false
		}
		above := c.Headings(s.Start)
		above = above[:len(above)-1]
		hasParent := len(path) == 1 || slices.ContainsFunc(above, isNamed(path[len(path)-2]))
		return hasParent && !slices.ContainsFunc(above, func(title string) bool { return c.succeeds(title, headings) })
	})
	if len(homes) != 1 {
		return nil
	}
	return homes
}

// succeeds reports whether a heading differs from one of the earlier headings only in its number, as "Version 1.2"
// does from "Version 1.1". It is false for the document's own title.
func (c *Content) succeeds(title string, earlier []string) bool {
	first := c.Sections[0]
	isTitle := first.Title == title && first.End == len(c.Text)
	return !isTitle && slices.ContainsFunc(earlier, func(old string) bool {
		return pattern(old) == pattern(title) && unnumbered(old) != unnumbered(title)
	})
}

// numbering matches the "2-1-" or "step-2-" of a heading's id, if a name follows.
var numbering = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\pL+-)?(?:\d\d?-)+(\pL\D*)$`) })

// unnumbered returns a heading's id without its numbering.
func unnumbered(title string) string { return numbering().ReplaceAllString(headingID(title), "$1") }

// pattern is what the titles of a series have in common.
func pattern(title string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// InSeries reports whether two lists of headings lead to like parts of a series, such as two releases in a
// changelog: they differ, and yet end in the same title or part at titles that differ only in their numbers.
func InSeries(a, b []string) bool {
	if len(a) == 0 || len(b) == 0 || slices.Equal(a, b) {
		return false
	}
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] && pattern(a[i]) == pattern(b[i]) {
			return true
		}
	}
	return pattern(a[len(a)-1]) == pattern(b[len(b)-1])
}
