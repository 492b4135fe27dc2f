package snapshot

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// runGit asks git about the repository at dir, without letting it write or run that repository's programs.
func runGit(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = dir
	// Inside a git hook these would name another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	out, err := cmd.Output()
	return string(out), err
}
