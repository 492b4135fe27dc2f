package patches_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"fieldnotes/internal/app/patches"
	"fieldnotes/internal/workspace"
)

func TestTargetingNamesTheLivePatchesOfOneFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", dir)
	text := func(content string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(content)} }
	checks := text(`{"editions": [{"targets": [{"file": "lib/a", "contains": ["mine"]}], "upstream": [{"file": "b", "contains": ["theirs"]}]}]}`)
	err := os.CopyFS(dir, fstest.MapFS{
		"store/config.jsonc":  text(`{"field-notes": {"core_root": "../main", "trees": {"side": "../side"}}}`),
		"store/notes/live.md": text("---\ntype: patch\n---\n"), "store/notes/live.checks.json": checks,
		"store/notes/side.md": text("---\ntype: patch\ntree: side\n---\n"), "store/notes/side.checks.json": checks,
		"store/notes/past.md": text("---\ntype: patch\nstatus: obsolete\n---\n"), "store/notes/past.checks.json": checks,
		"main/lib/a": text("mine"), "side/lib/a": text("wiped"),
	})
	if err != nil {
		t.Fatal(err)
	}
	ws, err := workspace.Open(workspace.Options{Dir: filepath.Join(dir, "store")})
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string][]string{"main/lib/a": {"live OK"}, "side/lib/a": {"side MISSING"}, "main/b": nil, "lib/a": nil} {
		results, err := patches.NewSurvey(t.Context(), ws).Targeting(filepath.Join(dir, file))
		var got []string
		for _, result := range results {
			got = append(got, result.ID+" "+string(result.Status))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", file, got, err, want)
		}
	}
}
