package plain

import "sync"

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
}

func (e *EndsBuffer) Write(data []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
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
