package importer_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fieldnotes/db"
	"fieldnotes/importer"
	"fieldnotes/internal/dev/seeded"
	"fieldnotes/search"
)

var words = strings.Fields("spool lock locked unlocking ECONNREFUSED refused parseReply reply 2525 12525 4.7.12 证书 очередь the a.b")

func text(t *rapid.T, most int) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(words, "\n")), 1, most).Draw(t, "words"), " ")
}

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// change makes one random change below dir. Those that need a file which is not there do nothing.
func change(t *rapid.T, dir string) {
	name := rapid.Custom(func(t *rapid.T) string {
		return filepath.Join(dir, rapid.SampledFrom([]string{"a", "b", "c", "sub/a", "sub/d", "many/007"}).Draw(t, "name"))
	})
	write := func(path, content string) {
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		before, missing := os.Stat(path)
		must(t, os.WriteFile(path, []byte(content), 0o644))
		if missing == nil {
			must(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
		}
	}
	switch path := name.Draw(t, "path"); rapid.IntRange(0, 10).Draw(t, "change") {
	case 0, 1, 2:
		status := rapid.SampledFrom([]string{"active", "obsolete"}).Draw(t, "status")
		write(path+".md", fmt.Sprintf("---\ntitle: %q\nstatus: %s\n---\n%s", text(t, 3), status, text(t, 12)))
	case 3:
		write(path+".checks.json", fmt.Sprintf(`{"contains": [%q]}`, text(t, 3)))
	case 4:
		_ = os.Rename(path+".md", name.Draw(t, "to")+".md")
	case 5:
		_ = os.Remove(path + rapid.SampledFrom([]string{".md", ".checks.json"}).Draw(t, "suffix"))
	case 6:
		_ = os.RemoveAll(filepath.Join(dir, "sub"))
	case 7, 8, 9: // a log grows, perhaps by a torn line, or loses its start
		log := filepath.Join(dir, "../journal/shop/session_notes.jsonl")
		old, _ := os.ReadFile(log)
		record := fmt.Sprintf(`{"id":"n%d","ts":"2026-03-03T09:00:00Z","session_id":"s","seq":1,"type":"decision","text":%q,"checksum":"0"}`+"\n", len(old), text(t, 6))
		cut := rapid.SampledFrom([][2]int{{0, 0}, {0, 0}, {0, 1}, {0, 9}, {len(old) / 2, 0}}).Draw(t, "cut")
		write(log, string(old[cut[0]:])+record[:len(record)-cut[1]])
	default: // more equal notes than a search reads, so that ties at the cut count
		content := text(t, 4)
		for i := rapid.IntRange(0, 2).Draw(t, "first"); i < 150; i += rapid.IntRange(1, 2).Draw(t, "step") {
			write(filepath.Join(dir, fmt.Sprintf("many/%03d.md", i)), content)
		}
	}
}

func TestKeptIndexAnswersAsAFreshOne(t *testing.T) {
	root := t.TempDir()
	seeded.Check(t, 25, func(t *rapid.T) {
		store, err := os.MkdirTemp(root, "")
		must(t, err)
		open := func() *db.Index {
			ix, err := db.Open(t.Context(), "")
			must(t, err)
			t.Cleanup(func() { _ = ix.Close() })
			return ix
		}
		sync := func(ix *db.Index) []importer.Problem {
			report, err := importer.Sync(t.Context(), ix, importer.Options{Store: store})
			must(t, err)
			return report.Problems
		}
		kept, fresh := open(), open()
		for range 14 {
			if change(t, filepath.Join(store, "notes")); rapid.IntRange(0, 3).Draw(t, "sync") > 0 {
				sync(kept)
			}
		}
		if got, want := sync(kept), sync(fresh); !slices.Equal(got, want) {
			t.Fatalf("the kept index has the problems %v, and a fresh one %v", got, want)
		}
		must(t, kept.Check(t.Context()))
		for _, query := range []string{"", "refus", "lokc", "525", text(t, 2), text(t, 9), `"` + text(t, 2) + `"`} {
			got, err := search.Find(t.Context(), kept, search.Query{Text: query, Explain: true})
			must(t, err)
			want, err := search.Find(t.Context(), fresh, search.Query{Text: query, Explain: true})
			must(t, err)
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%q: the kept index gives\n%+v\nand a fresh one\n%+v", query, got, want)
			}
		}
	})
}

func TestWhateverGrepFindsIsFound(t *testing.T) {
	root := t.TempDir()
	pieces := append(strings.Fields(`. - _ : \n " / é Ё 1 0 x Reply ‘ ﬁ 🚧 `+"\x1b[0m "+strings.Repeat("long", 40)), " ", " ", " ")
	seeded.Check(t, 20, func(t *rapid.T) {
		store, err := os.MkdirTemp(root, "")
		must(t, err)
		must(t, os.Mkdir(filepath.Join(store, "notes"), 0o755))
		var notes [][]rune
		for i := range 6 {
			content := strings.Join(rapid.SliceOfN(rapid.SampledFrom(slices.Concat(words, pieces)), 10, 25).Draw(t, "note"), "")
			must(t, os.WriteFile(filepath.Join(store, "notes", fmt.Sprint("n", i, ".md")), []byte(content), 0o644))
			notes = append(notes, []rune(content))
		}
		ix, err := db.Open(t.Context(), "")
		must(t, err)
		defer ix.Close()
		_, err = importer.Sync(t.Context(), ix, importer.Options{Store: store})
		must(t, err)
		for i := range 60 {
			content := notes[i%len(notes)]
			from := rapid.IntRange(0, len(content)-1).Draw(t, "from")
			query := string(content[from:min(len(content), from+rapid.IntRange(1, 90).Draw(t, "length"))])
			result, err := search.Find(t.Context(), ix, search.Query{Text: query})
			must(t, err)
			if !slices.ContainsFunc(result.Hits, func(hit search.Hit) bool { return hit.ID == fmt.Sprint("n", i%len(notes)) }) {
				t.Fatalf("%q does not find %q", query, string(content))
			}
		}
	})
}

func TestLogOfManyPiecesGrows(t *testing.T) {
	store := t.TempDir()
	log := filepath.Join(store, "journal", "shop", "session_notes.jsonl")
	ix, err := db.Open(t.Context(), "")
	must(t, errors.Join(err, os.MkdirAll(filepath.Dir(log), 0o755)))
	defer ix.Close()
	var content []byte
	for _, want := range []importer.Report{{Added: 1}, {Updated: 1}} {
		for range 25 { // over a megabyte
			content = fmt.Appendf(content, `{"id":"n%d","seq":1,"type":"gate","text":"zebra%s","checksum":"0"}`+"\n", len(content), strings.Repeat(" ", 50_000))
		}
		must(t, os.WriteFile(log, content, 0o644))
		got, err := importer.Sync(t.Context(), ix, importer.Options{Store: store})
		if must(t, err); got.Added != want.Added || got.Updated != want.Updated || got.Unchanged != 0 {
			t.Errorf("%+v, want %+v", got, want)
		}
	}
	result, err := search.Find(t.Context(), ix, search.Query{Text: "zebra", Limit: 99})
	must(t, errors.Join(err, ix.Check(t.Context())))
	lines := map[int]bool{}
	for _, hit := range result.Hits {
		lines[hit.Line] = true
	}
	if result.Total != 50 || len(lines) != 50 || !lines[50] {
		t.Errorf("%d hits, on the lines %v", result.Total, lines)
	}
}
