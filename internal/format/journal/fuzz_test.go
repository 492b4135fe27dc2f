package journal

import (
	"bytes"
	"io"
	"reflect"
	"slices"
	"testing"
	"time"
)

func FuzzAppendedRecordIsReadAfterAnything(f *testing.F) {
	f.Add([]byte(`{"id":"n00001","seq":1,"type":"gate","text":"a","more":[1.0,null,{}]}`+"\r\n{\"id\":\"n0"), "<a>\u2028\x01\\")
	f.Fuzz(func(t *testing.T, log []byte, text string) {
		entry, err := Entry{Type: "decision", Text: text}.Checked()
		if err != nil || isUTF16(log[:min(2, len(log))]) {
			return
		}
		record, line := NewRecord(entry, "session", 1, time.Unix(0, 0))
		log = slices.Concat(log, []byte("\n"), line, []byte("\n"))
		var forward, backward []Line
		_ = Forward(bytes.NewReader(log), func(line Line) {
			new(Verifier).Check(line)
			line.Number = 0
			forward = append(forward, line)
		})
		_ = Backward(io.NewSectionReader(bytes.NewReader(log), 0, int64(len(log))), func(line Line) bool {
			backward = append(backward, line)
			return true
		})
		var verifier Verifier
		if verifier.Check(backward[0]); backward[0].Record != record || verifier.Problems != nil {
			t.Errorf("%+v reads as %+v: %v", record, backward[0].Record, verifier.Problems)
		}
		if slices.Reverse(backward); !reflect.DeepEqual(forward, backward) {
			t.Errorf("%q reads otherwise from its end", log)
		}
	})
}
