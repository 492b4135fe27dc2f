package agent

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
)

// These bound memory. No agent keeps a command's output at the length of longestRecord; pictures reach it.
const (
	longestRecord = 8 << 20
	largestWindow = 128 << 20 // of a compressed transcript, as for the zstd program
)

// transcripts is where and how an agent keeps its past chats.
type transcripts struct {
	// folders hold them, at any depth unless isFlat is set.
	folders func(setup.Place) []string
	isFlat  bool
	// names are the patterns of their files' names, and unread those of chats in a format that we do not read.
	names, unread []string
	// logSuffix, after a transcript's name, names a file to which the latest changes go first.
	logSuffix string
	// signature is among the first bytes of each, and tells whose a file is when no agent was named.
	// An agent without one gets the files that no other claims.
	signature string
	// read tells what is new in one file since its bookmark, and moves that on.
	read func(*transcript) error
}

// transcript is one file while it is read.
type transcript struct {
	path string
	file *os.File
	failures.Bookmark
	// since is the time before which events are left out.
	since time.Time
	// emit takes each command that has ended and each edit that was made, in their order.
	emit func(failures.Event)
	// advance is told how many more bytes have been read.
	advance func(n int64)
	skipped Skipped
	// isUnderstood says that some record was of a kind that we know.
	isUnderstood bool
	// waiting has the calls whose results a later record will bring.
	waiting map[string]waitingCall
	*buffers
	// offset is where the record at hand starts, and known where the new records do.
	offset, known int64
}

type waitingCall struct {
	chat.Event
	// offset is where its record starts.
	offset int64
}

func (t *transcript) waitFor(key string, call waitingCall) {
	const mostWaiting = 100
	if t.waiting == nil {
		t.waiting = map[string]waitingCall{}
	}
	t.waiting[key] = call
	if len(t.waiting) > mostWaiting {
		byAge := func(a, b string) int { return cmp.Compare(t.waiting[a].offset, t.waiting[b].offset) }
		delete(t.waiting, slices.MinFunc(slices.Collect(maps.Keys(t.waiting)), byAge))
	}
}

// Skipped counts the records of transcripts that could not be used.
type Skipped struct {
	Torn    int `json:"torn"`
	Huge    int `json:"huge"`
	Unknown int `json:"unknown"`
}

func (s *Skipped) add(more Skipped) {
	s.Torn, s.Huge, s.Unknown = s.Torn+more.Torn, s.Huge+more.Huge, s.Unknown+more.Unknown
}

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

// tell passes on what a hook would have seen of a tool's call.
func (t *transcript) tell(event chat.Event, at time.Time) {
	event.Moment = chat.AfterTool
	if event.Chat == "" {
		event.Chat = strings.TrimSuffix(filepath.Base(t.path), filepath.Ext(t.path))
	}
	seen, ok := event.Step()
	seen.At, seen.Output = at, withoutInjected(seen.Output)
	if at.IsZero() {
		seen.At = t.Modified
	}
	if ok && t.offset >= t.known && !seen.At.Before(t.since) {
		t.emit(seen)
	}
}

// needsOutput is false for the long output of a command that passed and only shows files, which
// tells nothing. Looking at the command takes less time than decoding that.
func needsOutput(command *chat.Command, output []byte) bool {
	return *command.Exit != 0 || !hasLong(output) || !failures.OnlyShows(command.Text)
}

// withoutInjected takes out of a tool's result what the agent or a hook has added to it. Our own
// words quote errors and remedies, and must not be learnt as new ones.
func withoutInjected(text string) string {
	for _, tag := range []string{"system-reminder>", "hook_context>"} {
		for {
			before, rest, found := strings.Cut(text, "<"+tag)
			_, after, closed := strings.Cut(rest, "</"+tag)
			if !found || !closed {
				break
			}
			text = before + after
		}
	}
	if strings.HasPrefix(text, "[fieldnotes] ") {
		return ""
	}
	text, _, _ = strings.Cut(text, "\n[fieldnotes] ") // it comes last
	return text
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
