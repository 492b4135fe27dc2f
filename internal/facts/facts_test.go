package facts

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/index"
	"fieldnotes/internal/records"
)

// shelf is a store whose stamps the test sets.
type shelf struct {
	*testing.T
	indexFile string
	files     []records.File
	titles    []string
}

func newShelf(t *testing.T, notes int) *shelf {
	s := &shelf{t, filepath.Join(t.TempDir(), "index.db"), make([]records.File, notes), make([]string, notes)}
	root := &records.Root{Dir: t.TempDir()}
	for i := range notes {
		s.files[i] = records.File{Root: root, Rel: fmt.Sprint(i, ".md")}
		s.write(i, fmt.Sprint("Title ", i), 1)
	}
	return s
}

func (s *shelf) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shelf) write(i int, title string, stamp uint64) {
	s.must(os.WriteFile(s.files[i].Path(), []byte("# "+title+"\n"), 0o644))
	s.files[i].Stamp, s.titles[i] = stamp, title
}

// reads fails unless every title is right, and so many notes were read to learn them.
func (s *shelf) reads(want int) {
	s.Helper()
	var read atomic.Int32
	subject := Subject[string]{Name: "titles", Derive: func(_ records.File, n *note.Note) string {
		read.Add(1)
		return n.Title
	}}
	titles, _, err := subject.Of(s.Context(), s.indexFile, s.files)
	s.must(err)
	for i, title := range titles {
		if *title != s.titles[i] {
			s.Errorf("note %d has the title %q, want %q", i, *title, s.titles[i])
		}
	}
	if int(read.Load()) != want {
		s.Errorf("%d notes were read, want %d", read.Load(), want)
	}
}

func TestOnlyWhatHasChangedIsRead(t *testing.T) {
	s := newShelf(t, notesPerRow+1)
	s.reads(notesPerRow + 1)
	s.reads(0)
	s.write(3, "Changed", 2)
	s.reads(1)
}

func TestUntrustedStampIsNotKept(t *testing.T) {
	s := newShelf(t, 2*fewNotes)
	s.write(3, "One", 0)
	s.reads(2 * fewNotes)
	s.write(3, "Two", 0)
	s.reads(1)
}

func TestDamageCostsOnlyTime(t *testing.T) {
	const notes = 2 * fewNotes
	s := newShelf(t, notes)
	s.reads(notes)
	s.must(index.Amend(s.indexFile, 0, func(tx index.Tx) error {
		return tx.Exec(`UPDATE facts SET notes = unhex(replace(hex(notes), hex('Title'), hex('Wrong')))`)
	}))
	s.reads(notes)
	s.reads(0)

	s.must(os.WriteFile(s.indexFile, []byte("another program's file"), 0o600))
	s.reads(notes)
	if data, _ := os.ReadFile(s.indexFile); string(data) != "another program's file" {
		t.Error("a file that is no index was overwritten")
	}
}
