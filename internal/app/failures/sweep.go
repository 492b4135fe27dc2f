package failures

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// mostBytes bounds the records and trails together.
const mostBytes = 50_000_000

// Sweep removes what has expired, at most once a day. Keeping a new failure does so too.
func Sweep(ctx context.Context, ws *workspace.Workspace) error {
	if ws.ReadOnly || !safefile.IsDir(ws.FailuresDir()) || !isSweepDue(ws.FailuresDir(), ws.Now()) {
		return nil
	}
	return write(ctx, ws, (*ledger).sweep)
}

func isSweepDue(dir string, now time.Time) bool {
	info, err := safefile.Stat(filepath.Join(dir, sweptFile))
	return err != nil || now.Sub(info.ModTime()).Abs() > 24*time.Hour
}

// sweep goes by the files' times, so it reads only records that may have expired. Beyond the size
// limit, the oldest files go.
func (l *ledger) sweep() (err error) {
	chats, due := filepath.Join(l.dir, chatsFolder), isSweepDue(l.dir, l.now)
	var size int64
	for _, file := range l.filesIn(chats) {
		if l.now.Sub(file.ModTime()) > trailLife {
			err = errors.Join(err, l.discard(filepath.Join(chats, file.Name())))
		} else {
			size += file.Size()
		}
	}
	sizes, kept := map[string]int64{}, l.filesIn(l.dir)
	for _, file := range slices.Concat(kept, l.filesIn(l.mendedDir())) {
		sizes[file.Name()] += file.Size()
		size += file.Size()
	}
	slices.SortFunc(kept, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range kept {
		id, isRecord := failed.IDOf(file.Name())
		mayHaveExpired := due && l.now.Sub(file.ModTime()) > failed.ShortLife
		if isRecord && (size > mostBytes || mayHaveExpired && l.hasExpired(id)) {
			err, size = errors.Join(err, l.remove(id)), size-sizes[file.Name()]
		}
	}
	if due {
		err = errors.Join(err, l.put(filepath.Join(l.dir, sweptFile), []byte{}, l.now))
	}
	return err
}

// hasExpired is also true of an old record that is damaged.
func (l *ledger) hasExpired(id string) bool {
	r, err := readRecord(l.dir, id)
	if err != nil {
		return !errors.Is(err, failed.ErrNewer)
	}
	return r.Expired(l.now)
}

// filesIn also removes what killed writers have left there. The folder need not exist.
func (l *ledger) filesIn(dir string) (files []fs.FileInfo) {
	l.tidy(dir)
	entries, _ := safefile.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			files = append(files, info)
		}
	}
	return files
}
