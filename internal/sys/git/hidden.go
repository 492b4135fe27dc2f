package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/sys/safefile"
)

// Edits lists the uncommitted changes, staged or not, below the given paths or else anywhere. Unlike
// git status, it looks into submodules and at files marked skip-worktree or assume-unchanged.
func (r *Repo) Edits(ctx context.Context, paths ...string) ([]Edit, error) {
	edits, err := r.status(ctx, paths)
	if err != nil {
		return nil, err
	}
	hidden, err := r.hiddenEdits(ctx)
	if err != nil {
		return nil, err
	}
	for _, edit := range hidden {
		holds := func(name string) bool { return name == "." || strings.HasPrefix(edit.File+"/", name+"/") }
		listed := slices.ContainsFunc(edits, func(e Edit) bool { return e.File == edit.File })
		edit.Hidden = true
		if !listed && (len(paths) == 0 || slices.ContainsFunc(paths, holds)) {
			edits = append(edits, edit)
		}
	}
	return r.withoutFiltered(ctx, edits)
}

func (r *Repo) hiddenEdits(ctx context.Context) (edits []Edit, err error) {
	listed, err := r.text(ctx, "ls-files", "-z", "-v", "--stage")
	if err != nil {
		return nil, err
	}
	var marked, blobs []string
	for entry := range strings.SplitSeq(listed, "\x00") {
		facts, name, _ := strings.Cut(entry, "\t")
		if facts == "" || strings.HasPrefix(facts, "H 10") {
			continue
		}
		fields := strings.Fields(facts)
		tag, mode, blob := fields[0], fields[1], fields[2]
		info, err := os.Lstat(r.path(name))
		switch {
		case err != nil: // as in a sparse checkout
		case mode == "160000" && safefile.Exists(r.path(name+"/.git")):
			inner, err := (&Repo{Dir: r.path(name), Top: r.path(name)}).Edits(ctx)
			if err != nil {
				return nil, err
			}
			for _, edit := range inner {
				edit.File = name + "/" + edit.File
				edits = append(edits, edit)
			}
		case info.Mode().IsRegular() && tag != "M":
			marked, blobs = append(marked, name), append(blobs, blob)
		}
	}
	const perCall = 200 // keeps the command line short enough for every system
	for names := range slices.Chunk(marked, perCall) {
		hashed, err := r.readWorktree(ctx, names, "hash-object")
		if err != nil {
			return nil, err
		}
		for i, blob := range strings.Fields(string(hashed)) {
			if blob != blobs[i] {
				edits = append(edits, Edit{File: names[i], Change: Modified})
			}
		}
		blobs = blobs[len(names):]
	}
	return edits, nil
}

func (r *Repo) path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// withoutFiltered settles what it can about files that git stores through a filter. The filter is
// never run, so such a file looks modified as soon as it has been touched.
func (r *Repo) withoutFiltered(ctx context.Context, edits []Edit) ([]Edit, error) {
	var names strings.Builder
	for _, edit := range edits {
		if edit.Change == Modified && !edit.staged && r.holding(edit.File) == r {
			names.WriteString(edit.File + "\x00")
		}
	}
	if names.Len() == 0 {
		return edits, nil
	}
	out, err := r.run(ctx, request{args: []string{"check-attr", "-z", "--stdin", "filter"}, input: names.String()})
	if err != nil {
		return nil, err
	}
	for answer := range slices.Chunk(strings.Split(string(out), "\x00"), 3) {
		if len(answer) < 3 || answer[2] == "unspecified" || answer[2] == "unset" {
			continue
		}
		at := slices.IndexFunc(edits, func(e Edit) bool { return e.File == answer[0] })
		if same, known := r.compareFiltered(ctx, answer[0]); same {
			edits = slices.Delete(edits, at, at+1)
		} else {
			edits[at].Uncertain = !known
		}
	}
	return edits, nil
}

// compareFiltered goes by the hash in a git-lfs pointer, and otherwise by the size that git last saw.
func (r *Repo) compareFiltered(ctx context.Context, name string) (same, known bool) {
	file, info, err := safefile.Open(r.path(name))
	if err != nil {
		return false, true
	}
	defer file.Close()
	stored, _ := r.ReadFile(ctx, "HEAD", name) // what no commit has is an edit
	if bytes.HasPrefix(stored, []byte("version https://git-lfs.")) {
		sum := sha256.New()
		_, err := io.Copy(sum, file)
		return err == nil && bytes.Contains(stored, fmt.Appendf(nil, "oid sha256:%x\n", sum.Sum(nil))), true
	}
	seen, _ := r.text(ctx, "ls-files", "--debug", "--", name) // without a size, it is an edit
	keptItsSize := strings.Contains(seen, fmt.Sprintf("size: %d\t", info.Size()))
	// A filter that does not change the size may well change nothing, so the difference counts.
	return false, !keptItsSize || int64(len(stored)) == info.Size()
}

// holding returns the submodule in which a file lies, or else r.
func (r *Repo) holding(name string) *Repo {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if safefile.Exists(r.path(dir + "/.git")) {
			return &Repo{Dir: r.path(dir), Top: r.path(dir)}
		}
	}
	return r
}

// Committed returns a file as the last commit of its own repository has it. Executable is nil
// where git pays no heed to modes. The error matches fs.ErrNotExist if there is no such file.
func (r *Repo) Committed(ctx context.Context, name string) (data []byte, executable *bool, err error) {
	own := r.holding(name)
	name, _ = safefile.Below(own.Dir, r.path(name))
	if data, err = own.ReadFile(ctx, "HEAD", name); err != nil {
		return nil, nil, err
	}
	if heeded, _ := own.text(ctx, "config", "--type=bool", "core.fileMode"); heeded == "false" { // unset is true
		return data, nil, nil
	}
	is, err := own.Executable(ctx, "HEAD", name)
	return data, &is, err
}

// Tracks reports whether the last commit has a file or folder, in a submodule or not.
func (r *Repo) Tracks(ctx context.Context, name string) bool {
	own := r.holding(name)
	name, _ = safefile.Below(own.Dir, r.path(name))
	_, err := own.text(ctx, "cat-file", "-e", "HEAD:./"+name)
	return err == nil
}

// WouldTrack reports whether git sees a file as new, and does not ignore it.
func (r *Repo) WouldTrack(ctx context.Context, name string) bool {
	edits, _ := r.Edits(ctx, name) // what git cannot tell of is not known to be new
	return len(edits) > 0
}
