package agent

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
)

// longestRecord bounds memory. No agent keeps a command's output at this length; pictures reach it.
const longestRecord = 8 << 20

// transcripts is where and how an agent keeps its past chats.
type transcripts struct {
	// folder holds them, at any depth, in files whose names end in suffix.
	folder func(setup.Place) string
	suffix string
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
	*buffers
	// offset is where the record at hand starts, and known where the new records do.
	offset, known int64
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
		t.Bookmark = failures.Bookmark{Size: t.Size, Modified: t.Modified, Since: t.Since}
	}
	t.known, t.offset, t.Unanswered = t.End, max(0, t.End-t.Unanswered), 0
	if t.lines == nil {
		t.lines = bufio.NewReaderSize(nil, 256<<10)
	}
	t.lines.Reset(io.NewSectionReader(t.file, t.offset, t.Size-t.offset))
	for unreported := int64(0); ; {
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
		}
		t.count(problem)
		if unreported += int64(size); unreported > 1<<20 || last {
			t.advance(unreported)
			unreported = 0
		}
		// A last line that is not whole may still be being written, and is read again next time.
		if !last || problem == nil {
			t.offset += int64(size)
		}
		if last {
			t.End, t.Seal = t.offset, t.sealAt(t.offset)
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
	if event.Moment = chat.AfterTool; event.Chat == "" {
		event.Chat = strings.TrimSuffix(filepath.Base(t.path), filepath.Ext(t.path))
	}
	seen, ok := event.Step()
	if seen.At, seen.Output = at, withoutInjected(seen.Output); at.IsZero() {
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
	if size = len(line); !errors.Is(err, bufio.ErrBufferFull) {
		return line, size, err
	}
	for r.long = append(r.long[:0], line...); errors.Is(err, bufio.ErrBufferFull); {
		line, err = r.lines.ReadSlice('\n')
		if size += len(line); size <= longestRecord {
			r.long = append(r.long, line...)
		}
	}
	return r.long, size, err
}
