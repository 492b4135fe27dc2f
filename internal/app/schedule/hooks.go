package schedule

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
)

// hooks is a marked block in each git hook that follows an update, in every configured tree.
type hooks struct{ job }

// A merge that had conflicts fires only post-commit.
var hookNames = []string{"post-merge", "post-checkout", "post-rewrite", "post-commit"}

const (
	// newHook starts a hook that was not there before.
	newHook  = "#!/bin/sh\n" + madeByUs
	madeByUs = "# Made by `fieldnotes schedule`.\n"
	// A hook that cannot take a block of sh is renamed with keptSuffix, and run by callKept.
	keptSuffix = ".before-fieldnotes"
	callKept   = `if [ -x "$0` + keptSuffix + `" ]; then exec "$0` + keptSuffix + `" "$@"; fi` + "\n"
)

func (h hooks) marks() (begin, end string) { return "# >>> " + h.name + "\n", "# <<< " + h.name + "\n" }

// folders returns the hook folders of the trees that git tracks, and why the others have none.
func (h hooks) folders() (folders []string, skipped []error) {
	for _, dir := range h.ws.Settings.TreeDirs() {
		folder, err := h.folderOf(dir)
		if err != nil {
			skipped = append(skipped, err)
		} else if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders, skipped
}

func (h hooks) folderOf(dir string) (string, error) {
	if _, err := os.Stat(dir); err != nil {
		return "", fault.NotFound("the tree %s is not there", dir)
	}
	repo, err := git.Open(h.ctx, dir)
	if err != nil {
		return "", err
	}
	return repo.Hooks(h.ctx)
}

func (h hooks) plan() ([]File, error) {
	folders, skipped := h.folders()
	switch {
	case folders == nil && skipped == nil:
		return nil, errors.New("no tree is configured; pass --core-root DIR, or set core_root")
	case folders == nil:
		return nil, fmt.Errorf("%w; check the path, or use a timer", errors.Join(skipped...))
	}
	for _, err := range skipped {
		h.ws.Warnf("%v, so it gets no hooks", err)
	}
	begin, end := h.marks()
	var files []File
	for _, folder := range folders {
		for _, name := range hookNames {
			// Halfway through a rebase, every patch would look lost.
			unless := `[ -d "$(git rev-parse --git-path rebase-merge)" ] || [ -d "$(git rev-parse --git-path rebase-apply)" ] ||` + "\n  "
			if name == "post-rewrite" {
				unless = ""
			}
			files = append(files, File{filepath.Join(folder, name), begin + unless + h.shellLine() + " </dev/null || true\n" + end})
		}
	}
	return files, nil
}

// cut returns a hook's text without this store's block, and the block.
func (h hooks) cut(text string) (rest, block string) {
	begin, end := h.marks()
	before, after, begun := strings.Cut(text, begin)
	inner, after, ended := strings.Cut(after, end)
	if !begun || !ended {
		return text, ""
	}
	return before + after, begin + inner + end
}

func (h hooks) install(files []File) error {
	for _, file := range files {
		text, err := makeRoom(file.Path)
		if err != nil {
			return err
		}
		// First, where no exit or exec of the hook's own can skip it.
		text, _ = h.cut(text)
		first, rest, _ := strings.Cut(text, "\n")
		if err := safefile.Replace(file.Path, []byte(first+"\n"+file.Content+rest)); err != nil {
			return err
		}
		if strings.Contains(text, madeByUs) {
			if err := os.Chmod(file.Path, 0o755); err != nil {
				return fmt.Errorf("cannot make %s executable: %w; git skips it until it is", file.Path, fault.Cause(err))
			}
		}
	}
	return nil
}

// makeRoom returns the sh script into which the block goes. It moves any other hook aside: a
// link's target is not ours to edit, and one that is not executable must stay off.
func makeRoom(hook string) (string, error) {
	info, err := os.Lstat(hook)
	if errors.Is(err, fs.ErrNotExist) {
		return newHook, nil
	}
	if err != nil {
		return "", fault.Unreadable(hook, err)
	}
	if info.Mode().IsRegular() && (info.Mode()&0o100 != 0 || runtime.GOOS == "windows") && info.Mode()&0o200 != 0 {
		if data, err := safefile.Read(hook); err == nil && isShellScript(string(data)) {
			return string(data), nil
		}
	}
	if _, err := os.Lstat(hook + keptSuffix); err == nil {
		return "", fmt.Errorf("%s cannot be moved aside, since %s exists; remove one of them", hook, hook+keptSuffix)
	}
	if err := os.Rename(hook, hook+keptSuffix); err != nil {
		return "", fmt.Errorf("cannot move %s aside: %w; check the folder's permissions", hook, fault.Cause(err))
	}
	return newHook + callKept, nil
}

func isShellScript(text string) bool {
	first, _, whole := strings.Cut(text, "\n")
	line, ok := strings.CutPrefix(first, "#!")
	return ok && whole && slices.ContainsFunc(strings.Fields(line), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "zsh"}, path.Base(word))
	})
}

func (h hooks) find() (files []File, _ error) {
	folders, _ := h.folders()
	for _, folder := range folders {
		for _, name := range hookNames {
			data, _ := safefile.Read(filepath.Join(folder, name)) // what cannot be read is not ours
			if _, block := h.cut(string(data)); block != "" {
				files = append(files, File{filepath.Join(folder, name), block})
			}
		}
	}
	return files, nil
}

func (h hooks) remove(files []File) error {
	for _, file := range files {
		data, err := safefile.Read(file.Path)
		if err != nil {
			return fault.Unreadable(file.Path, err)
		}
		switch rest, _ := h.cut(string(data)); rest {
		case newHook:
			err = removeFiles(file)
		case newHook + callKept:
			if err = os.Rename(file.Path+keptSuffix, file.Path); errors.Is(err, fs.ErrNotExist) {
				err = removeFiles(file)
			}
		default:
			err = safefile.Replace(file.Path, []byte(rest))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h hooks) note() string {
	return "No hook fires on `git reset --hard` or a stash, so add a timer too: `fieldnotes schedule install`."
}
