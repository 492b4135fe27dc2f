package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fieldnotes/db"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/index"
)

// openEmpty returns a workspace and the warnings that it has given so far.
func openEmpty(t *testing.T) (*Workspace, *strings.Builder) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("FIELDNOTES_CONFIG", "")
	t.Setenv("FIELDNOTES_INDEX", filepath.Join(t.TempDir(), "index.db"))
	var warnings strings.Builder
	ws, err := Open(Options{Dir: t.TempDir(), Warn: func(message string) { warnings.WriteString(message) }})
	if err != nil {
		t.Fatal(err)
	}
	return ws, &warnings
}

// execute runs a statement, and returns the index on which it ran last.
func execute(t *testing.T, ws *Workspace, statement string) (used *db.Index, err error) {
	err = ws.UseIndex(t.Context(), func(ix *db.Index) error {
		used = ix
		return index.Write(t.Context(), ix, func(tx index.Tx) error {
			return tx.Exec(statement)
		})
	})
	return used, err
}

func TestMistakeInAStatementIsABugAndALostTableIsDamage(t *testing.T) {
	ws, warnings := openEmpty(t)
	if _, err := execute(t, ws, `DELETE FROM trems`); !errors.Is(err, fault.ErrBug) || warnings.Len() > 0 {
		t.Errorf("a misspelt table gave %v, and the warnings %q", err, warnings)
	}
	if _, err := execute(t, ws, `DROP TABLE terms`); err != nil {
		t.Fatal(err)
	}
	if _, err := execute(t, ws, `DELETE FROM terms`); err != nil || !strings.Contains(warnings.String(), "rebuilding") {
		t.Errorf("a lost table gave %v, and the warnings %q", err, warnings)
	}
}

func TestIndexStaysOpenUntilItsFileIsGone(t *testing.T) {
	ws, _ := openEmpty(t)
	first, _ := execute(t, ws, `SELECT 1`)
	if second, err := execute(t, ws, `SELECT 1`); err != nil || second != first {
		t.Errorf("the index was opened again: %v", err)
	}
	if err := os.Remove(ws.IndexFile); err != nil {
		t.Fatal(err)
	}
	if third, err := execute(t, ws, `SELECT 1`); err != nil || third == first || third.Path() == "" {
		t.Errorf("the deleted index was not made again: %v", err)
	}
}
