package note

import (
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"fieldnotes/internal/dev/seeded"
)

func TestValuesAsTyped(t *testing.T) {
	for _, c := range []struct{ block, key, want string }{
		{"title: relayd: bind failed", "title", "relayd: bind failed"},
		{"title: see bug #42 again", "title", "see bug #42 again"},
		{"title: [JDK11] Fix it", "title", "[JDK11] Fix it"},
		{`title: "spool" is locked`, "title", `"spool" is locked`},
		{`title: "C:\data is full"`, "title", `C:\data is full`},
		{`title: 'it''s' # why`, "title", "it's"},
		{`title: "caf\xe9"`, "title", "café"},
		{"title:tight", "title", "tight"},
		{`"title": quoted key`, "title", "quoted key"},
		{"title: wrapped by\n  an editor", "title", "wrapped by an editor"},
		{"title: \"wrapped: by\n  an editor\"", "title", "wrapped: by an editor"},
		{"summary: |\n  # not a comment\n\n  two", "summary", "# not a comment\n\ntwo"},
		{"status: active # comment", "status", "active"},
		{"status: active\n  # comment", "status", "active"},
		{"seen_on: 2.10", "seen_on", "2.10"},
		{"upstream: org/repo #42", "upstream", "org/repo #42"},
		{"Patch-Kind: bugfix", "patch_kind", "bugfix"},
		{"extra:\n  title: inner\ntitle: outer", "title", "outer"},
		{"  title: all\n  area: indented", "area", "indented"},
		{"og:image: x\narea: a", "area", "a"},
		{"area: ~", "area", ""},
	} {
		n := Parse("id", []byte("---\n"+c.block+"\n---\nbody\n"))
		if got := n.Get(c.key); got != c.want || len(n.Broken) > 0 || n.Body != "body\n" {
			t.Errorf("%q: %s is %q, broken %v", c.block, c.key, got, n.Broken)
		}
	}
}

func TestTagsInEveryForm(t *testing.T) {
	for _, value := range []string{
		"mail, tls", "[mail, tls]", `"[mail, tls]"`, `["mail", 'tls'] # two`, "#mail #tls", "mail, tls, mail,",
		"\n  - mail\n  - tls", "\n- mail\n- \"tls\"", "\n\t- mail\n\t- tls", "\n  - #mail\n  - #tls", "[\n  mail,\n  tls\n]",
	} {
		if got := Parse("id", []byte("---\ntags: "+value+"\n---\n")).Tags; !reflect.DeepEqual(got, []string{"mail", "tls"}) {
			t.Errorf("%q gave %q", value, got)
		}
	}
}

func TestDates(t *testing.T) {
	for _, text := range []string{
		"2026-03-14", "2026/3/14", "2026.03.14", "20260314", "2026-03-14 9:05", "2026-03-14T09:05:00+02:00", "14/03/2026", "3/14/2026",
		"14.03.2026", "14 March 2026", "Sat, 14 Mar 2026 09:05", "March 14th, 2026", "14-Mar-2026", "2026年3月14日",
	} {
		if got, err := ParseDate(text); got != "2026-03-14" {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"03/04/2026", "2026-02-30", "14/03/26", "yesterday", ""} {
		if got, err := ParseDate(text); err == nil {
			t.Errorf("%q gave %q", text, got)
		}
	}
	if got := Parse("hosts/2026-03-14-x", nil).Date; got != "2026-03-14" {
		t.Errorf("the file's name gave %q", got)
	}
}

func TestTitleAndFixOfABareFile(t *testing.T) {
	for _, c := range []struct{ text, title, fix string }{
		{"no heading", "name", ""},
		{"```\n# a comment\n```\n# Real #\n", "Real", ""},
		{"Underlined\n====\n\nFIX\n---\ndo it\n", "Underlined", "do it"},
		{"---\nA rule above prose.\n\n---\n# T", "T", ""},
		{"# Fix the printer\ntext\n## Fixture\nno\n## 3. The fix\nyes\n### Detail\nmore\n## Caveats\nno", "Fix the printer", "yes\n### Detail\nmore"},
		{"# T\n## Фикс\n\n## Обход\nтак", "T", "так"},
		{"# T\n**Fix:** restart\nit\n**Root cause:** x", "T", "restart\nit"},
		{"# T\n## Fix\n```sh\n## not a heading\n```", "T", "```sh\n## not a heading\n```"},
	} {
		if n := Parse("dir/name", []byte(c.text)); n.Title != c.title || n.Fix() != c.fix {
			t.Errorf("%q: title %q, fix %q", c.text, n.Title, n.Fix())
		}
	}
}

func field(t interface{ Fatal(...any) }, key, value string) Field {
	f, err := NewField(key, value)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestEditChangesOnlyWhatItMust(t *testing.T) {
	for _, c := range []struct{ before, key, value, after string }{
		{"\ufeff\r\n---\r\nStatus:  active  # why\r\n---\r\nx", "status", "obsolete", "\ufeff\r\n---\r\nStatus:  obsolete  # why\r\n---\r\nx"},
		{"---\na: 1\n# end\n---", "b", "no", "---\na: 1\nb: \"no\"\n# end\n---"},
		{"---\narea: # later\n---\n", "area", "x", "---\narea: x # later\n---\n"},
		{"---\ntags:\n  - a # first\n  - b\nz: 1\n---\n", "tags", "c", "---\ntags: [c]\n# first\nz: 1\n---\n"},
		{"---\nsummary: >\n  one\n  two\nz: 1\n---\n", "summary", "x y", "---\nsummary: \"x y\"\nz: 1\n---\n"},
		{"+++\na = 1\n[extra]\nstatus = 'x'\n+++\n", "status", "active", "+++\na = 1\nstatus = \"active\"\n[extra]\nstatus = 'x'\n+++\n"},
		{"+++\ntags = [\n 'a',\n]\nb = 1 # c\n+++\n", "tags", "x", "+++\ntags = [\"x\"]\nb = 1 # c\n+++\n"},
		{"# Bare\r\n", "area", "x", "---\r\narea: x\r\n---\r\n# Bare\r\n"},
		{"---\rarea: a\r---\r", "area", "b", "---\rarea: b\r---\r"},
		{"---\narea: caf\xe9\n---\n\xe0", "area", "thé", "---\narea: th\xe9\n---\n\xe0"},
		{"---\narea: é\n---\n\xff", "area", "b", "---\narea: b\n---\n\xff"},
		{"\xfe\xff\x00-\x00-\x00-\x00\n\x00a\x00:\x00 \x00b\x00\n\x00-\x00-\x00-", "a", "я", "\xfe\xff\x00-\x00-\x00-\x00\n\x00a\x00:\x00 \x04O\x00\n\x00-\x00-\x00-"},
	} {
		if got, err := Edit([]byte(c.before), []Field{field(t, c.key, c.value)}, ""); string(got) != c.after {
			t.Errorf("%q became %q, %v", c.before, got, err)
		}
	}
	for before, cause := range map[string]string{
		"---\ntitle: Half\ntext":            "never closed",
		"---\na: 1\n<<<<<<< HEAD\n---\n":    "line 3",
		"---\narea: caf\xe9\n---\n":         "Windows-1252",
		"\xff\xfe-\x00-\x00-\x00\n\x00\x00": "damaged",
	} {
		if _, err := Edit([]byte(before), []Field{field(t, "area", "я")}, ""); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v, want %s", before, err, cause)
		}
	}
}

func TestWrittenValuesReadTheSameInYAML(t *testing.T) {
	awkward := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"no", "Null", "1e3", "0x1f", "2.10", "a: b", "#x", "[a", "~", "-", "'", "\u2028", "\u0085x", "2026-03-03-1"}))
	seeded.Check(t, 300, func(t *rapid.T) {
		value := field(t, "own", awkward.Draw(t, "value"))
		tags := TagsField(rapid.SliceOfN(awkward, 0, 3).Draw(t, "tags"))
		data := Render("2026-03-03-x", []Field{value, tags}, "body")
		var loaded struct {
			ID, Own any
			Tags    []any
		}
		if err := yaml.Unmarshal([]byte(strings.Split(string(data), "\n---\n")[0]), &loaded); err != nil {
			t.Fatal(err)
		}
		n := Parse("2026-03-03-x", data)
		if loaded.ID != "2026-03-03-x" || loaded.Own != value.Value || n.Get("own") != value.Value || !reflect.DeepEqual(n.Tags, tags.list) || len(loaded.Tags) != len(n.Tags) {
			t.Fatalf("%s reads as %+v and as %q, %q", data, loaded, n.Get("own"), n.Tags)
		}
		for i, tag := range loaded.Tags {
			if tag != n.Tags[i] {
				t.Fatalf("%s reads as %+v", data, loaded)
			}
		}
	})
}

func TestFrontmatterThatIsOneObjectIsNotEdited(t *testing.T) {
	if edited, err := Edit([]byte("---\n{\"status\": \"active\"}\n---\nbody\n"), []Field{field(t, "status", "obsolete")}, ""); err == nil {
		t.Errorf("it became %q", edited)
	}
}

func TestCatalogueKeepsALineThatOnlyLooksGenerated(t *testing.T) {
	const own, generated = "- 2026-01-01 · call · vendor · open — ask\n", "- 2026-01-01 · pitfall · mail · active — Old\n"
	if got := string(Catalogue([]byte(own+generated), nil)); !strings.HasPrefix(got, own+"\n<!--") {
		t.Error(got)
	}
}
