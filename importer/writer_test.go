package importer

import (
	"os"
	"path/filepath"
	"testing"

	"fieldnotes/db"
	"fieldnotes/internal/index"
	"fieldnotes/internal/sys/tree"
)

// Two writes within one tick of the clock leave one stamp. The listings stand for such a clock.
func TestRecentStampIsNotTrusted(t *testing.T) {
	store := t.TempDir()
	notes := filepath.Join(store, "notes")
	ix, err := db.Open(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	if err := os.Mkdir(notes, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		text    string
		recent  bool
		updated int
	}{
		{"quokka", true, 0},
		{"wombat", false, 1},
		{"numbat", false, 0}, // shows that the stamp decides
	} {
		if err := os.WriteFile(filepath.Join(notes, "a.md"), []byte(step.text), 0o644); err != nil {
			t.Fatal(err)
		}
		file := tree.Stamped{Rel: "a.md", Stamp: 7, Recent: step.recent}
		index.OfferListing(ix, &tree.Listing{Root: notes, Batches: [][]tree.Stamped{{file}}})
		report, err := Sync(t.Context(), ix, Options{Store: store})
		if err != nil || report.Updated != step.updated {
			t.Errorf("after writing %s: %+v, %v; want %d updated", step.text, report, err, step.updated)
		}
	}
}
