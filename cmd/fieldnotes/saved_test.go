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

func TestFilesReadTheSameHoweverTheyAreSaved(t *testing.T) {
	in := func(e encoding.Encoding) func(string) string {
		return func(text string) string {
			encoded, _ := e.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
	}
	for form, saved := range map[string]func(string) string{
		"CRLF and a BOM":    in(unicode.UTF8BOM),
		"UTF-16LE":          in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":          in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"UTF-16 and no BOM": in(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"Windows-1252":      in(charmap.Windows1252),
		"CR":                strings.NewReplacer("\n", "\r").Replace,
		"no last line end":  strings.TrimSpace,
	} {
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
