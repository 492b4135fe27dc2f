package hook

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"fieldnotes/internal/shell"
	"fieldnotes/internal/store"
)

// reindexPause is how long one reindex is left to work before another may be started.
const reindexPause = 2 * time.Minute

// reindexLater starts a reindex that outlives the hook, unless another hook has just done so.
func reindexLater(s *store.Store, where store.Options) error {
	index := s.IndexFile()
	if index == "" {
		return nil
	}
	if err := claim(index + ".started"); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	// Read-only, because a hook has no business rewriting INDEX.md.
	args := []string{"reindex", "--read-only", "--store", s.Dir, "--config", where.Config}
	for _, dir := range where.Include {
		args = append(args, "--include", dir)
	}
	return shell.Detach(exec.Command(program, args...))
}

func claim(stamp string) error {
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() > reindexPause {
		_ = os.Remove(stamp)
	}
	if err := os.MkdirAll(filepath.Dir(stamp), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(stamp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}
