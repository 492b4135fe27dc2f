package logfile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
)

const (
	// markSize is how many bytes before a mark must be as they were.
	markSize = 4 << 10
	// mostMarks is how many of a log's generations are remembered.
	mostMarks = 4
	// settling is how long a writer may take over a line, and how far a file's time may lag behind the clock.
	settling = 2 * time.Second
)

// Position is how far a log has been read. It knows a file by its content, and so follows it through a rename, a
// copy and gzip. In doubt, text is read twice and never skipped. The zero Position is at the start.
type Position struct {
	// Marks has the newest first.
	Marks []Mark    `json:"marks"`
	At    time.Time `json:"at"`
}

// Mark is the end of the last whole line that was read of one file.
type Mark struct {
	Offset int64 `json:"offset"`
	Line   int   `json:"line"`
	// Sum digests the bytes before Offset.
	Sum string `json:"sum"`
	// Size is how far the file was read, which is past Offset if its last line had no end.
	Size int64 `json:"size"`
}

// ReadOn passes on what a log has gained, first in the files that it was rotated to, and moves the position on.
func (p *Position) ReadOn(path string, use Use) error {
	if IsStream(path) {
		return Read(path, use)
	}
	started := time.Now()
	var failed error
	for _, rotated := range p.rotations(path) {
		byName := isRotationOf(path, rotated)
		err := p.readOn(rotated, byName, use)
		// Rotation may be moving or packing the file just now.
		if err != nil && byName && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, io.ErrUnexpectedEOF) {
			failed = fmt.Errorf("its older part %s: %w", filepath.Base(rotated), fault.Cause(err))
		}
	}
	err := p.readOn(path, true, use)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCut
	}
	if err == nil && failed == nil {
		p.At = started
	}
	return cmp.Or(err, failed)
}

// rotations returns the files beside a log that start with its name and have changed since it was read, oldest first.
func (p *Position) rotations(path string) []string {
	if p.At.IsZero() {
		return nil
	}
	dir, name := filepath.Split(path)
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	entries, _ := safefile.ReadDir(cmp.Or(dir, ".")) // a log may be readable in a folder that is not
	var recent []fs.FileInfo
	for _, entry := range entries {
		if entry.Name() == name || !strings.HasPrefix(entry.Name(), stem) || !entry.Type().IsRegular() {
			continue
		}
		info, err := entry.Info()
		if err == nil && info.ModTime().After(p.At.Add(-settling)) {
			recent = append(recent, info)
		}
	}
	slices.SortStableFunc(recent, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	paths := make([]string, len(recent))
	for i, info := range recent {
		paths[i] = dir + info.Name()
	}
	return paths
}

var rotationSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[.-](\d[\d_-]*|old)(\.gz)?$`) })

// isRotationOf recognises error.log.1 and error.log-20260303.gz.
func isRotationOf(path, other string) bool {
	suffix, found := strings.CutPrefix(other, path)
	return found && rotationSuffix().MatchString(suffix)
}

// readOn reads a file from the mark that it has. Without one it reads all of it, if it is the log's by its name.
func (p *Position) readOn(path string, byName bool, use Use) error {
	file, err := open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var from Mark
	for _, mark := range p.Marks {
		if mark.Offset > from.Offset && mark.Sum == sumBefore(file, mark.Offset) {
			from = mark
		}
	}
	if from.Offset == 0 && !byName {
		return nil
	}
	if !isPlain(file) {
		text, err := textFrom(file, from.Offset)
		if err == nil {
			_, err = use(path, text, from.Line)
		}
		return err
	}
	next, err := readPlain(file, info, from, use)
	if err == nil && next.Offset > 0 {
		older := slices.DeleteFunc(p.Marks, func(mark Mark) bool { return mark == from })
		p.Marks = slices.Insert(older[:min(len(older), mostMarks-1)], 0, next)
	}
	return err
}

// readPlain leaves out a last line that is still being written.
func readPlain(file *os.File, info fs.FileInfo, from Mark, use Use) (next Mark, err error) {
	next.Offset = lastLineEnd(file, from.Offset, info.Size())
	next.Sum, next.Size = sumBefore(file, next.Offset), next.Offset
	if time.Since(info.ModTime()) > settling {
		next.Size = info.Size()
	}
	if next.Size == from.Size && next.Offset == from.Offset || next.Size == from.Offset {
		return from, nil
	}
	next.Line, err = use(file.Name(), io.NewSectionReader(file, from.Offset, next.Size-from.Offset), from.Line)
	if next.Size > next.Offset {
		next.Line--
	}
	return next, err
}

// lastLineEnd returns the offset after the last line end between two offsets, or else the first of them.
func lastLineEnd(file *os.File, from, to int64) int64 {
	block := make([]byte, markSize)
	for ; to > from; to -= markSize {
		start := max(from, to-markSize)
		n, _ := file.ReadAt(block[:to-start], start) // reading the text meets the same error
		if at := bytes.LastIndexByte(block[:n], '\n'); at >= 0 {
			return start + int64(at) + 1
		}
	}
	return from
}

// sumBefore digests the text before an offset, and is "" if the file is shorter.
func sumBefore(file *os.File, offset int64) string {
	before := make([]byte, min(offset, markSize))
	text, err := textFrom(file, offset-int64(len(before)))
	if err == nil {
		_, err = io.ReadFull(text, before)
	}
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(before))
}

// textFrom returns a file's text from an offset in that text.
func textFrom(file *os.File, offset int64) (io.Reader, error) {
	const endless = 1 << 62
	if isPlain(file) {
		return io.NewSectionReader(file, offset, endless), nil
	}
	text, err := decoded(io.NewSectionReader(file, 0, endless))
	if err == nil {
		_, err = io.CopyN(io.Discard, text, offset)
	}
	return text, err
}
