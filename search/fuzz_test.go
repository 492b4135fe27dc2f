package search_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"fieldnotes/db"
	"fieldnotes/importer"
	"fieldnotes/search"
)

func FuzzWhatGrepFindsIsFound(f *testing.F) {
	f.Add("connect ECONN", "REFUSED 10.0", ".0.7:25")
	f.Add("重启relayd后", "证", "书过期")
	f.Add(`{"msg":"a\`, `tb \u00`, `e9"}`)
	f.Add("x", "::", "y")
	store := f.TempDir()
	if err := os.Mkdir(filepath.Join(store, "notes"), 0o755); err != nil {
		f.Fatal(err)
	}
	ix, err := db.Open(f.Context(), "")
	if err != nil {
		f.Fatal(err)
	}
	defer ix.Close()
	f.Fuzz(func(t *testing.T, before, query, after string) {
		err := os.WriteFile(filepath.Join(store, "notes/a.md"), []byte("# Título\n"+before+query+after), 0o644)
		if err == nil {
			_, err = importer.Sync(t.Context(), ix, importer.Options{Store: store})
		}
		if err != nil {
			t.Fatal(err)
		}
		result, err := search.Find(t.Context(), ix, search.Query{Text: query, Explain: true})
		short := len(query) <= 300 && utf8.ValidString(query) && !strings.ContainsAny(query, "\r\n")
		if err != nil || (short && len(result.Hits) == 0) {
			t.Errorf("%q is not found in %q: %v", query, before+query+after, err)
		}
	})
}
