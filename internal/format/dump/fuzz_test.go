package dump

import (
	"bytes"
	"testing"

	"fieldnotes/internal/text/jsonio"
)

func FuzzExportKeepsEveryByteOrIsRefused(f *testing.F) {
	f.Add([]byte(`{"id":"a","tags":"b"}`+"\n[{}]"), uint(9))
	f.Add([]byte("\xff\xfe{\x00}\x00"), uint(70))
	f.Add([]byte(`[{"number":7,"title":"T","state":"OPEN","labels":[{"name":"a"}],"createdAt":"2026-03-03T04:10:22Z",`+
		`"url":"https://example.com/o/r/issues/7","comments":[{"body":"B","author":{"login":"l"}}]}]`), uint(0))
	f.Fuzz(func(t *testing.T, data []byte, cut uint) {
		_ = Read(bytes.NewReader(data), func(Record) error { return nil })
		record, _ := jsonio.Marshal(Record{Files: []File{NewFile("a.md", data)}})
		export := []byte(Opening + string(record) + "]}")
		var got []byte
		keep := func(r Record) error {
			got = r.Files[0].Data()
			return nil
		}
		if err := Read(bytes.NewReader(export), keep); err != nil || !bytes.Equal(got, data) {
			t.Errorf("%q came back as %q, %v", data, got, err)
		}
		if short := export[:1+cut%uint(len(export)-1)]; Read(bytes.NewReader(short), keep) == nil {
			t.Errorf("%q is taken for a whole export", short)
		}
	})
}
