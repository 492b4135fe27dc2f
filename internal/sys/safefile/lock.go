package safefile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"

	"fieldnotes/internal/fault"
)

const (
	lockDeadline = 30 * time.Second
	lockRetry    = 4 * time.Millisecond
)

// Lock takes the exclusive lock on the file at path, waiting at most 30 seconds. The system
// releases it if the process dies.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	return take(ctx, path, (*flock.Flock).TryLockContext)
}

// LockShared takes the lock together with other sharers.
func LockShared(ctx context.Context, path string) (unlock func(), err error) {
	return take(ctx, path, (*flock.Flock).TryRLockContext)
}

func take(ctx context.Context, path string, try func(*flock.Flock, context.Context, time.Duration) (bool, error)) (func(), error) {
	ctx, cancel := context.WithTimeout(ctx, lockDeadline)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(0o666))
	_, err := try(lock, ctx, lockRetry)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%s is held by another fieldnotes process; try again when that has finished", path)
	case err != nil:
		return nil, fmt.Errorf("cannot lock %s: %w; check the folder's permissions", path, fault.Cause(err))
	}
	return func() { _ = lock.Unlock() }, nil
}
