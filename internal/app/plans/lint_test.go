package plans

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fieldnotes/internal/format/plan"
)

func TestLint(t *testing.T) {
	ws := newStore(t)
	must(t, os.Mkdir(ws.PlansDir(), 0o755))
	for name, content := range map[string]string{
		plan.FileName("a"): `{"id":"cv-1","boxes":[{"id":"x"}]}`,
		plan.FileName("b"): "{\n\"id\": oops",
		plan.FileName("c"): `{"id":"cv-3","boxes":[{"id":"x","after":["gone"]}]}`,
		"copy of 61.json":  "{}",
	} {
		must(t, os.WriteFile(filepath.Join(ws.PlansDir(), name), []byte(content), 0o644))
	}
	found := Lint(ws)
	var got []string
	for _, f := range found {
		got = append(got, fmt.Sprintf("%s:%d %s", filepath.Base(f.Path), f.Line, f.Severity))
	}
	if want := "62.json:2 error, 63.json:0 warning, copy of 61.json:0 warning"; strings.Join(got, ", ") != want {
		t.Errorf("found %v", found)
	}
}
