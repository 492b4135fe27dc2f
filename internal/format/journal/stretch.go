package journal

import (
	"bytes"
	"fmt"
	"io"
)

// TornLines is a run of lines that hold no whole record.
type TornLines struct {
	First int `json:"first_line"`
	Last  int `json:"last_line"`
}

// String says it for a person. It is "" for no lines.
func (t TornLines) String() string {
	switch t.First {
	case 0:
		return ""
	case t.Last:
		return fmt.Sprintf("line %d is torn, and holds no whole record", t.First)
	}
	return fmt.Sprintf("lines %d to %d are torn, and hold no whole record", t.First, t.Last)
}

// Judged is a whole record, with what is wrong with it and just before it.
type Judged struct {
	Line
	Flaws      []string
	TornBefore TornLines
}

// Stretch is some records that follow each other. A torn line goes with the record after it, or else with the end of
// the log, so stretches that meet show each torn line once.
type Stretch struct {
	// Records are the newest first.
	Records   []Judged
	TornAtEnd TornLines
	// Torn counts the lines in TornAtEnd and each TornBefore.
	Torn int
	// Older and Newer are the records at which the stretches on each side start. Raw is nil if there is none.
	Older, Newer Line
}

// ReadStretch returns up to limit records, going back from the last one that starts accepts.
func ReadStretch(log *io.SectionReader, limit int, starts func(Line) bool) (Stretch, error) {
	lastLine, err := countLines(log)
	if err != nil {
		return Stretch{}, err
	}
	return readStretch(log, lastLine, limit, starts)
}

// ReadEnd returns the last records. It numbers the lines only if one is torn, since that takes a pass over the log.
func ReadEnd(log *io.SectionReader, limit int) (Stretch, error) {
	anywhere := func(Line) bool { return true }
	end, err := readStretch(log, 0, limit, anywhere)
	if err != nil || end.Torn == 0 {
		return end, err
	}
	return ReadStretch(log, limit, anywhere)
}

func readStretch(log *io.SectionReader, lastLine, limit int, starts func(Line) bool) (s Stretch, err error) {
	var passed []Line // the nearest of the newer records
	var run TornLines
	torn := 0
	// The run of torn lines ends at a record, or at the start of the log.
	endRun := func(previous int) {
		if last := len(s.Records) - 1; last >= 0 {
			s.Records[last].Flaws, s.Records[last].TornBefore = s.Records[last].Line.Flaws(previous, torn), run
			s.Torn += torn
		} else if len(passed) == 0 {
			s.TornAtEnd, s.Torn = run, torn
		}
		run, torn = TornLines{}, 0
	}
	err = backward(log, lastLine, func(line Line) bool {
		if line.Torn {
			run, torn = TornLines{line.Number, max(run.Last, line.Number)}, torn+1
			return true
		}
		endRun(line.Record.Seq)
		switch {
		case len(s.Records) == 0 && !starts(line):
			passed = append(passed[max(0, len(passed)-limit+1):], line)
			s.Newer, s.TornAtEnd, s.Torn = passed[0], TornLines{}, 0
		case len(s.Records) == limit:
			s.Older = line
		default:
			s.Records = append(s.Records, Judged{Line: line})
		}
		return s.Older.Raw == nil
	})
	if s.Older.Raw == nil {
		endRun(0)
	}
	return s, err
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
