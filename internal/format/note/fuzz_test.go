package note

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"fieldnotes/internal/text/textfile"
)

func FuzzEditKeepsTheRest(f *testing.F) {
	for _, seed := range []string{"---\ntitle: a\ntags:\n - b\n---\nbody", "+++\ntitle = 'a'\n+++\n", "# Bare\n- **Date:** 2026-01-01", "---\nk: >\n  x\n...\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before := Parse("id", data)
		if got, want := strings.Count(before.Searchable(), "\n"), strings.Count(before.Text, "\n"); got != want {
			t.Fatalf("the searchable text has %d lines, want %d", got, want)
		}
		before.Fix()
		before.Check()
		before.Links()
		edited, err := Edit(data, []Field{field(t, "status", "promoted")}, "")
		if err != nil {
			return
		}
		after := Parse("id", edited)
		if before.Status = "promoted"; !reflect.DeepEqual(before.Meta, after.Meta) || before.Body != after.Body {
			t.Fatalf("%q became %q:\n%+v\n%+v", data, edited, before.Meta, after.Meta)
		}
	})
}

func FuzzWrittenFieldsReadBack(f *testing.F) {
	f.Add("title", `relayd: "bind" failed #2`, "## Fix\nRestart.")
	f.Add("tags", "[a, 'b c'], #d", "---\n")
	f.Add("updated", "3rd March 2026, 10:00", "")
	f.Fuzz(func(t *testing.T, key, value, body string) {
		field, err := NewField(key, value)
		if err != nil || field.Key == "id" {
			return
		}
		data := Render("id", []Field{field}, body)
		n := Parse("id", data)
		same := n.Get(field.Key) == field.Value
		if field.Key == "tags" {
			same = strings.Join(n.Tags, ", ") == field.Value
		}
		if !same || len(n.Broken) > 0 {
			t.Errorf("%q reads as %q and %q, %v", data, n.Get(field.Key), n.Tags, n.Broken)
		}
	})
}

func FuzzCatalogueIsSettledByOneRewrite(f *testing.F) {
	f.Add([]byte("Mine\r\n"+markerLine+"\r\n| old |\r\n"), "a | b")
	f.Add([]byte("<<<<<<< HEAD\n# Notes\n"+markerLine+"\n=======\n"), "[x](y)")
	f.Add([]byte("# Index\n- 2026-01-01 · pitfall · mail · active — Old\n"), "é")
	f.Fuzz(func(t *testing.T, old []byte, title string) {
		if strings.ContainsRune(textfile.Read(old), 0) {
			return // not text, so any guess at its encoding is as good as another
		}
		rows := []Row{NewRow(Meta{ID: "a", Title: title}, "notes/a.md")}
		once := Catalogue(old, rows)
		if twice := Catalogue(once, rows); !bytes.Equal(once, twice) {
			t.Errorf("%q became %q, and then %q", old, once, twice)
		}
	})
}
