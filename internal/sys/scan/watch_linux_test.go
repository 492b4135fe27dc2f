package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func isWatchable(t *testing.T, path string) bool {
	dir, err := openDir(path)
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	return tellsOfChanges(dir)
}

func TestFileSystemThatSendsNoEventsIsNotWatched(t *testing.T) {
	if isWatchable(t, "/proc") {
		t.Error("/proc is watched")
	}
}

func TestWatchSparesTheFilesThatHaveNotChanged(t *testing.T) {
	root, watch := t.TempDir(), new(Watch)
	if !isWatchable(t, root) {
		t.Skip("the temporary folder sends no events")
	}
	t.Cleanup(watch.forget)
	write := func(number int) {
		if err := os.WriteFile(filepath.Join(root, fmt.Sprint(number)), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(wantLooked, wantFound int) {
		t.Helper()
		time.Sleep(30 * time.Millisecond) // a recent file is always looked at
		looked, found := 0, 0
		watch.Look(func() {
			opts := Options{Shortcuts: Shortcuts{Watch: watch}, Want: func(string) bool { looked++; return true }}
			Walk(root, opts, func(files []File) { found += len(files) })
		})
		if looked != wantLooked || found != wantFound {
			t.Errorf("looked at %d files and found %d, want %d and %d", looked, found, wantLooked, wantFound)
		}
	}
	for number := range fewestWatched {
		write(number)
	}
	expect(fewestWatched, fewestWatched)
	expect(0, fewestWatched)
	write(7)
	write(fewestWatched)
	expect(2, fewestWatched+1)

	watch.started = watch.started.Add(-longestTrust)
	expect(fewestWatched+1, fewestWatched+1)
	t.Setenv("TMPDIR", filepath.Join(root, "no place for a marker"))
	expect(fewestWatched+1, fewestWatched+1)
}
