package agent

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"

	"fieldnotes/internal/app/failures"
)

// eachRecord reads a transcript of JSON lines from its bookmark on. A file that has not merely grown
// is read from its start.
func (t *transcript) eachRecord(use func(outline []byte) error) error {
	if t.End > 0 && t.sealAt(t.End) != t.Seal {
		t.Bookmark = failures.Bookmark{Size: t.Size, Modified: t.Modified, Since: t.Since, Reader: t.Reader}
	}
	t.known, t.offset, t.Unanswered = t.End, max(0, t.End-t.Unanswered), 0
	var source io.Reader = reportingReader{io.NewSectionReader(t.file, t.offset, t.Size-t.offset), t.advance}
	if strings.HasSuffix(t.path, ".zst") { // it does not grow, so its bookmark needs no offset
		plain, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		if err != nil {
			return err
		}
		defer plain.Close()
		return t.useLines(plain, use)
	}
	if err := t.useLines(source, use); err != nil {
		return err
	}
	t.End, t.Seal = t.offset, t.sealAt(t.offset)
	for _, call := range t.waiting {
		if back := t.End - call.offset; back <= longestRecord { // an older one will never be answered
			t.Unanswered = max(t.Unanswered, back)
		}
	}
	return nil
}

type reportingReader struct {
	io.Reader
	advance func(n int64)
}

func (r reportingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.advance(int64(n))
	return n, err
}

func (t *transcript) useLines(source io.Reader, use func(outline []byte) error) error {
	if t.lines == nil {
		t.lines = bufio.NewReaderSize(nil, 256<<10)
	}
	t.lines.Reset(source)
	for {
		line, size, err := t.nextLine()
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return err
		}
		var problem error
		if size > longestRecord {
			problem = errHuge
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			t.set(line)
			problem = use(t.outline)
			t.isUnderstood = t.isUnderstood || problem == nil
		}
		t.count(problem)
		// A last line that is not whole may still be being written, and is read again next time.
		if !last || problem == nil {
			t.offset += int64(size)
		}
		if last {
			return nil
		}
	}
}

func (t *transcript) count(problem error) {
	switch {
	case problem == nil, t.offset < t.known:
	case errors.Is(problem, errTorn):
		t.skipped.Torn++
	case errors.Is(problem, errHuge):
		t.skipped.Huge++
	default:
		t.skipped.Unknown++
	}
}

func (t *transcript) sealAt(end int64) string {
	before := make([]byte, min(end, 1<<10))
	n, _ := t.file.ReadAt(before, end-int64(len(before))) // a file that has shrunk gives another seal
	return fmt.Sprintf("%.6x", sha256.Sum256(before[:n]))
}

// buffers read lines of any length in bounded memory. They serve one transcript after another.
type buffers struct {
	lines *bufio.Reader
	long  []byte
	record
}

// nextLine returns a line, which is valid until the next call, and its size. Beyond longestRecord it is cut.
func (r *buffers) nextLine() (line []byte, size int, err error) {
	line, err = r.lines.ReadSlice('\n')
	size = len(line)
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, size, err
	}
	for r.long = append(r.long[:0], line...); errors.Is(err, bufio.ErrBufferFull); {
		line, err = r.lines.ReadSlice('\n')
		size += len(line)
		if size <= longestRecord {
			r.long = append(r.long, line...)
		}
	}
	return r.long, size, err
}
