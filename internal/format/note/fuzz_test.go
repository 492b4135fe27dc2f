package note

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/text/output"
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

func FuzzRelinkingChangesOnlyLinks(f *testing.F) {
	f.Add([]byte("---\nup: \"[[old]]\"\naliases: [a]\n---\n" +
		"#tag [[old#h|l]] [x](<old.md> \"t\") ![](a%20b.png) `[[c]]`\n\n[r]: old.md\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		before := Parse("id", data).Links()
		if same, err := Relink(data, func(Link) Target { return Target{} }); err == nil && !bytes.Equal(same, data) {
			t.Errorf("%q became %q", data, same)
		}
		moved, err := Relink(data, func(l Link) Target {
			if strings.TrimSuffix(l.Path, ".md") != "old" {
				return Target{}
			}
			return Target{Path: "new" + strings.TrimPrefix(l.Path, "old")}
		})
		if after := Parse("id", moved).Links(); err == nil && len(after) != len(before) {
			t.Errorf("%q with %+v became %q with %+v", data, before, moved, after)
		}
	})
}

func FuzzMergingTwiceIsMergingOnce(f *testing.F) {
	f.Add([]byte("---\ntags: [a]\n---\n# Keep\n```\nopen"),
		[]byte("+++\ntype = \"patch\"\ntags = [\"b\"]\n+++\n# Other\r\ntext\n"))
	f.Fuzz(func(t *testing.T, kept, other []byte) {
		once, err := Absorb(kept, Parse("other", other))
		if err != nil || bytes.Contains(kept, []byte{0}) { // stray NULs leave the encoding to a guess
			return
		}
		if twice, err := Absorb(once, Parse("other", other)); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("%q became %q, and then %q, %v", kept, once, twice, err)
		}
	})
}

func FuzzAnyDocumentYieldsItsPartsAndTakesAVerdict(f *testing.F) {
	f.Add([]byte("---\nrejected_failures: [0123456789ab/a]\n---\n# T\n## A\n> error: x\n\n"+
		"| Error | Fix |\n|-|-|\n| y | z |\n## Fix\nDo.\n"), "A b")
	f.Fuzz(func(t *testing.T, data []byte, heading string) {
		n := Parse("id", data)
		_, _ = n.Quoted()
		_, _ = n.Fix(), n.Aliases()
		for line := range strings.Count(n.Text, "\n") + 2 {
			n.TextAfterQuote(line)
			n.SectionAt(line)
		}
		v := output.Verdict{Fingerprint: "0123456789ab", Section: output.SectionMark(heading), Confirmed: true}
		judged, err := Edit(data, n.withConfirmed([]string{strings.TrimSuffix(v.Fingerprint+"/"+v.Section, "/")}), "")
		if err != nil {
			return
		}
		after := Parse("id", judged)
		if lines := strings.Split(after.Text, "\n"); !slices.Contains(output.VerdictsIn(lines), v) {
			t.Errorf("%q lacks %+v", judged, v)
		}
	})
}
