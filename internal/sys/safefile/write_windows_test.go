package safefile

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestReplaceWaitsForAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plan.json")
	if err := Create(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	reader, _, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(100*time.Millisecond, func() { reader.Close() })
	err = Replace(path, []byte("new"))
	if data, _ := os.ReadFile(path); err != nil || string(data) != "new" {
		t.Errorf("it holds %q: %v", data, err)
	}
}
