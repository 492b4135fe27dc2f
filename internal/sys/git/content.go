package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"strings"
)

// ReadFile returns a file as a commit has it. The error matches fs.ErrNotExist if it has none.
func (r *Repo) ReadFile(ctx context.Context, commit, name string) ([]byte, error) {
	out, err := r.run(ctx, request{args: []string{"cat-file", "--batch", "--follow-symlinks"}, input: commit + ":" + r.Prefix + name + "\n"})
	header, content, _ := bytes.Cut(out, []byte("\n"))
	switch {
	case err != nil:
		return nil, err
	case bytes.HasSuffix(header, []byte(" missing")), bytes.HasPrefix(header, []byte("notdir ")):
		return nil, fs.ErrNotExist
	case !bytes.Contains(header, []byte(" blob ")):
		return nil, errors.New("not a regular file within the tree")
	}
	return bytes.TrimSuffix(content, []byte("\n")), nil
}

// Executable reports whether a commit has the file with that mode.
func (r *Repo) Executable(ctx context.Context, commit, name string) (bool, error) {
	entry, err := r.text(ctx, "ls-tree", commit, "--", name)
	return strings.HasPrefix(entry, "100755 "), err
}

// Change is how a file differs from the last commit.
type Change string

// The changes.
const (
	Modified  Change = "modified"
	Added     Change = "added"
	Deleted   Change = "deleted"
	Untracked Change = "untracked"
)

// Edit is an uncommitted change to a file, by its path below the Repo's Dir.
type Edit struct {
	File   string
	Change Change
	// Hidden marks a change that Diff does not show.
	Hidden bool
	// Uncertain marks a file that may only have been touched: a filter would have to be run to tell.
	Uncertain bool

	staged bool
}

func (r *Repo) status(ctx context.Context, paths []string) ([]Edit, error) {
	out, err := r.readWorktree(ctx, paths, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
	var edits []Edit
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if len(entry) < len("XY f") {
			continue
		}
		edit := Edit{File: strings.TrimPrefix(entry[len("XY "):], r.Prefix), Change: Modified, staged: entry[0] != ' '}
		switch code := entry[:2]; {
		case code == "??":
			edit.Change = Untracked
		case strings.Contains(code, "D"):
			edit.Change = Deleted
		case strings.Contains(code, "A"):
			edit.Change = Added
		}
		edits = append(edits, edit)
	}
	return edits, err
}

// Diff returns the uncommitted changes to tracked files, with paths below the Repo's Dir.
func (r *Repo) Diff(ctx context.Context, paths ...string) ([]byte, error) {
	// Not `git diff`, which rewrites the index.
	return r.readWorktree(ctx, paths, "diff-index", "--patch", "--relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules=all", "HEAD")
}

// DiffUntracked returns a diff that adds an untracked file.
func (r *Repo) DiffUntracked(ctx context.Context, name string) ([]byte, error) {
	out, err := r.readWorktree(ctx, []string{"/dev/null", "./" + name}, "diff", "--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/")
	if len(out) == 0 { // otherwise the exit code says only that the files differ
		return nil, err
	}
	header, hunks, _ := bytes.Cut(out, []byte("\n@@"))
	header = bytes.ReplaceAll(bytes.ReplaceAll(header, []byte("a/./"), []byte("a/")), []byte("b/./"), []byte("b/"))
	if hunks == nil {
		return header, nil
	}
	return bytes.Join([][]byte{header, hunks}, []byte("\n@@")), nil
}

// readWorktree runs a command that reads working files, for which git would start the repository's filters.
func (r *Repo) readWorktree(ctx context.Context, paths []string, args ...string) ([]byte, error) {
	keys, err := r.text(ctx, "config", "-z", "--name-only", "--list")
	if err != nil {
		return nil, err
	}
	var off [][2]string
	for key := range strings.SplitSeq(keys, "\x00") {
		if strings.HasPrefix(key, "filter.") {
			off = append(off, [2]string{key, ""}) // no command, and for "required" false
		}
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return r.run(ctx, request{args: append(append(args, "--"), paths...), settings: off})
}
