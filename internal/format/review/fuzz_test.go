package review

import (
	"testing"
	"time"
)

func FuzzEditKeepsTheFileReadable(f *testing.F) {
	f.Add([]byte(stored))
	f.Add([]byte(`{"format":"umtool-notes","version":1,"source":null,"notes":[{"id":"a" ,"resolvedAt":1,"replies":null } ] }`))
	f.Fuzz(func(t *testing.T, data []byte) {
		before, err := Parse(data)
		if err != nil || len(before.Notes) == 0 {
			return
		}
		edited, err := Edit(data, Subject{}, time.Now(), func(e *Editor) error {
			e.SetSource(Source{Draft: "d"})
			e.SetStatus(0, Agent, Open)
			e.Reply(0, Agent, "yes")
			return nil
		})
		if err != nil {
			return
		}
		after, err := Parse(edited)
		if err != nil || after.Source.Draft != "d" || !after.Notes[0].IsOpen() || len(after.Notes[0].Replies) != len(before.Notes[0].Replies)+1 {
			t.Errorf("%v: %q became %q", err, data, edited)
		}
	})
}

func FuzzSectionsLieWithinTheText(f *testing.F) {
	f.Add([]byte("# A\n```\n# not\n```\n## B\n#\n# A\r\n"))
	f.Add([]byte(`{"title":"T","sections":{"a":{"title":"A","body":["x"],"sections":[{"id":"b"}]}},"takes":[{"id":"t"}]}`))
	f.Add([]byte(`{"kind":"moment","file":"a.mp4","t":1}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if a, err := ParseAnchor(data); err == nil && a.With("section", "s").Section != "s" {
			t.Errorf("the anchor %s takes no section", data)
		}
		for _, read := range []func([]byte) (*Content, error){ReadDocument, ReadStructured} {
			c, err := read(data)
			if err != nil {
				continue
			}
			for _, s := range c.Sections {
				if s.Start < 0 || s.Start > s.End || s.End > len(c.Text) {
					t.Errorf("%q has the section %+v", data, s)
				}
			}
		}
	})
}
