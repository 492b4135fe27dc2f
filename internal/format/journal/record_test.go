package journal

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func sampleLog(t *testing.T) []byte {
	data, err := os.ReadFile("../../../cmd/fieldnotes/testdata/samples/journal/" + LogFile)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestWeWriteTheOriginalsBytes(t *testing.T) {
	for line := range bytes.Lines(sampleLog(t)) {
		record, err := Parse(line)
		if err != nil {
			t.Fatal(err)
		}
		when, _ := time.Parse(time.RFC3339, record.Time)
		if _, ours := NewRecord(record.Entry, record.SessionID, record.Seq, when); !bytes.Equal(ours, Trim(line)) {
			t.Errorf("got  %s\nwant %s", ours, line)
		}
	}
}

func TestOnlyWhatJSONRequiresIsEscaped(t *testing.T) {
	_, line := NewRecord(Entry{Type: "gate", Text: "<\u2028\u2029\x7f> \\u2028 \b\f\x01\""}, "s", 1, time.Unix(0, 0))
	const want = `"text":"<` + "\u2028\u2029\x7f" + `> \\u2028 \b\f\u0001\"","checksum":"807d3c227aa604e1"}`
	if !strings.HasSuffix(string(line), want) {
		t.Errorf("got  %s\nwant %s", line, want)
	}
}

func TestBackwardAgreesWithForwardWhereverTheLogIsCut(t *testing.T) {
	_, long := NewRecord(Entry{Type: "gate", Text: strings.Repeat("long ", 700)}, "s", 4, time.Now())
	log := slices.Concat([]byte("\ufeff"), sampleLog(t), []byte("\r\n"), long, []byte("\r\n"))
	for size := 0; size <= len(log); size += 7 {
		var forward, backward []int
		_ = Forward(bytes.NewReader(log[:size]), func(line Line) { forward = append(forward, line.Record.Seq) })
		_ = Backward(io.NewSectionReader(bytes.NewReader(log), 0, int64(size)), func(line Line) bool {
			backward = slices.Insert(backward, 0, line.Record.Seq)
			return true
		})
		if !slices.Equal(forward, backward) {
			t.Fatalf("cut at %d: %v forward, %v backward", size, forward, backward)
		}
	}
}
