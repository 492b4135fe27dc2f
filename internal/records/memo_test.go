package records

import (
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"fieldnotes/internal/format/note"
)

func TestRememberReadsOnlyWhatHasChanged(t *testing.T) {
	store := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(store, NotesFolder, name)
		_ = os.Mkdir(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(reads int32, want ...string) {
		t.Helper()
		files, _ := Stamped(store, IsNote)
		for slices.ContainsFunc(files, func(f File) bool { return f.Stamp == 0 }) {
			time.Sleep(10 * time.Millisecond)
			files, _ = Stamped(store, IsNote)
		}
		var read atomic.Int32
		titles, _, err := Remember(t.Context(), Memo(filepath.Join(store, "memo")), files,
			func(_ File, n *note.Note) string { read.Add(1); return n.Title })
		same := slices.EqualFunc(titles, want, func(got *string, want string) bool { return *got == want })
		if err != nil || !same || read.Load() != reads {
			t.Errorf("%d notes were read, want %d; the titles are right: %v; %v", read.Load(), reads, same, err)
		}
	}
	write("a.md", "# One\n")
	write("b.md", "# Two\n")
	expect(2, "One", "Two")
	expect(0, "One", "Two")
	write("b.md", "# Six\n")
	expect(1, "One", "Six")
	expect(0, "One", "Six")
}
