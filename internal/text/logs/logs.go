// Package logs groups the lines of a log into faults, in time linear in its length and in bounded memory.
//
// Each line is read by itself (output.ReadAlone), on every core. Lines that differ only in their digits
// share one reading, so most cost no more than a hash. Then the lines are taken in order: a trace, or an
// error with its hints and its footer, becomes one event. Events whose messages have the same output.Form are one
// Group. Lines that report no trouble are grouped too, since a note may quote them.
package logs

import (
	"strings"

	"fieldnotes/internal/text/colour"
	"fieldnotes/internal/text/output"
)

const (
	// MostFaults is how many groups that report trouble a Log keeps. It counts the rest.
	MostFaults = 1000
	mostQuiet  = 10_000
	// NearLines is how close two errors must stand to be parts of one failure.
	NearLines = 20
	// mostNames is how many groups may have one wording. Further names all go to one more.
	mostNames = 20
)

// Place is a line of a file, counted from 1.
type Place struct {
	File string
	Line int
}

// Group is a message with all its repeats.
type Group struct {
	// Key stands for its form, and Wording for that form without its names.
	Key, Wording uint64
	// Part is output.Fault, Caution or Quiet.
	Part output.Part
	// Headline is the line that names it, as first written, and Entry that line as read.
	Headline string
	Entry    output.Entry
	// Lines are the lines of its first event.
	Lines []string
	Count int
	// First is where the headline first stands, and LastLine where it last does in that file.
	First    Place
	LastLine int
	// Began and Ended count, through all files, the lines up to the start of its first event and the end of its last.
	Began, Ended int

	// Footer is what said, after one of its events, that the command has failed. It is in no Log's Groups.
	Footer *Group

	// headlineAt is how many lines into an event the headline stands.
	headlineAt int
}

// Log is the groups of all that has been read into it.
type Log struct {
	// Groups are in the order in which they first appeared.
	Groups []*Group
	// Lines counts the lines read, Stamped those that have a time, and Binary those that are no text.
	Lines, Stamped, Binary int
	// Ungrouped counts the faults that came after MostFaults others.
	Ungrouped int
	// Found is the one event that has the line with the number Wanted, if that is set.
	Wanted int
	Found  *Group

	byKey         map[uint64]*Group
	names         map[uint64]int
	faults, quiet int
	latest        latestFault
	open          []*event
	spare         []*event
	readers       []*reader
}

// New returns an empty Log.
func New() *Log { return &Log{byKey: map[uint64]*Group{}, names: map[uint64]int{}} }

// Of returns the groups of a text.
func Of(text string) *Log {
	l := New()
	l.take(l.reader(0).read(nil, text), &Place{})
	l.Flush()
	return l
}

// count adds an event, or a quiet line, to its group.
func (l *Log) count(e *event) {
	last := e.lines[len(e.lines)-1]
	if l.Wanted >= e.lines[0].number && l.Wanted <= e.end && (l.Found == nil || e.has(l.Wanted)) {
		l.Found = e.group()
	}
	key, wording, part := e.identity()
	if part == output.Footer && l.endsLatest(e) {
		return
	}
	if part == output.Heading || part == output.Footer {
		part = output.Fault
	}
	g := l.byKey[key]
	if g == nil && l.names[wording] >= mostNames {
		key = wording
		g = l.byKey[key]
	}
	if g == nil {
		if !l.makeRoom(part) {
			return
		}
		g = e.group()
		g.Key, g.Wording, g.Part = key, wording, part
		l.Groups, l.byKey[key] = append(l.Groups, g), g
		l.names[wording]++
	}
	g.add(e.file, min(e.lines[0].number+g.headlineAt, last.number), last.serial)
	if part == output.Quiet {
		last.quiet = g
	}
	if part == output.Fault {
		l.latest = latestFault{g, e.source, e.last}
		if last.part == output.Footer && len(e.lines) > 1 {
			g.noteFooter(&event{file: e.file, lines: []numberedLine{last}})
		}
	}
}

func (g *Group) add(file string, line, serial int) {
	g.Count, g.Ended = g.Count+1, serial
	if file == g.First.File {
		g.LastLine = line
	}
}

// latestFault is where the last event of a Fault ended.
type latestFault struct {
	*Group
	source uint64
	last   int
}

// endsLatest gives an event that is all footer to the fault before it, if that is near.
func (l *Log) endsLatest(e *event) bool {
	first := e.lines[0]
	isNear := l.latest.Group != nil && e.source == l.latest.source && first.serial-l.latest.last <= footerReach
	if first.ofService || !isNear || first.wording == l.latest.Wording {
		return false
	}
	l.latest.last = e.last
	l.latest.noteFooter(e)
	return true
}

func (g *Group) noteFooter(e *event) {
	if g.Footer == nil {
		g.Footer = e.group()
		g.Footer.Key, g.Footer.Wording, _ = e.identity()
		g.Footer.Part, g.Footer.LastLine = output.Fault, g.Footer.First.Line
	}
	g.Footer.Count++
}

func (l *Log) makeRoom(part output.Part) bool {
	switch {
	case part == output.Quiet:
		l.quiet++
		return l.quiet <= mostQuiet
	case l.faults == MostFaults:
		l.Ungrouped++
		return false
	}
	l.faults++
	return true
}

// IsNear reports whether the first events of two groups are within NearLines of each other.
func (g *Group) IsNear(other *Group) bool {
	return max(g.Began-other.Began-len(other.Lines), other.Began-g.Began-len(g.Lines)) <= NearLines
}

// Text is the lines of the group's first event.
func (g *Group) Text() string { return strings.Join(g.Lines, "\n") }

// Plain is Text without a terminal's codes.
func (g *Group) Plain() string { return colour.StripAll(g.Text()) }

// Has reports whether a line is among those of the first event.
func (g *Group) Has(line string) bool { return strings.Contains(g.Plain(), strings.TrimSpace(line)) }

// Messages is Text without what loggers have put before each line.
func (g *Group) Messages() string {
	messages := make([]string, len(g.Lines))
	for i, line := range g.Lines {
		messages[i] = output.ReadEntry(line).Message
	}
	return strings.Join(messages, "\n")
}
