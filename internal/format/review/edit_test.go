package review

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

const stored = `{
 "version": 1.0, "format": "umtool-notes", "big": 12345678901234567890,
 "subject": {"kind": "article", "site": "harbour", "report": "tolls"},
 "notes": [
  {
   "id": "n_1", "status": "open", "author": "operator", "Text": "\u00e9 \/ é",
   "text": "Too strong.",
   "at": "2026-03-03T09:00:00.000Z",
   "anchor": {"kind": "region", "quote": "never paid", "section": [1e3, 0.50]},
   "replies": [{"author": "agent", "text": "Why?", "mood": {}}]
  }
 ]
}
`

func TestAnEditKeepsEveryOtherByte(t *testing.T) {
	for name, text := range map[string]string{
		"as written": stored, "CRLF with a BOM": "\ufeff" + strings.ReplaceAll(stored, "\n", "\r\n"),
		"tabs": strings.ReplaceAll(stored, "\n ", "\n\t"), "one line": strings.ReplaceAll(stored, "\n", ""),
	} {
		added, err := Edit([]byte(text), Subject{}, time.Now(), func(e *Editor) error {
			e.Add(Note{ID: "n_2", Author: Agent, Text: "two\nlines", Anchor: NewAnchor(AtWhole)})
			return nil
		})
		if err != nil {
			t.Fatal(name, err)
		}
		if crlf := strings.Count(string(added), "\r\n"); crlf > 0 && crlf != strings.Count(string(added), "\n") {
			t.Errorf("%s: mixed line ends in %q", name, added)
		}
		back, err := Edit(added, Subject{}, time.Now(), func(e *Editor) error {
			e.Delete(1)
			return nil
		})
		if err != nil || string(back) != text {
			t.Errorf("%s: %v\n%s", name, err, back)
		}
	}
}

func TestParse(t *testing.T) {
	f, err := Parse([]byte(stored))
	if err != nil || len(f.Notes) != 1 || len(f.Notes[0].Replies) != 1 {
		t.Fatalf("got %+v, %v", f, err)
	}
	n := f.Notes[0]
	got := []any{n.ID, n.Status, n.Author, n.Text, n.Date(), n.Replies[0].Text, n.Anchor.Quote, n.Line, f.Subject.Target()}
	want := []any{"n_1", Open, Operator, "Too strong.", "2026-03-03", "Why?", "never paid", 7, "harbour/tolls"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
