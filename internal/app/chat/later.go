package chat

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/workspace"
)

// reindexPause is how long one reindex is left to work before another may be started.
const reindexPause = 2 * time.Minute

// reindexLater is for a search, or a reading of notes, that had to be given up. It returns the error that says so.
func reindexLater(ws *workspace.Workspace, where workspace.Options) error {
	return errors.Join(errors.New("the index was not ready in time"), startReindex(ws, where))
}

// startReindex starts one that outlives this process, unless another process has just done so.
func startReindex(ws *workspace.Workspace, where workspace.Options) error {
	index := ws.IndexFile
	if index == "" {
		return nil
	}
	stamp := index + workspace.StartedSuffix
	if info, err := os.Stat(stamp); err == nil && ws.Now().Sub(info.ModTime()).Abs() > reindexPause {
		_ = os.Remove(stamp)
	}
	if first, err := safefile.Claim(stamp, nil, 0o700); !first || err != nil {
		return err
	}
	// Read-only, because a hook has no business rewriting INDEX.md.
	return detach(ws, where, "reindex", "--read-only")
}

// catchUpLater leaves to another process the look at a plan's tree for which the hook had no time.
func catchUpLater(ws *workspace.Workspace, where workspace.Options, session string) error {
	return detach(ws, where, "canvas", "catch-up", "--session="+session)
}

// detach starts a command of ours on the hook's store, and does not wait for it.
func detach(ws *workspace.Workspace, where workspace.Options, args ...string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	args = append(args, "--config", workspace.Expand(cmp.Or(where.Config, os.Getenv("FIELDNOTES_CONFIG")), ""))
	if ws.WasNamed { // naming any other would leave the user's store out
		args = append(args, "--store", ws.Dir)
	}
	for _, dir := range where.Include {
		args = append(args, "--include", workspace.Expand(dir, ""))
	}
	command := exec.Command(program, args...)
	command.Dir = ws.WorkDir
	return shell.Detach(command)
}

// inBackground starts some work, and returns the function that waits for it until a context ends.
func inBackground[T any](work func() (T, error)) (await func(context.Context) (T, error)) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer fault.Recover(&err)
		result, err = work()
	}()
	return func(ctx context.Context) (none T, _ error) {
		select {
		case err := <-done:
			return result, err
		case <-ctx.Done():
		}
		select {
		case err := <-done: // it had ended in time, while the caller did something else
			return result, err
		default:
			return none, ctx.Err()
		}
	}
}
