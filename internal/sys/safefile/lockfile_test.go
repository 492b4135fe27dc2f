package safefile

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func leftLock(t *testing.T, age time.Duration) string {
	path, then := filepath.Join(t.TempDir(), "notes.json.lock"), time.Now().Add(-age)
	if err := os.WriteFile(path, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, then, then); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAbandonedLockFileHasOneHeir(t *testing.T) {
	for range 20 {
		path := leftLock(t, 31*time.Second)
		ctx, cancel := context.WithCancel(t.Context())
		var heirs atomic.Int32
		var group sync.WaitGroup
		for range 16 {
			group.Go(func() {
				if _, err := TakeLockFile(ctx, path); err == nil {
					heirs.Add(1)
					time.AfterFunc(3*lockRetry, cancel)
				}
			})
		}
		group.Wait()
		cancel()
		if heirs.Load() != 1 {
			t.Fatalf("%d takers hold the lock", heirs.Load())
		}
	}
}

func TestYoungLockFileIsRespected(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*lockRetry)
	defer cancel()
	if _, err := TakeLockFile(ctx, leftLock(t, 15*time.Second)); err == nil {
		t.Error("the lock was taken")
	}
}

func TestStalledHolderLeavesItsHeirAlone(t *testing.T) {
	path, then := filepath.Join(t.TempDir(), "lock"), time.Now().Add(-time.Minute)
	stalled, err := TakeLockFile(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, then, then); err != nil {
		t.Fatal(err)
	}
	stalled.mine, _ = os.Lstat(path)
	heir, err := TakeLockFile(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if stalled.Release(); stalled.Held() || !heir.Held() {
		t.Errorf("held by the stalled: %t; by the heir: %t", stalled.Held(), heir.Held())
	}
}
