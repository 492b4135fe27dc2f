package failures

import (
	"context"
	"errors"
	"io/fs"
	"os"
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
	info, err := os.Stat(filepath.Join(dir, sweptFile))
	return err != nil || now.Sub(info.ModTime()).Abs() > 24*time.Hour
}

// sweep goes by the files' times, so it reads only records that may have expired. Beyond the size
// limit, the oldest files go.
func (l *ledger) sweep() (err error) {
	type file struct {
		path string
		fs.FileInfo
	}
	var kept []file
	var size int64
	chats, due := filepath.Join(l.dir, chatsFolder), isSweepDue(l.dir, l.now)
	for _, dir := range []string{l.dir, chats} {
		safefile.Sweep(dir)
		entries, _ := os.ReadDir(dir) // there may be no chats
		for _, entry := range entries {
			id, isRecord := failed.IDOf(entry.Name())
			info, gone := entry.Info()
			if gone != nil || !isRecord && dir != chats {
				continue
			}
			age, path := l.now.Sub(info.ModTime()), filepath.Join(dir, entry.Name())
			if !isRecord && age > trailLife || isRecord && due && age > failed.ShortLife && l.hasExpired(id) {
				err = errors.Join(err, os.Remove(path))
			} else {
				kept, size = append(kept, file{path, info}), size+info.Size()
			}
		}
	}
	slices.SortFunc(kept, func(a, b file) int { return a.ModTime().Compare(b.ModTime()) })
	for ; size > mostBytes; kept = kept[1:] {
		err, size = errors.Join(err, os.Remove(kept[0].path)), size-kept[0].Size()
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
