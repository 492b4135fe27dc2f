package plain

import (
	"bytes"
	"slices"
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
	// spare is where tail starts again when it is full, so that a long stream makes no garbage.
	spare []byte
}

func (e *EndsBuffer) Write(data []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.written += len(data)
	room := min(len(data), e.Head-len(e.head))
	if len(e.tail) >= e.Tail && len(e.tail)+len(data) > cap(e.tail) {
		e.spare = append(slices.Grow(e.spare[:0], 4*e.Tail), e.tail...)
		e.tail = e.spare
	}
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
