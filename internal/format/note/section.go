package note

import (
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/text/markdown"
	"fieldnotes/internal/text/plain"
)

// Section is one fault of a file that describes many, or else a whole note.
type Section struct {
	// Heading is "" for a whole note, and for what comes before the first fault.
	Heading string
	// Start and End are offsets into the note's Body. From Start to BodyAt there are only headings:
	// its own, and those of the categories that it is the first of.
	Start, BodyAt, End int
	// Fix is the start of the section's fix, or "".
	Fix string

	headingAt int
}

// cut is where a section starts: at a mark, under a heading.
type cut struct {
	at      int
	heading string
}

// Sections cuts the body into faults. There is at least one section, and each line is in exactly one.
func (n *Note) Sections() []Section {
	marks := n.marks()
	cuts := n.cuts(marks)
	sections := make([]Section, 0, len(cuts))
	start := 0
	for i, c := range cuts {
		next, end := len(marks), len(n.Body)
		if i+1 < len(cuts) {
			next = cuts[i+1].at
			end = marks[next].start
		}
		own := marks[c.at:next]
		s := Section{Heading: plain.Shorten(plain.Fold(c.heading), MaxTitle), Start: start, End: end}
		s.headingAt = own[0].start
		isNamedByText, followsText := own[0].role&symptom != 0, start == 0 && marks[0].hasText
		s.BodyAt = own[0].bodyAt
		if isNamedByText || followsText {
			s.BodyAt = start
		}
		// A category's heading is no answer by itself. Nor is the top of a file that takes its title from a fault.
		isEmpty := !slices.ContainsFunc(own, func(m mark) bool { return m.hasText })
		if next < len(marks) {
			isCategory := i > 0 && isEmpty && marks[next].level > own[0].level
			takesTitle := n.Get("title") == "" && plain.Fold(marks[next].name) == n.Title
			startsFile := end == 0 && n.BodyLine == 1
			if isCategory || (i == 0 && (takesTitle || startsFile)) {
				continue
			}
		}
		title := n.Title
		if i > 0 {
			title = c.heading
		}
		s.Fix, start = n.fixAmong(own, end, title), end
		sections = append(sections, s)
	}
	return sections
}

// cuts returns where the sections start. The first starts at the top, and has no heading.
func (n *Note) cuts(marks []mark) []cut {
	cuts := []cut{{}}
	if n.Type == TypePatch { // its checks and its verdict are the whole file's
		return cuts
	}
	// The file's name may say that there are many faults, where the title does not.
	name := n.Title
	if !namesCollection(name) && n.Date == "" {
		name = path.Base(n.ID)
	}
	root := outline(name, marks, len(n.Body))
	topics := cutter{dated: n.Date != "" || n.Get("summary") != ""}.cuts(root, true)
	// A heading that spans the whole file is its title.
	for t := root; len(topics) > 0 && len(t.children) == 1 && t.parts == 0; t = t.children[0] {
		topics = topics[1:]
	}
	for _, t := range topics {
		cuts = append(cuts, cut{t.at, t.name})
	}
	return n.withRepeats(cuts, marks)
}

// withRepeats adds the faults that have no heading of their own: a symptom and its fix, several times over.
func (n *Note) withRepeats(cuts []cut, marks []mark) (all []cut) {
	for i, c := range cuts {
		end := len(marks)
		if i+1 < len(cuts) {
			end = cuts[i+1].at
		}
		var pairs []cut
		opener := 0
		for at := c.at + 1; at < end; at++ {
			switch m := &marks[at]; {
			case m.role == symptom && opener == 0 && (pairs == nil || isRepeat(m, &marks[pairs[0].at])):
				opener = at
			case m.role&fix != 0 && opener > 0:
				pairs, opener = append(pairs, cut{opener, n.firstLine(&marks[opener])}), 0
			}
		}
		all = append(all, c)
		switch {
		case len(pairs) < 2:
		case i == 0 || namesCollection(c.heading) || !marks[c.at].hasText:
			all = append(all, pairs...)
		default:
			all = append(all, pairs[1:]...)
		}
	}
	return all
}

func isRepeat(m, first *mark) bool {
	return m.level == first.level && firstWord(m.name) == firstWord(first.name)
}

// firstLine returns the first line of text after a mark, to stand in for a heading.
func (n *Note) firstLine(m *mark) string {
	const longest = 120
	for l := range n.syntax.Lines(n.Body[m.bodyAt:]) {
		line := strings.Trim(l.Text, " \t*_>")
		isFence := l.Fenced && (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"))
		if !isFence && !markdown.IsBreak(line) {
			return plain.Shorten(line, longest)
		}
	}
	return m.name
}
