package patch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestRealDiffs measures derived signs on three versions of a code tree, named as
// FIELDNOTES_MEASURE=OLD:NEW:LATER. Each file that differs between the first two is one patch.
func TestRealDiffs(t *testing.T) {
	dirs := filepath.SplitList(os.Getenv("FIELDNOTES_MEASURE"))
	if len(dirs) != 3 {
		t.Skip("set FIELDNOTES_MEASURE=OLD:NEW:LATER to measure")
	}
	scratch, count := t.TempDir(), map[string]int{}
	err := fs.WalkDir(os.DirFS(dirs[0]), ".", func(name string, _ fs.DirEntry, err error) error {
		var texts []string
		for _, dir := range dirs {
			if data, err := os.ReadFile(filepath.Join(dir, name)); err == nil && len(data) < 1<<20 {
				texts = append(texts, string(data))
			}
		}
		if len(texts) == len(dirs) && texts[0] != texts[1] {
			t.Run(name, func(t *testing.T) { measure(t, scratch, texts[0], texts[1], texts[2], count) })
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Log(count)
}

func measure(t *testing.T, scratch, before, after, later string, count map[string]int) {
	count["diffs"]++
	data := gitDiff(t, scratch, before, after)
	var checks Checks
	for _, now := range []string{before, after} {
		var err error
		if checks, err = derive(data, one(now)); err != nil {
			count["refused"]++
			t.Skip("refused: ", err)
		}
		if checks.Judge(one(before)).Status != Missing || confirmed(t, data, now, after).Status != OK {
			t.Fatal("the two sides are not MISSING and OK")
		}
	}
	count["right"]++
	diff, _ := ParseDiff(data)
	l, _ := layOut(newFile([]byte(before)), placed{File: diff.files[0]})
	for i, change := range l.stretches {
		if change.hunk == 0 {
			continue
		}
		if count["single losses"]++; checks.Judge(one(losing(l, func(index int) bool { return index == i }))).Status == OK {
			t.Errorf("OK without a change of hunk %d", change.hunk)
		}
	}
	group := "later: file unchanged"
	if later != after {
		group = "later: patched lines edited"
		if keepsAdded(t, scratch, l, after, later) {
			group = "later: edited elsewhere"
		}
	}
	if count[group]++; confirmed(t, data, after, later).Status == OK {
		count[group+", OK"]++
	}
}

// keepsAdded reports whether, by git's account, the later version leaves every run of added lines whole.
func keepsAdded(t *testing.T, scratch string, l layout, after, later string) bool {
	edits, err := ParseDiff(gitDiff(t, scratch, after, later, "-U0"))
	if err != nil {
		t.Fatal(err)
	}
	start := 0
	for _, s := range l.stretches {
		end := start + len(s.after)
		for _, hunk := range edits.hunks() {
			from := int(hunk.OldPosition - min(1, hunk.OldLines))
			if s.hunk > 0 && strings.Join(s.after, "") != "" && from < end && from+int(hunk.OldLines) > start {
				return false
			}
		}
		start = end
	}
	return true
}
