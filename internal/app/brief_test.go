package app

import (
	"context"
	"os"
	"strings"
	"testing"

	"fieldnotes/internal/workspace"
)

func TestBriefThatRunsOutOfTimeSaysSo(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	ws, _, err := workspace.Init(t.Context(), workspace.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(ws.Path("notes/unread.md"), []byte("# It may be a patch\n"), 0o644); err != nil {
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
