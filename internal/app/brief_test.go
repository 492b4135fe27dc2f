package app

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fieldnotes/internal/workspace"
)

func TestBriefThatRunsOutOfTimeSaysSo(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	ws, err := workspace.Open(workspace.Options{Dir: t.TempDir()})
	if err == nil {
		_, err = ws.Init(t.Context())
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(ws.Dir, "notes", "lost.md"), []byte("---\ntype: patch\n---\n"), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	ended, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	brief, _ := GatherBrief(ended, ws, "", "")
	told := strings.Join(brief.Lines(3), "\n")
	if !brief.Unfinished || !strings.Contains(told, "a patch may be left out") {
		t.Errorf("the brief is %+v", brief)
	}
}
