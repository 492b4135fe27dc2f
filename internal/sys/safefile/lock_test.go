package safefile

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
)

func TestLateCallerDoesNotBlameAnotherProcess(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	_, err := Lock(ctx, filepath.Join(t.TempDir(), "lock"))
	if err == nil || !strings.Contains(err.Error(), "no time was left") {
		t.Errorf("a free lock, asked for too late: %v", err)
	}
}
