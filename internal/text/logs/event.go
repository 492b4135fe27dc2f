package logs

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/output"
)

const (
	// reach is how many lines may stand between an error and its footer, or a heading and its error.
	reach = 12
	// footerReach is how far a script's last word may stand from the fault that it follows, with other steps between.
	footerReach = 30
	// mostLines is how many lines of an event are kept. Of a longer trace, the first and those that are no frames.
	mostLines = 60
	// mostOpen is how many sources may be in the middle of an event.
	mostOpen = 8
)

// numberedLine has a line's number in its file, and its serial number among the lines of all files.
type numberedLine struct {
	line
	number, serial int
}

// event is one occurrence of a fault: its lines, from one source.
type event struct {
	file   string
	source uint64
	lines  []numberedLine
	// last is the serial number of its last line, and gap counts the source's quiet lines since.
	last, gap int
	// end is the number of its last line.
	end int
	// awaits says that the line which names the fault is still to come.
	awaits bool
}

// take adds lines that follow the one at a place, and moves that on.
func (l *Log) take(lines []line, at *Place) {
	if len(l.open) > 0 && l.open[0].file != at.File {
		l.Flush()
	}
	if at.Line == 0 {
		l.latest = latestFault{}
	}
	for _, next := range lines {
		if !next.sameNumber {
			at.Line++
			l.Lines++
		}
		if next.shape == nil {
			continue
		}
		if next.binary {
			l.Binary++
			continue
		}
		if next.stamped {
			l.Stamped++
		}
		if g := next.quiet; g != nil && len(l.open) == 0 && at.Line != l.Wanted { // as nearly all lines are
			g.add(at.File, at.Line, l.Lines)
			continue
		}
		l.add(numberedLine{next, at.Line, l.Lines}, at.File)
	}
}

func (l *Log) add(p numberedLine, file string) {
	e := l.eventOf(p)
	if e != nil && e.takes(p) {
		e.append(p)
		return
	}
	if e != nil && p.part != output.Quiet && p.part != output.Sequel {
		l.end(e)
	} else if e != nil {
		e.gap++
	}
	switch p.part {
	case output.Prompt, output.Sequel:
	case output.Quiet:
		l.count(&event{file: file, lines: []numberedLine{p}, end: p.number})
	default:
		l.begin(p, file)
	}
}

// eventOf returns the open event that a line may belong to, and ends those that are too far behind.
func (l *Log) eventOf(p numberedLine) *event {
	for len(l.open) > 0 && (p.serial-l.open[0].last > reach || len(l.open) > mostOpen) {
		l.end(l.open[0])
	}
	for _, e := range slices.Backward(l.open) {
		// A line without a prefix may go on from any line.
		if e.source == p.source || !p.stamped && p.source == 0 {
			return e
		}
	}
	return nil
}

func (l *Log) begin(p numberedLine, file string) {
	if len(l.spare) == 0 {
		l.spare = append(l.spare, &event{})
	}
	e := l.spare[len(l.spare)-1]
	*e = event{file: file, source: p.source, lines: e.lines[:0]}
	e.append(p)
	l.open, l.spare = append(l.open, e), l.spare[:len(l.spare)-1]
}

func (l *Log) end(e *event) {
	l.count(e)
	clear(e.lines) // they hold on to the text that was read with them
	l.open, l.spare = slices.DeleteFunc(l.open, func(open *event) bool { return open == e }), append(l.spare, e)
}

// Flush ends the events that a further line could have added to.
func (l *Log) Flush() {
	for len(l.open) > 0 {
		l.end(l.open[0])
	}
}

func (e *event) append(p numberedLine) {
	if len(e.lines) < mostLines/2 || p.part != output.Sequel && !p.indented {
		e.lines = append(e.lines[:min(len(e.lines), mostLines-1)], p)
	}
	e.last, e.end, e.gap = p.serial, p.number, 0
	if p.part == output.Heading || p.announces && p.part != output.Footer {
		e.awaits = true
	} else if p.part >= output.Footer && !p.indented {
		e.awaits = false
	}
}

func (e *event) has(number int) bool {
	return slices.ContainsFunc(e.lines, func(p numberedLine) bool { return p.number == number })
}

// takes reports whether a line belongs to the event. In doubt it does not, for a row too many costs
// less than a fault that hides in another.
func (e *event) takes(p numberedLine) bool {
	first, previous := e.lines[0], e.lines[len(e.lines)-1]
	adjacent := e.gap == 0
	// What has no prefix, after a line that has one, is the rest of that line's message.
	isRest := adjacent && first.stamped && first.levelled && !p.stamped && p.speaker == 0 && p.part != output.Prompt
	switch {
	case p.levelled && p.ofService && p.part != output.Sequel:
		return adjacent && p.thrown && !previous.thrown && len(e.lines) == 1
	case isRest, p.part == output.Sequel && (adjacent || !p.ofService), p.goesOn && adjacent:
		return true
	case p.part == output.Quiet:
		return adjacent && (p.indented || p.speaker != 0 && p.speaker == previous.speaker && !p.ofService)
	case p.part == output.Prompt, p.part == output.Caution, first.part == output.Caution:
		return false
	case p.part == output.Footer && p.ofService: // it may have failed again, for another reason
		return adjacent && first.part != output.Footer
	case p.part == output.Footer:
		return p.wording != first.wording
	case p.part == output.Heading:
		return adjacent && e.awaits
	case e.awaits, p.indented:
		return true
	}
	// One program goes on about one failure, unless it starts again, with whatever name.
	return adjacent && p.speaker != 0 && p.speaker == previous.speaker && p.wording != first.wording
}

// identity sums the lines that say which fault the event is: its errors or, failing those, whatever it has.
func (e *event) identity() (key, wording uint64, part output.Part) {
	const mostTelling, prime = 3, 0x100000001b3
	for _, p := range e.lines {
		part = max(part, p.part)
	}
	telling := 0
	for _, p := range e.lines {
		if p.part == part && telling < mostTelling {
			key, wording, telling = key*prime+p.form, wording*prime+p.wording, telling+1
		}
	}
	return key, wording, part
}

// group returns a group of which the event is the first.
func (e *event) group() *Group {
	g := &Group{Began: e.lines[0].serial}
	for _, p := range e.lines {
		g.Lines = append(g.Lines, strings.Clone(p.text))
	}
	at := e.headline(g)
	g.Headline, g.Entry = g.Lines[at], output.ReadEntry(g.Lines[at])
	g.First, g.headlineAt = Place{e.file, e.lines[at].number}, e.lines[at].number-e.lines[0].number
	return g
}

// headline returns the place of the line that looks most like the failure, among those of the gravest part.
func (e *event) headline(g *Group) (best int) {
	if len(e.lines) == 1 {
		return 0
	}
	odds := make([]float32, len(e.lines))
	for _, rated := range output.Read(g.Messages()).Lines {
		odds[rated.Index] = rated.LogOdds
	}
	for i, p := range e.lines {
		if p.part > e.lines[best].part || p.part == e.lines[best].part && odds[i] > odds[best] {
			best = i
		}
	}
	return best
}
