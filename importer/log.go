package importer

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// logSoFar sums up the part of a log that has been read.
type logSoFar struct {
	digest   *xxhash.Digest
	length   int64
	lines    int
	lastByte byte
}

func (l *logSoFar) Write(data []byte) (int, error) {
	if len(data) > 0 {
		l.length, l.lines, l.lastByte = l.length+int64(len(data)), l.lines+bytes.Count(data, []byte("\n")), data[len(data)-1]
	}
	return l.digest.Write(data)
}

// readLog reads a file of any size that holds a record a line. If it has only grown, the old
// part is checked but not parsed again. Each piece goes to emit as a growth of the one before.
func (r *reader) readLog(p parsedFile, emit func(parsedFile) error) error {
	file, _, err := safefile.Open(p.path)
	p.err = err
	if err != nil {
		return emit(p)
	}
	defer file.Close()
	read := &logSoFar{digest: xxhash.New()}
	if p.old != nil {
		_, err := io.CopyN(read, file, p.old.Length)
		p.grown = err == nil && int64(read.digest.Sum64()) == p.old.Hash && read.lastByte == '\n'
		if p.grown {
			p.problem = fault.Problem{Line: p.old.ProblemLine, Message: p.old.Problem}
		} else if _, p.err = file.Seek(0, io.SeekStart); p.err == nil {
			read = &logSoFar{digest: xxhash.New()}
		}
	}
	lines := bufio.NewReader(file)
	for {
		piece, last, err := nextPiece(lines)
		if p.err = errors.Join(p.err, err); p.err != nil {
			return emit(p)
		}
		src := records.Source{Rel: p.rel, Data: piece, LinesBefore: read.lines}
		_, _ = read.Write(piece) // it never fails
		p.hash, p.length, p.unfinished = int64(read.digest.Sum64()), read.length, !last
		if !p.unchanged() {
			r.parse(&p, src)
		}
		if err := emit(p); err != nil || last {
			return err
		}
		p.old = &storedFile{Key: p.key, Stamp: untrusted, Hash: p.hash, Path: p.path}
		p.docs, p.grown, p.counted = nil, true, true
	}
}

// nextPiece returns about batchBytes of whole lines; last says that the log ends there.
func nextPiece(lines *bufio.Reader) (piece []byte, last bool, err error) {
	for len(piece) < batchBytes {
		line, err := lines.ReadBytes('\n')
		piece = append(piece, line...)
		if errors.Is(err, io.EOF) {
			return piece, true, nil
		} else if err != nil {
			return nil, true, err
		}
	}
	return piece, false, nil
}
