package terminal

import "bytes"

// A mark is an OSC 133 sequence that carries a session's token:
//
//	ESC ] 133 ; KIND ; fieldnotes=TOKEN ; DETAIL BEL
//
// Output cannot forge one, since no program is told the token. Marks without it belong to the
// terminal's own integration or to another session, and are passed on.
const (
	markStart   = "\x1b]133;"
	longestMark = 8 << 10
)

// Mark is one of our own marks.
type Mark struct{ Kind, Detail string }

// markScanner takes our marks out of a stream, however that is cut into pieces.
type markScanner struct {
	token string
	text  func([]byte)
	mark  func(Mark)
	// held may be the start of a mark. A terminal would show nothing of it yet either.
	held []byte
}

func (s *markScanner) signature() string { return ";fieldnotes=" + s.token + ";" }

func (s *markScanner) spell(kind string) string { return markStart + kind + s.signature() + "\a" }

func (s *markScanner) scan(data []byte) {
	if len(s.held) > 0 {
		data, s.held = append(s.held, data...), nil
	}
	for from := 0; ; {
		at := bytes.Index(data[from:], []byte(markStart))
		if at < 0 {
			s.hold(data, len(data)-startedMark(data))
			return
		}
		at += from
		from = at + len(markStart)
		body := data[from:min(len(data), from+longestMark)]
		end := bytes.IndexFunc(body, func(r rune) bool { return r < ' ' })
		if end < 0 && len(body) < longestMark {
			s.hold(data, at)
			return
		}
		if end < 0 || body[end] != '\a' {
			continue
		}
		if kind, detail, ours := bytes.Cut(body[:end], []byte(s.signature())); ours {
			s.text(data[:at])
			s.mark(Mark{string(kind), string(detail)})
			data, from = data[from+end+1:], 0
		}
	}
}

// hold passes on data up to at, and keeps the rest for the next piece.
func (s *markScanner) hold(data []byte, at int) {
	s.text(data[:at])
	s.held = bytes.Clone(data[at:])
}

// startedMark returns how many bytes at the end of data are the first of markStart.
func startedMark(data []byte) int {
	for n := len(markStart) - 1; n > 0; n-- {
		if bytes.HasSuffix(data, []byte(markStart[:n])) {
			return n
		}
	}
	return 0
}
