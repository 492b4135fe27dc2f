package note

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/textfile"
)

// Section returns the section that name stands for: a heading, a unique part of one, or "L" and a line of the file.
// The faults are asked first, and then every heading. The error lists what could have been named.
func (n *Note) Section(name string) (Section, error) {
	faults := slices.DeleteFunc(n.Sections(), func(s Section) bool { return s.Heading == "" })
	headings := n.headings()
	line, _ := strconv.Atoi(strings.TrimPrefix(name, "L"))
	atLine, hasLine := n.SectionAt(line)
	wanted := letters(name)
	for _, fits := range []func(Section) bool{
		func(s Section) bool { return s.Heading == plain.Fold(name) },
		func(s Section) bool { return wanted != "" && letters(s.Heading) == wanted },
		func(s Section) bool { return hasLine && name[0] == 'L' && s == atLine },
		func(s Section) bool { return wanted != "" && strings.Contains(letters(s.Heading), wanted) },
	} {
		for _, among := range [][]Section{faults, headings} {
			found := slices.DeleteFunc(slices.Clone(among), func(s Section) bool { return !fits(s) })
			if len(found) == 1 {
				return found[0], nil
			}
			if len(found) > 1 {
				return Section{}, fmt.Errorf("%q fits %d headings; name one by its line, as in #L%d: %s",
					name, len(found), n.headingLine(found[0]), n.list(found))
			}
		}
	}
	if len(faults) == 0 {
		faults = headings
	}
	if len(faults) == 0 {
		return Section{}, fmt.Errorf("it has no headings; leave out %q", "#"+name)
	}
	return Section{}, fmt.Errorf("it has no heading %q; its headings are %s", plain.Shorten(name, 200), n.list(faults))
}

// SectionAt returns the fault that holds a line of the file, if the file has many.
func (n *Note) SectionAt(line int) (Section, bool) {
	next := n.BodyLine
	for _, s := range n.Sections() {
		next += strings.Count(strings.TrimSuffix(n.Body[s.Start:s.End], "\n"), "\n") + 1
		if line < next {
			return s, line > 0 && s.Heading != ""
		}
	}
	return Section{}, false
}

// headings returns a section for every heading, each with the deeper ones below it.
func (n *Note) headings() (sections []Section) {
	marks := n.marks()
	for i, m := range marks {
		if m.level == 0 || m.level == labelLevel {
			continue
		}
		next, end := len(marks), len(n.Body)
		if after := slices.IndexFunc(marks[i+1:], func(other mark) bool { return other.level <= m.level }); after >= 0 {
			next = i + 1 + after
			end = marks[next].start
		}
		sections = append(sections, Section{
			Heading: plain.Fold(m.name), Start: m.start, BodyAt: m.bodyAt, End: end, headingAt: m.start,
			Fix: n.fixAmong(marks[i:next], end, ""),
		})
	}
	return sections
}

func (n *Note) headingLine(s Section) int {
	return n.BodyLine - 1 + textfile.LineAt(n.Body, s.headingAt)
}

func (n *Note) list(sections []Section) string {
	const most, longest = 60, 100
	var names []string
	for _, s := range sections[:min(len(sections), most)] {
		names = append(names, fmt.Sprintf("%q (L%d)", plain.Shorten(s.Heading, longest), n.headingLine(s)))
	}
	if more := len(sections) - most; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

// letters returns a heading's letters and digits in lower case, which a link to it has too.
func letters(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}
