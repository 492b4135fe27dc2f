// Package logfile reads log files: whole, or on from where an earlier reading ended, across rotations.
package logfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
)

// Stdin is the name of standard input.
const Stdin = "-"

// ErrCut is the error of a compressed file that ends too early.
const ErrCut = fault.Advised("it is cut short, so only its start was read; get a whole copy")

// Use reads some text of the named file, which has linesBefore lines before it, and returns the number of its
// last line.
type Use func(name string, text io.Reader, linesBefore int) (lastLine int, err error)

// Read passes on all of a file or of a pipe, unpacked and as UTF-8.
func Read(path string, use Use) error {
	file := os.Stdin
	if path != Stdin {
		var err error
		if file, err = open(path); err != nil {
			return err
		}
		defer file.Close()
	}
	text, err := decoded(file)
	if err == nil {
		_, err = use(path, text, 0)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCut
	}
	return err
}

// open follows no link that an untrusted project has brought.
func open(path string) (*os.File, error) {
	if err := safefile.Guard(path); err != nil {
		return nil, err
	}
	return os.Open(path)
}

// IsStream reports whether a path can be read only once, as a pipe can.
func IsStream(path string) bool {
	info, err := safefile.Stat(path)
	return path == Stdin || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

var gzipMark, utf16Mark = []byte{0x1f, 0x8b}, []byte{0xff, 0xfe}

func decoded(raw io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(raw)
	start, err := buffered.Peek(len(gzipMark))
	switch {
	case bytes.Equal(start, gzipMark):
		return gzip.NewReader(buffered)
	case bytes.Equal(start, utf16Mark):
		return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), nil
	case errors.Is(err, io.EOF):
		return bytes.NewReader(start), nil
	}
	return buffered, err
}

// isPlain reports whether a file's bytes are its text.
func isPlain(file *os.File) bool {
	start := make([]byte, len(gzipMark))
	_, _ = file.ReadAt(start, 0) // a shorter file is plain
	return !bytes.Equal(start, gzipMark) && !bytes.Equal(start, utf16Mark)
}
