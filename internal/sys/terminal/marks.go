package terminal

import (
	"bytes"
	"strings"
)

// A mark is an OSC 133 sequence that carries a session's token at both ends, so that any text may
// lie between them:
//
//	ESC ] 133 ; fieldnotes=TOKEN ; KIND FIELD… TOKEN BEL
//
// The byte 31 starts each field. Output cannot forge a mark, since no program is told the token.
// Sequences without it belong to the terminal's own integration or to another session, and are passed on.
const (
	fieldStart  = "\x1f"
	longestMark = 1 << 20
)

func markStart(token string) string { return "\x1b]133;fieldnotes=" + token + ";" }

func markEnd(token string) string { return token + "\a" }

// Mark is one of our own marks.
type Mark struct {
	Kind   string
	Fields []string
}

// Field returns the field at this place, or "" if the mark has fewer.
func (m Mark) Field(at int) string {
	if at >= len(m.Fields) {
		return ""
	}
	return m.Fields[at]
}

// markScanner takes our marks out of a stream, however that is cut into pieces.
type markScanner struct {
	start, end []byte
	text       func([]byte)
	mark       func(Mark)
	// held may be the start of a mark. A terminal would show nothing of it yet either.
	held []byte
}

func newMarkScanner(token string, text func([]byte), mark func(Mark)) *markScanner {
	return &markScanner{start: []byte(markStart(token)), end: []byte(markEnd(token)), text: text, mark: mark}
}

func (s *markScanner) scan(data []byte) {
	if len(s.held) > 0 {
		data, s.held = append(s.held, data...), nil
	}
	for {
		before, rest, started := bytes.Cut(data, s.start)
		if !started {
			s.hold(data, len(data)-s.startedMark(data))
			return
		}
		body, after, ended := bytes.Cut(rest, s.end)
		if !ended && len(rest) < longestMark {
			s.hold(data, len(before))
			return
		}
		s.text(before)
		// Ctrl-C makes a terminal drop its pending output, so a mark may have lost its end.
		if next := bytes.Index(body, s.start); next >= 0 {
			data = rest[next:]
			continue
		}
		if ended {
			fields := strings.Split(strings.ReplaceAll(string(body), "\r\n", "\n"), fieldStart)
			s.mark(Mark{Kind: fields[0], Fields: fields[1:]})
		}
		data = after
	}
}

// hold passes on data up to at, and keeps the rest for the next piece.
func (s *markScanner) hold(data []byte, at int) {
	s.text(data[:at])
	s.held = bytes.Clone(data[at:])
}

// startedMark returns how many bytes at the end of data are the first of a mark.
func (s *markScanner) startedMark(data []byte) int {
	tail := data[max(0, len(data)-len(s.start)):]
	if at := bytes.LastIndexByte(tail, s.start[0]); at >= 0 && bytes.HasPrefix(s.start, tail[at:]) {
		return len(tail) - at
	}
	return 0
}
