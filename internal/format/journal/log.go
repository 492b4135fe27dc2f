package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/textfile"
)

// Line is a line of the log that is not blank.
type Line struct {
	// Number counts from 1. Backward does not know it, and leaves it 0.
	Number int
	// Raw is the line as stored, trimmed.
	Raw []byte
	// Torn marks a line that holds no whole record.
	Torn   bool
	Record Record
}

func readLine(number int, raw []byte) (line Line, blank bool) {
	record, err := Parse(raw)
	line = Line{number, Trim(raw), err != nil, record}
	return line, len(line.Raw) == 0
}

var errUTF16 error = fault.Advised("it is in UTF-16; save it as UTF-8")

// isUTF16 takes a log's first two bytes. Such a log is refused and not decoded, because records are
// appended to it in UTF-8.
func isUTF16(start []byte) bool {
	return len(start) == 2 && (len(textfile.Unmarked(start)) == 0 || string(bytes.Trim(start, "\x00")) == "{")
}

// Forward visits the lines of a log from the first.
func Forward(log io.Reader, visit func(Line)) error {
	reader := bufio.NewReaderSize(log, 64<<10)
	if start, _ := reader.Peek(2); isUTF16(start) {
		return errUTF16
	}
	for number := 1; ; number++ {
		raw, err := reader.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if line, blank := readLine(number, raw); !blank {
			visit(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
	}
}

// Backward visits the lines of a log from the last, while visit returns true. It reads little
// more than the lines that it visits.
func Backward(log *io.SectionReader, visit func(Line) bool) error { return backward(log, 0, visit) }

// backward numbers the lines if it is given the number of the last.
func backward(log *io.SectionReader, number int, visit func(Line) bool) error {
	if start, _ := io.ReadAll(io.NewSectionReader(log, 0, 2)); isUTF16(start) {
		return errUTF16
	}
	var pending []byte
	for start := log.Size(); start > 0 || len(pending) > 0; {
		cut := bytes.LastIndexByte(pending, '\n')
		if cut < 0 && start > 0 {
			block := make([]byte, min(start, int64(max(1024, len(pending)))))
			start -= int64(len(block))
			if _, err := log.ReadAt(block, start); err != nil {
				return err
			}
			pending = slices.Concat(block, pending)
			continue
		}
		if line, blank := readLine(number, pending[cut+1:]); !blank && !visit(line) {
			break
		}
		pending, number = pending[:max(cut, 0)], max(0, number-1)
	}
	return nil
}

// Last returns the last whole record of a log, or the zero Record if it has none.
func Last(log *io.SectionReader) (last Record, err error) {
	err = Backward(log, func(line Line) bool {
		last = line.Record
		return line.Torn
	})
	return last, err
}

// The kinds of problem in a log.
const (
	Torn        = "torn"
	BadChecksum = "checksum"
	Gap         = "gap"
)

// Verifier checks the lines of one log, given to it in order.
type Verifier struct {
	// Total counts the whole records.
	Total    int
	Problems []fault.Problem

	lastSeq, tornSince int
}

// Check takes the next line.
func (v *Verifier) Check(line Line) {
	report := func(kind, format string, args ...any) {
		problem := fault.Problem{Line: line.Number, Kind: kind, Message: fmt.Sprintf(format, args...)}
		v.Problems = append(v.Problems, problem)
	}
	if line.Torn {
		v.tornSince++
		if json.Valid(line.Raw) {
			report(Torn, `not a record, and skipped: it needs UTF-8 strings, an "id" and a whole-number "seq"; restore the line from a copy`)
		} else {
			report(Torn, "a torn line: it holds no whole record and is skipped; if a crash cut it short, delete the line")
		}
		return
	}
	if line.IsChanged() {
		report(BadChecksum, "bad checksum: the record was changed after it was written; restore the line from a copy")
	}
	// A torn line may or may not have used up a number.
	if due, seq := v.lastSeq+1, line.Record.Seq; seq < due {
		const next = "after a merge of two branches nothing is lost; otherwise put moved lines back in order"
		report(Gap, "a gap or repeat: seq goes back to %d where %d was due; %s", seq, due, next)
	} else if seq > due+v.tornSince {
		report(Gap, "a gap or repeat: seq is %d where %d was due; restore the lost or moved lines from a copy", seq, due)
	}
	v.Total, v.lastSeq, v.tornSince = v.Total+1, line.Record.Seq, 0
}
