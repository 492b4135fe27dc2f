package safefile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"fieldnotes/internal/fault"
)

// On Windows a lock would keep readers out of the log itself, so a file beside it is locked.
const lockBesideLog = runtime.GOOS == "windows"

// AppendLine adds what next makes of the log so far as a line of its own, and syncs it. Writers
// take turns. It creates the log if need be; if next returns no line, that is all it does.
func AppendLine(ctx context.Context, path string, next func(log *io.SectionReader) ([]byte, error)) error {
	if err := Guard(path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fault.Unreadable(path, ErrNotRegular)
	}
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return failed(path, err)
	}
	lock := path
	if lockBesideLog {
		lock += ".lock"
	}
	unlock, err := Lock(ctx, lock)
	if err != nil {
		return err
	}
	defer unlock()
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return failed(path, err)
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return failed(path, err)
	}
	line, err := next(io.NewSectionReader(file, 0, size))
	if err != nil || len(line) == 0 {
		return err
	}
	return failed(path, writeLine(file, size, line))
}

func writeLine(file *os.File, size int64, line []byte) error {
	var data []byte
	if size > 0 {
		var last [1]byte
		if _, err := file.ReadAt(last[:], size-1); err != nil {
			return err
		}
		if last[0] != '\n' { // a crash cut the last line, which must not swallow this one
			data = append(data, '\n')
		}
	}
	if _, err := file.Write(append(append(data, line...), '\n')); err != nil {
		_ = file.Truncate(size) // a full disk need not leave half a line
		return err
	}
	if size == 0 {
		defer SyncDir(filepath.Dir(file.Name()))
	}
	return file.Sync()
}

// ReadLog gives read the log as it stands between two appends. A missing log is an empty one.
func ReadLog(ctx context.Context, path string, read func(log *io.SectionReader) error) error {
	file, _, err := Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fault.Unreadable(path, err)
	}
	defer file.Close()
	unlock := func() {}
	if !lockBesideLog {
		if unlock, err = LockShared(ctx, path); err != nil {
			return err
		}
	}
	size, err := file.Seek(0, io.SeekEnd)
	unlock()
	if err == nil {
		err = read(io.NewSectionReader(file, 0, size))
	}
	if err != nil {
		return fault.Unreadable(path, err)
	}
	return nil
}
