package main

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// savedFiles is a store in which each kind of file that people edit has text beyond ASCII.
var savedFiles = map[string]string{
	"config.jsonc":        "{\n \"field-notes\": {\"core_root\": \"../café\"}\n}\n",
	"notes/p.md":          "---\ntitle: Café\ntype: patch\ntags:\n  - thé\n---\n\n## Fix\nRéessayer.\n",
	"notes/p.checks.json": "{\n \"editions\": [{\"targets\": [{\"file\": \"f\", \"contains\": [\"délai = 5\"]}]}]\n}\n",
	"reviews/a/notes.json": `{"format": "umtool-notes", "version": 1, "subject": {"kind": "document", "path": "notes/p.md"},
 "notes": [{"id": "n_1", "status": "open", "author": "operator", "text": "Précisez.", "anchor": {"kind": "text", "quote": "Réessayer"}}]
}
`,
}

func (u *user) save(change func(name, text string) string) {
	u.write("../café/f", "délai = 5\n")
	for name, text := range savedFiles {
		u.write(name, change(name, text))
	}
}

// savedForms are the ways in which people's programs save a text.
func savedForms() map[string]func(string) string {
	in := func(e encoding.Encoding) func(string) string {
		return func(text string) string { return encoded(e, strings.ReplaceAll(text, "\n", "\r\n")) }
	}
	return map[string]func(string) string{
		"CRLF and a BOM":    in(unicode.UTF8BOM),
		"UTF-16LE":          in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":          in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"UTF-16 and no BOM": in(unmarkedUTF16),
		"Windows-1252":      in(charmap.Windows1252),
		"CR":                strings.NewReplacer("\n", "\r").Replace,
		"no last line end":  strings.TrimSpace,
	}
}

func TestFilesReadTheSameHoweverTheyAreSaved(t *testing.T) {
	for form, saved := range savedForms() {
		t.Run(form, func(t *testing.T) {
			u := newUser(t)
			read := func() (all string) {
				for _, args := range [][]string{{"search", "reessayer"}, {"list", "--tag", "thé"}, {"check"}, {"review", "p"}} {
					out := u.run("", args...)
					all += out.stdout + out.stderr
				}
				return all
			}
			u.save(func(_, text string) string { return text })
			clean := read()
			u.save(func(_, text string) string { return saved(text) })
			if got := read(); got != clean || !strings.Contains(clean, "1 OK") || !strings.Contains(clean, "(exact)") {
				t.Errorf("got\n%s\nwant\n%s", got, clean)
			}
		})
	}
}

func TestPatchesAreImportedAndAppliedHoweverTheyAreSaved(t *testing.T) {
	const (
		from = "From 1a2b Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Réessai\n\n---\n"
		diff = "diff --git a/F b/F\n--- a/F\n+++ b/F\n@@ -1,2 +1,2 @@\n host = relay\n-retries = 1\n+retries = 5\n"
	)
	on := func(file string) string { return strings.ReplaceAll(diff, "F", file) }
	forms := savedForms()
	forms["CRLF"] = strings.NewReplacer("\n", "\r\n").Replace
	forms["no first line"] = func(text string) string { return strings.TrimPrefix(text, "From 1a2b") }
	for form, saved := range forms {
		t.Run(form, func(t *testing.T) {
			u := newUser(t)
			files := []string{"a", "b", "node_modules/x/c"}
			for _, name := range files {
				u.write("../tree/"+name, "host = relay\nretries = 1\n")
			}
			u.write("../tree/node_modules/x/package.json", `{"name": "x", "version": "1.0.0"}`)
			u.write("../patches/mail.PATCH", saved(from+on("a")+from+on("b")))
			u.write("../patches/x.patch", saved(on("c")))
			u.write("../patches/._x.patch", "\x00\x05\x16\x07")
			done := result[struct{ Imported int }](u, "", "--core-root", "tree", "patch", "import", "patches")
			result[struct{}](u, "", "patch", "apply")
			for _, name := range files {
				if got := u.read("../tree/" + name); got != "host = relay\nretries = 5\n" || done.Imported != 3 {
					t.Errorf("after %d patches, %s holds %q", done.Imported, name, got)
				}
			}
			u.write("../patches/series", saved("# Ours\nx.patch -p1 # not -R\nmail.PATCH -R\n"))
			if out := u.run("", "patch", "import", "patches"); !strings.Contains(out.stdout, "in reverse") ||
				!strings.Contains(out.stdout, "1 known already, 1 refused") {
				t.Errorf("%+v", out)
			}
		})
	}
}

// encoded is text as a program that does not write UTF-8 would send it.
func encoded(e encoding.Encoding, text string) string {
	data, _ := e.NewEncoder().String(text)
	return data
}

var unmarkedUTF16 = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)

func TestPasteIsReadInAnyEncodingAndARequestOnlyInUTF8(t *testing.T) {
	const (
		call   = `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"_meta":{"x":"thé"}}}`
		change = `{"op":"add","text":"Thé?"}`
	)
	u := newUser(t)
	u.write("notes/p.md", "# Réessayer\n")
	s := u.serve()
	s.expect("POST /api/notes?document=p", encoded(unicode.UTF8BOM, change), 200)
	s.expect("GET /api/notes?document=p", "", 200, "Thé?")
	if out := u.run(encoded(unicode.UTF8BOM, call), "mcp"); !strings.Contains(out.stdout, `"id":1,"result"`) {
		t.Errorf("%+v", out)
	}
	for _, e := range []encoding.Encoding{charmap.Windows1252, unmarkedUTF16} {
		u.finds(encoded(e, "réessayer"), "p")
		found := result[answer](u, encoded(e, `{"query":"réessayer"}`), "tool", "fieldnote_search", "-")
		if len(found.Notes) != 1 {
			t.Errorf("%v: the tool found %+v", e, found)
		}
		s.expect("POST /api/notes?document=p", encoded(e, change), 400, "UTF-8")
		if out := u.run(encoded(e, call), "mcp"); !strings.Contains(out.stdout, "UTF-8") {
			t.Errorf("%v: %+v", e, out)
		}
	}
}

func TestJournalInUTF16IsRefusedAndLeftAlone(t *testing.T) {
	u := newUser(t)
	const record = `{"id":"n00001","seq":1,"type":"gate","text":"a"}` + "\r\n"
	for _, e := range []encoding.Encoding{unmarkedUTF16, unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		u.write("../log/session_notes.jsonl", encoded(e, record))
		for _, command := range []string{"tail", "verify", "summary", "append --type gate --text b"} {
			out := u.run("", strings.Fields("journal --dir log "+command)...)
			if out.code == 0 || !strings.Contains(out.stdout+out.stderr, "UTF-16") {
				t.Errorf("%v, %s: %+v", e, command, out)
			}
		}
		if now := u.read("../log/session_notes.jsonl"); now != encoded(e, record) {
			t.Errorf("%v: the log is now %q", e, now)
		}
	}
}

func TestSlipInJSONIsNamed(t *testing.T) {
	for cause, slip := range map[string]func(string) string{
		"Markdown code fence":    func(text string) string { return "```json\n" + text + "```\n" },
		"comment":                func(text string) string { return "// checked\n" + text },
		"comma stands before":    strings.NewReplacer("]\n}", "],\n}").Replace,
		"straight double quotes": strings.NewReplacer(`"`, "“").Replace,
		"merge conflict":         strings.NewReplacer("\n ", "\n<<<<<<< HEAD\n ").Replace,
		"cut short":              func(text string) string { return text[:len(text)-3] },
	} {
		t.Run(cause, func(t *testing.T) {
			u := newUser(t)
			u.save(func(name, text string) string {
				if strings.HasSuffix(name, ".json") {
					return slip(text)
				}
				return text
			})
			if out := u.run("", "lint"); out.code != 1 || strings.Count(strings.ReplaceAll(out.stdout, u.home, ""), cause) != 2 {
				t.Errorf("%+v", out)
			}
		})
	}
}
