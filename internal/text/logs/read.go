package logs

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"sync"
)

// chunkSize is how much text one core takes at a time.
const chunkSize = 512 << 10

// chunk is some whole lines on their way from the input, through a reader, to the groups.
type chunk struct {
	text  string
	lines []line
	read  chan struct{}
}

// Read adds all of an input, whose first line follows the one at a place, and moves the place on. What
// came before an error counts. The last event stays open for the next lines, until Flush.
func (l *Log) Read(input io.Reader, at *Place) (err error) {
	const mostCores = 8
	cores := min(runtime.GOMAXPROCS(0), mostCores)
	unread, inOrder := make(chan *chunk, cores), make(chan *chunk, 2*cores)
	spareLines := sync.Pool{New: func() any { return new([]line) }}
	for core := range cores {
		r := l.reader(core)
		go func() {
			for c := range unread {
				c.lines = r.read(*spareLines.Get().(*[]line), c.text)
				close(c.read)
			}
		}()
	}
	go func() {
		defer close(inOrder)
		defer close(unread)
		err = Chunks(input, chunkSize, func(text string) {
			c := &chunk{text: text, read: make(chan struct{})}
			inOrder <- c
			unread <- c
		})
	}()
	for c := range inOrder {
		<-c.read
		l.take(c.lines, at)
		clear(c.lines)
		spareLines.Put(new(c.lines[:0]))
	}
	return err
}

// Add is Read for some whole lines.
func (l *Log) Add(text string, at *Place) { l.take(l.reader(0).read(nil, text), at) }

// Chunks passes on an input as whole lines, as soon as it has least bytes of them. It keeps only the start of a
// very long line. The last line may lack its end.
func Chunks(input io.Reader, least int, use func(text string)) error {
	buffer := make([]byte, 0, chunkSize+2*longestLine)
	for {
		n, err := input.Read(buffer[len(buffer):cap(buffer)])
		buffer = buffer[:len(buffer)+n]
		if err != nil {
			use(string(buffer))
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		if len(buffer) < least {
			continue
		}
		whole := bytes.LastIndexByte(buffer, '\n') + 1
		if whole > 0 {
			use(string(buffer[:whole]))
		}
		buffer = append(buffer[:0], buffer[whole:min(len(buffer), whole+longestLine)]...)
	}
}
