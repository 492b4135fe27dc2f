package journal

import (
	"bytes"
	"fmt"
	"io"
)

// IsChanged reports whether the line's record differs from what was written: its checksum does not fit.
func (l Line) IsChanged() bool { return l.Record.Checksum != checksum(l.Raw) }

// Flaws says in words what is wrong with a whole record, which follows the record numbered previous and so
// many torn lines. Each of those may or may not have used up a number.
func (l Line) Flaws(previous, torn int) (flaws []string) {
	if l.IsChanged() {
		flaws = append(flaws, "changed after it was written")
	}
	switch first, last := previous+1, l.Record.Seq-1; {
	case last < previous:
		flaws = append(flaws, "the numbers go back here, as they do after a merge")
	case last <= previous+torn:
	case first == last:
		flaws = append(flaws, fmt.Sprintf("%s is missing before it", idOf(first)))
	default:
		flaws = append(flaws, fmt.Sprintf("%s to %s are missing before it", idOf(first), idOf(last)))
	}
	return flaws
}

// Judged is a whole record, with what is wrong with it.
type Judged struct {
	Line
	Flaws []string
}

// Stretch returns up to limit whole records, newest first, from the first line that starts accepts; nil
// accepts any. next is the record after those, if there is one, and torn counts the lines skipped among them.
// Lines are numbered only if there is a starts, since that takes a pass over the whole log.
func Stretch(
	log *io.SectionReader, limit int, starts func(Line) bool,
) (records []Judged, next Line, torn int, err error) {
	lastLine := 0
	if starts != nil {
		if lastLine, err = countLines(log); err != nil {
			return nil, next, 0, err
		}
	}
	tornSince := 0
	judgeLast := func(previous int) {
		if last := len(records) - 1; last >= 0 {
			records[last].Flaws = records[last].Line.Flaws(previous, tornSince)
		}
	}
	err = backward(log, lastLine, func(line Line) bool {
		switch {
		case len(records) == 0 && starts != nil && !starts(line):
		case line.Torn:
			if tornSince++; len(records) < limit {
				torn++
			}
		case len(records) == limit:
			next = line
			return false
		default:
			judgeLast(line.Record.Seq)
			records, tornSince = append(records, Judged{Line: line}), 0
		}
		return true
	})
	judgeLast(next.Record.Seq)
	return records, next, torn, err
}

// countLines counts the empty line after a last line end too.
func countLines(log *io.SectionReader) (int, error) {
	lines, block := 1, make([]byte, 64<<10)
	for at := int64(0); at < log.Size(); at += int64(len(block)) {
		block = block[:min(int64(len(block)), log.Size()-at)]
		if _, err := log.ReadAt(block, at); err != nil {
			return 0, err
		}
		lines += bytes.Count(block, []byte("\n"))
	}
	return lines, nil
}
