package reviews

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/workspace"
)

// sampleStore returns an empty store whose SITES and REPORTS are a copy of the samples.
func sampleStore(t *testing.T) (ws *workspace.Workspace, samples string) {
	samples = t.TempDir()
	if err := os.CopyFS(samples, os.DirFS("../../../cmd/fieldnotes/testdata/samples/reviews")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SITES_DIR", filepath.Join(samples, "transcripts", "sites"))
	t.Setenv("REPORTS_DIR", filepath.Join(samples, "reports"))
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	ws, err := workspace.Open(workspace.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return ws, samples
}

func TestLintNamesFileAndLine(t *testing.T) {
	ws, samples := sampleStore(t)
	video := filepath.Join(samples, "reports", "harbour", "tolls-video", review.FileName)
	data, _ := os.ReadFile(video)
	if err := os.WriteFile(video, []byte(strings.Replace(string(data), `"open"`, `"pending"`, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	found := Lint(ws)
	var got []string
	for _, f := range found {
		got = append(got, fmt.Sprint(filepath.Base(filepath.Dir(f.Path)), ":", f.Line, " ", f.Severity))
	}
	if want := []string{"tolls-video:13 error", "polemic-tolls:62 warning"}; !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", found, want)
	}
	if waiting, err := Waiting(ws); err != nil || waiting.Open != 8 {
		t.Errorf("a note of an unknown status must count as open: %+v, %v", waiting, err)
	}
}

func TestOutdatedTokenIsAConflict(t *testing.T) {
	ws, _ := sampleStore(t)
	read, err := Get(ws, "harbour/tolls-video")
	if err != nil {
		t.Fatal(err)
	}
	change := Change{Op: Reply, ID: read.Notes[0].ID, Text: "Fixed.", Token: read.Token, Author: review.Operator}
	changed, err := Apply(t.Context(), ws, change)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Apply(t.Context(), ws, change); !errors.Is(err, ErrConflict) {
		t.Errorf("with the old token: %v", err)
	}
	change.Token = changed.Token
	if _, err := Apply(t.Context(), ws, change); err != nil {
		t.Errorf("with the new token: %v", err)
	}
}
