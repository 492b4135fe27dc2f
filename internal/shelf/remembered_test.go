package shelf

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"fieldnotes/internal/kind"
)

func TestRememberedChecksFollowEveryFolder(t *testing.T) {
	root, memo := &kind.Root{Dir: t.TempDir()}, filepath.Join(t.TempDir(), "memo")
	for count, name := range []string{"hosts/a.checks.json", "hosts/b.checks.json", "c.checks.json"} {
		path := filepath.Join(root.Dir, name)
		_ = os.Mkdir(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
		// The folders settle within a tick; then the memo is written, and then it is used.
		before, _ := os.ReadFile(memo)
		for written := false; !written; time.Sleep(10 * time.Millisecond) {
			now, _ := os.ReadFile(memo)
			written = string(now) != string(before)
			if got := Checks(root, memo); len(got) != count+1 {
				t.Fatalf("after %s: %v", name, got)
			}
		}
	}
}
