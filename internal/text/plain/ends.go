package plain

import (
	"bytes"
	"sync"
)

// Ends returns text, or if that is longer than twice size, its first and last size bytes with gap
// between them. A cut may split a character.
func Ends(text string, size int, gap string) string {
	if len(text) <= 2*size {
		return text
	}
	return text[:size] + gap + text[len(text)-size:]
}

// EndsBuffer keeps the first Head and the last Tail bytes of a stream of any length. Several
// goroutines may write to it.
type EndsBuffer struct {
	Head, Tail int

	mu         sync.Mutex
	head, tail []byte
	written    int
}

func (e *EndsBuffer) Write(data []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.written += len(data)
	room := min(len(data), e.Head-len(e.head))
	e.head, e.tail = append(e.head, data[:room]...), append(e.tail, data[room:]...)
	e.tail = e.tail[max(0, len(e.tail)-e.Tail)&^1:] // an even count goes, so that UTF-16 stays aligned
	return len(data), nil
}

func (e *EndsBuffer) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return string(e.head) + string(e.tail)
}

// WholeLines is String without the two lines that the gap has torn, which may hold half a secret.
func (e *EndsBuffer) WholeLines() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.written == len(e.head)+len(e.tail) {
		return string(e.head) + string(e.tail)
	}
	_, tail, _ := bytes.Cut(e.tail, []byte("\n"))
	return string(e.head[:bytes.LastIndexByte(e.head, '\n')+1]) + string(tail)
}
