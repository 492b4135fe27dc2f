package note

const (
	// manyTopics is more headings of its own than a note about one fault has.
	manyTopics = 8
	// longText is the size, in bytes, above which a text with several subjects is better found by each.
	longText = 6000
)

// topic is a heading that is not the symptom, cause or fix of a fault, with all that stands below it.
type topic struct {
	*mark
	at, end  int // its place among the marks, and the offset at which it ends
	children []*topic
	// parts are those directly below it. beside are those that follow it at its own level or a higher one,
	// which are its own only if its siblings are followed by the same.
	parts, beside role
	// below are the parts that it and its descendants have.
	below role
	// hasPartHeading says that one of parts is a heading, not only a label.
	hasPartHeading bool
	// minor marks a heading such as Links, and one within a part: neither makes a file one of many faults.
	minor bool
	// promised says that its name, or that of the file which it spans, promises many faults.
	promised bool
	// text and code say what it holds before its first child.
	text, code bool
}

// outline arranges the marks of a body of the given size as a tree.
func outline(name string, marks []mark, size int) *topic {
	root := &topic{mark: &mark{name: name}, text: marks[0].hasText, code: marks[0].hasCode}
	open := []*topic{root}
	var part *mark // the last heading of a part, until a heading ends it
	for i := 1; i < len(marks); i++ {
		m := &marks[i]
		for open[len(open)-1].level >= m.level {
			open[len(open)-1].end, open = m.start, open[:len(open)-1]
		}
		parent := open[len(open)-1]
		// A fault's parts may have larger headings than the fault itself, and the next fault is not within them.
		sibling := parent.lastSubject()
		if part != nil && (m.level <= part.level || (sibling != nil && sibling.level == m.level)) {
			part = nil
		}
		if m.role&core == 0 && m.level < labelLevel {
			t := &topic{mark: m, at: i, minor: m.role != 0 || part != nil, text: m.hasText, code: m.hasCode}
			parent.children, open = append(parent.children, t), append(open, t)
			continue
		}
		if m.level == labelLevel && part != nil {
			continue // the heading above has said which part this is
		}
		if m.level < labelLevel && part == nil {
			part = m
		}
		if sibling != nil && m.level < labelLevel {
			sibling.beside |= m.role & core
			continue
		}
		parent.parts |= m.role & core
		parent.hasPartHeading = parent.hasPartHeading || m.level < labelLevel
		parent.text, parent.code = parent.text || m.hasText, parent.code || m.hasCode
	}
	for _, t := range open {
		t.end = size
	}
	root.settle()
	return root
}

// lastSubject returns the last child that is not minor, if only a few minor ones have come since.
func (t *topic) lastSubject() *topic {
	for i := len(t.children) - 1; i >= max(0, len(t.children)-manyTopics); i-- {
		if !t.children[i].minor {
			return t.children[i]
		}
	}
	return nil
}

// settle gives the parts that stand beside the children either to them or to t.
func (t *topic) settle() {
	if t.level == 0 && len(t.children) == 1 && namesCollection(t.name) {
		t.children[0].promised = true
	}
	t.promised = t.promised || namesCollection(t.name)
	var all role
	repeated := false
	for _, child := range t.children {
		repeated = repeated || (all|t.parts)&child.beside&symptom != 0 || all&child.beside != 0
		all |= child.beside
	}
	childrenOwn := repeated || (t.parts == 0 && t.promised)
	for _, child := range t.children {
		if childrenOwn {
			child.parts |= child.beside
		} else if child.beside != 0 {
			t.parts, t.hasPartHeading, child.beside = t.parts|child.beside, true, 0
		}
		child.settle()
		t.below |= child.below
	}
	t.below |= t.parts
}

// tally counts a topic's children by what speaks for their being faults of their own.
type tally struct {
	// subjects have text, and are not minor. Of those, telling ones quote code or have a sentence for a heading.
	subjects, telling int
	// withParts have a part of a fault, and whole ones have both a symptom and a fix.
	withParts, whole int
	// collections are themselves cut into faults.
	collections int
}

func (t *topic) isWhole() bool { return t.below&symptom != 0 && t.below&fix != 0 }

// cutter finds the headings at which the faults of one file start.
type cutter struct {
	// dated says that the file has a note's date or summary, so that it is one fault unless it shows otherwise.
	dated bool
}

// cuts returns the descendants of t that start a section, in order, or nil if t is about one thing.
// top says that t stands for the whole file.
func (c cutter) cuts(t *topic, top bool) []*topic {
	inner := make([][]*topic, len(t.children))
	var count tally
	for i, child := range t.children {
		inner[i] = c.cuts(child, top && len(t.children) == 1)
		count.add(child, inner[i])
	}
	onlyWhole := t.parts&(symptom|fix) != 0 && !c.outgrowsFault(t, count)
	if (onlyWhole && count.whole == 0) || (t.parts&(symptom|fix) == 0 && !c.isCollection(t, count, top)) {
		return nil
	}
	var cuts []*topic
	var last *topic
	for i, child := range t.children {
		isFault := child.isWhole() || inner[i] != nil || (child.below != 0 && child.role == 0)
		belongsAbove := last == nil || last.beside != 0 || child.level > last.level
		switch {
		case onlyWhole && last == nil && !child.isWhole():
		case child.minor && !isFault && belongsAbove:
		default:
			cuts, last = append(append(cuts, child), inner[i]...), child
		}
	}
	return cuts
}

func (count *tally) add(child *topic, inner []*topic) {
	const sentence = 3
	if child.below&(symptom|fix) != 0 {
		count.withParts++
	}
	if child.isWhole() {
		count.whole++
	}
	if len(inner) > 1 && (!child.minor || child.below != 0) {
		count.collections++
	}
	if child.minor || (!child.text && child.children == nil && child.parts == 0) {
		return
	}
	count.subjects++
	if (child.code || len(wordsOf(child.name)) >= sentence) && !isUsualFixWord(firstWord(child.name)) {
		count.telling++
	}
}

// outgrowsFault reports whether a topic that has a symptom or a fix of its own is a collection all the same.
func (c cutter) outgrowsFault(t *topic, count tally) bool {
	onlyIntroduces := t.promised || (!t.hasPartHeading && !c.dated)
	return count.subjects >= manyTopics || (count.withParts > 1 && onlyIntroduces)
}

// isCollection judges a topic that has neither a symptom nor a fix of its own.
func (c cutter) isCollection(t *topic, count tally, top bool) bool {
	switch {
	case count.withParts > 1, count.subjects >= manyTopics:
		return true
	case t.promised && count.subjects > 0:
		return true
	case top && c.dated:
		return len(t.children) == 1 && count.collections == 1
	case count.collections > 0:
		return true
	case count.subjects == 1:
		return !t.text && len(t.children) == 1 // a category with one question
	case count.subjects > 1:
		// A text that quotes an error before its first heading is about that error.
		return !t.text || t.end-t.start > longText || (count.telling > 1 && !t.code)
	}
	return false
}
