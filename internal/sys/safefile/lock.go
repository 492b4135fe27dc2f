package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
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
	return take(ctx, path, 0o666, (*flock.Flock).TryLockContext)
}

// LockPrivate is Lock on a file that only its owner may open.
func LockPrivate(ctx context.Context, path string) (unlock func(), err error) {
	return take(ctx, path, 0o600, (*flock.Flock).TryLockContext)
}

// LockShared takes the lock together with other sharers.
func LockShared(ctx context.Context, path string) (unlock func(), err error) {
	return take(ctx, path, 0o666, (*flock.Flock).TryRLockContext)
}

// IsLocked reports whether somebody holds the exclusive lock on the file at path.
func IsLocked(path string) bool {
	if _, err := Stat(path); err != nil {
		return false
	}
	lock := flock.New(path)
	free, err := lock.TryRLock()
	_ = lock.Unlock() // closing the file lets go in any case
	return !free && err == nil
}

type attempt = func(*flock.Flock, context.Context, time.Duration) (bool, error)

func take(ctx context.Context, path string, mode fs.FileMode, try attempt) (func(), error) {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) { // the library would not even try
		return nil, fmt.Errorf("no time was left to lock %s; try again", path)
	}
	if err := Guard(path); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockDeadline)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(mode))
	_, err := try(lock, ctx, lockRetry)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%s is held by another fieldnotes process; try again when that has finished", path)
	case err != nil:
		return nil, fmt.Errorf("cannot lock %s: %w; check the folder's permissions", path, fault.Cause(err))
	}
	return func() { _ = lock.Unlock() }, nil
}
