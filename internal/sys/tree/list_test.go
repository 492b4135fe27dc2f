package tree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func (t *project) list(filter Filter) (names []string, failures []Failure) {
	filter.Want = func(name string) bool { return strings.HasSuffix(name, ".md") }
	failures = List(t.root, filter, func(files []Stamped) {
		for _, file := range files {
			names = append(names, file.Rel)
		}
	})
	slices.Sort(names)
	return names, failures
}

func TestListKnowsAFolderByItsRealPath(t *testing.T) {
	tr, outside := newProject(t), &project{T: t, root: t.TempDir()}
	outside.write("far.md", "")
	for _, name := range []string{"real/a.md", "real/b.txt", ".hidden/c.md"} {
		tr.write(name, "")
	}
	links := map[string]string{"alias": "real", "real/loop": "..", "x": outside.root, "y": outside.root, "gone.md": "nowhere"}
	for name, target := range links {
		tr.must(os.Symlink(target, filepath.Join(tr.root, name)))
	}
	for _, namesOnly := range []bool{false, true} {
		names, failures := tr.list(Filter{NamesOnly: namesOnly})
		if !slices.Equal(names, []string{"real/a.md", "x/far.md"}) {
			t.Errorf("found %q", names)
		}
		if len(failures) != 1 || failures[0].Rel != "gone.md" || !errors.Is(failures[0].Err, ErrBrokenLink) {
			t.Errorf("the failures are %v", failures)
		}
	}
}

func TestWalkWithMoreWorkThanItsQueueHolds(t *testing.T) {
	tr := newProject(t)
	var want []string
	for i := range mostQueued + batchSize {
		want = append(want, fmt.Sprintf("%d/a.md", i), fmt.Sprintf("%d.md", i))
		tr.write(want[2*i], "")
		tr.write(want[2*i+1], "")
	}
	slices.Sort(want)
	if names, failures := tr.list(Filter{}); !slices.Equal(names, want) || failures != nil {
		t.Errorf("found %d of %d files; %v", len(names), len(want), failures)
	}
	if tr.changed(); tr.last.Len() != len(want) {
		t.Errorf("the snapshot has %d of %d files", tr.last.Len(), len(want))
	}
}

func TestLazyLookReadsNothingAndMissesNothing(t *testing.T) {
	tr := newProject(t)
	for _, name := range []string{"edited", "gone", "kept"} {
		tr.write(name, "one")
	}
	for stat, _ := Stat(filepath.Join(tr.root, "kept")); stat.Recent; stat, _ = Stat(filepath.Join(tr.root, "kept")) {
		time.Sleep(5 * time.Millisecond)
	}
	lazy := Options{Root: tr.root, Lazy: true}
	first, err := Take(t.Context(), lazy, nil)
	tr.must(err)
	if slices.ContainsFunc(first.folders[""].entries, func(e entry) bool { return e.flags&unread == 0 }) {
		t.Error("the first look read a file")
	}
	tr.write("edited", "two")
	tr.write("new", "")
	tr.must(os.Remove(filepath.Join(tr.root, "gone")))
	second, err := Take(t.Context(), lazy, Decode(first.Encode()))
	tr.must(err)
	var got []string
	for _, c := range second.Changes {
		got = append(got, fmt.Sprint(c.Path, " ", c.Before != 0, c.Sum != 0, !c.Time.IsZero()))
	}
	if want := []string{"edited true true true", "gone true false false", "new false true true"}; !slices.Equal(got, want) {
		t.Errorf("changed %q, want %q", got, want)
	}
}
