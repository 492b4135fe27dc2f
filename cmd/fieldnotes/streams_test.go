package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestLongOutputIsWholeWithOrWithoutATemporaryFolder(t *testing.T) {
	u := newUser(t)
	const notes = 400
	summary := strings.Repeat("очередь \"证书\" ", 140)
	for i := range notes {
		u.write(fmt.Sprintf("notes/%03d.md", i), "---\nsummary: '"+summary+"'\n---\n\u202e\n")
	}
	for _, temp := range []string{t.TempDir(), filepath.Join(u.home, "missing")} {
		u.env = append(u.env, "TMPDIR="+temp) // the last value counts
		listed := u.run("", "list", "--json").stdout
		if searched := u.run("", "search", "--json", "--limit", "999", " ").stdout; listed != searched {
			t.Errorf("list printed %d bytes, and an empty search %d others", len(listed), len(searched))
		}
		var list answer
		if u.must(json.Unmarshal([]byte(listed), &list)); len(list.Notes) != notes || len(listed) < 1<<20 {
			t.Errorf("%d notes in %d bytes", len(list.Notes), len(listed))
		}
		if u.run("", "export", "--json").stdout != strings.ReplaceAll(u.run("", "export").stdout, "\n", "")+"\n" {
			t.Error("export --json is not the export on one line")
		}
		wrapped := result[struct{ Text string }](u, "", "export", "--format", "markdown")
		if wrapped.Text != u.run("", "export", "--format", "markdown").stdout {
			t.Error("export --json does not hold the export")
		}
		if left, _ := contents(temp); len(left) > 0 {
			t.Errorf("%d files were left behind", len(left))
		}
	}
}
