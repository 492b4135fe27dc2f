package failures

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/secret"
)

// The bounds of a look at a work tree.
const (
	gitPatience  = time.Second
	mostDirty    = 500
	largestFile  = 256 << 10
	mostLineSums = 64 << 10
)

// tree is enough of a git work tree to tell later what has been edited. It holds none of its text.
type tree struct {
	Commit string               `json:"commit"`
	Dirty  map[string]dirtyFile `json:"dirty"`

	repo *git.Repo
}

// dirtyFile is a file that differs from the commit. A deleted one has the zero value.
type dirtyFile struct {
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	// Lines has a checksum of each line, unless the file is private or large.
	Lines []byte `json:"lines,omitempty"`
}

// lookAtTree returns nil if git cannot tell quickly what is in the work tree around dir.
func lookAtTree(ctx context.Context, dir string) *tree {
	top := git.WorkTree(dir)
	if top == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	t := &tree{repo: &git.Repo{Dir: top, Top: top}, Dirty: map[string]dirtyFile{}}
	t.Commit, _ = t.repo.Commit(ctx, "HEAD") // a new repository has none
	edits, err := t.repo.Edits(ctx)
	if err != nil || len(edits) > mostDirty {
		return nil
	}
	room := mostLineSums
	for _, edit := range edits {
		var file dirtyFile
		if info, err := os.Lstat(t.path(edit.File)); err == nil {
			file.Size, file.Modified = info.Size(), info.ModTime()
		}
		if room > 0 && !secret.IsPrivateFile(edit.File) {
			for line := range strings.Lines(t.text(edit.File)) {
				file.Lines = binary.BigEndian.AppendUint32(file.Lines, lineSum(line))
			}
		}
		t.Dirty[edit.File], room = file, room-len(file.Lines)
	}
	return t
}

func lineSum(line string) uint32 { return crc32.ChecksumIEEE([]byte(line)) }

func (t *tree) path(name string) string { return filepath.Join(t.repo.Dir, filepath.FromSlash(name)) }

func (t *tree) text(name string) string {
	data, _ := safefile.ReadUpTo(t.path(name), largestFile) // what cannot be read has no diff
	return string(data)
}

// editedSince returns the files that have changed since an earlier look, but for those that the
// event's own command has written.
func (t *tree) editedSince(ctx context.Context, old *tree, e Event) []failed.Step {
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	names := slices.AppendSeq(slices.Collect(maps.Keys(t.Dirty)), maps.Keys(old.Dirty))
	if old.Commit != t.Commit && old.Commit != "" {
		committed, _ := t.repo.ChangedBetween(ctx, old.Commit, t.Commit) // the old one may be gone
		names = append(names, committed...)
	}
	slices.Sort(names)
	steps := []failed.Step{}
	for _, name := range slices.Compact(names) {
		var now dirtyFile
		if info, err := os.Lstat(t.path(name)); err == nil {
			now.Size, now.Modified = info.Size(), info.ModTime()
		}
		was, wasDirty := old.Dirty[name]
		untouched := wasDirty && was.Size == now.Size && was.Modified.Equal(now.Modified)
		ownOutput := !e.Started.IsZero() && now.Modified.After(e.Started)
		if untouched || ownOutput || len(steps) == failed.MostSteps || strings.HasPrefix(name, ".fieldnotes/") {
			continue
		}
		edit := Edit{File: t.path(name)}
		if known := !wasDirty || was.Lines != nil || was.Size == 0; known && now.Size <= largestFile {
			committed, _ := t.repo.ReadFile(ctx, old.Commit, name) // a new file has no past
			if edit.Old, edit.New = string(committed), t.text(name); wasDirty {
				edit.Old = was.recover(edit.Old + "\n" + edit.New)
			}
			if edit.Old == edit.New && edit.New != "" && wasDirty {
				continue
			}
		}
		steps = append(steps, edit.step(e.Dir))
	}
	return steps
}

// recover rebuilds the file from the lines that are known. Any other line becomes an ellipsis.
func (f dirtyFile) recover(known string) string {
	lines := map[uint32]string{}
	for line := range strings.Lines(known) {
		lines[lineSum(line)] = line
	}
	var text strings.Builder
	for sums := f.Lines; len(sums) >= crc32.Size; sums = sums[crc32.Size:] {
		line, ok := lines[binary.BigEndian.Uint32(sums)]
		if !ok {
			line = "…\n"
		}
		text.WriteString(line)
	}
	return text.String()
}
