package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"fieldnotes/internal/fault"
)

const abandonedAfter = 30 * time.Second

// LockFile is a lock that is held for as long as its file exists, the only kind that some other
// programs honour.
type LockFile struct {
	path string
	mine fs.FileInfo
}

// TakeLockFile creates the file at path exclusively. It waits for another holder, and takes over
// from one that has not touched the file for 30 seconds, or that was one of ours and has died.
func TakeLockFile(ctx context.Context, path string) (*LockFile, error) {
	if err := Guard(path); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, abandonedAfter+lockDeadline)
	defer cancel()
	var theirs fs.FileInfo
	var since time.Time
	for {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			_, _ = fmt.Fprintf(file, "%d\n%s", os.Getpid(), processTable()) // without it, an heir only waits longer
			_ = file.Close()
			mine, err := os.Lstat(path)
			return &LockFile{path, mine}, err
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("cannot lock %s: %w; check the folder's permissions", path, fault.Cause(err))
		}
		if info, err := os.Lstat(path); err == nil {
			if !info.Mode().IsRegular() {
				return nil, fmt.Errorf("cannot lock %s: %w; move it away", path, ErrNotRegular)
			}
			if !sameLock(info, theirs) {
				theirs, since = info, time.Now()
			}
			// The second test is for a file from a clock that runs ahead.
			if time.Since(info.ModTime()) >= abandonedAfter || time.Since(since) >= abandonedAfter || holderDied(path) {
				if lock := takeOver(path, info); lock != nil {
					return lock, nil
				}
			}
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%s is held by another program; try again, or delete it if none is running", path)
		case <-time.After(lockRetry):
		}
	}
}

// takeOver makes an abandoned lock ours, or removes it, or leaves it to another taker. Takers
// exclude each other with the system's lock on that very file, and look again once they hold it:
// otherwise a slow one would remove the lock that a quick one had just made.
func takeOver(path string, abandoned fs.FileInfo) *LockFile {
	guard := flock.New(path, flock.SetFlag(os.O_RDONLY))
	if held, _ := guard.TryLock(); !held {
		return nil
	}
	defer func() { _ = guard.Unlock() }()
	if info, err := os.Lstat(path); err != nil || !sameLock(info, abandoned) {
		return nil
	}
	// Windows cannot remove a file that is open, so there it is renewed.
	if now := time.Now(); os.Remove(path) == nil || os.Chtimes(path, now, now) != nil {
		return nil
	}
	mine, _ := os.Lstat(path) // without it, Held is false
	return &LockFile{path, mine}
}

// processTable names the place in which our process ids mean something: the host and, on Linux,
// the container.
var processTable = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return fmt.Sprintln("fieldnotes", host, namespace)
})

func holderDied(path string) bool {
	data, _ := ReadUpTo(path, 1024)
	number, table, _ := strings.Cut(string(data), "\n")
	pid, err := strconv.Atoi(number)
	if err != nil || pid <= 0 || table != processTable() {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

func sameLock(a, b fs.FileInfo) bool {
	return b != nil && os.SameFile(a, b) && a.ModTime().Equal(b.ModTime())
}

// Held reports whether the lock is still ours: it is not if we stalled until it was taken over.
func (l *LockFile) Held() bool {
	info, err := os.Lstat(l.path)
	return err == nil && sameLock(info, l.mine)
}

// Release gives the lock up.
func (l *LockFile) Release() {
	if l.Held() {
		os.Remove(l.path)
	}
}
