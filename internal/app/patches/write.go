package patches

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
)

// writingFile lists the files that a run is about to replace, so that the next can finish its job.
const writingFile = records.LocalFolder + "/applying.json"

// replacement is one file that is about to change. Old and New are hashes, or empty for no file.
type replacement struct {
	Tree string `json:"tree"`
	File string `json:"file"`
	// Temp is the name of the file, beside the real one, that holds the new content.
	Temp string `json:"temp"`
	Old  string `json:"old"`
	New  string `json:"new"`

	// path is the file itself, and model the one whose permissions it gets.
	path, model string
	change      patch.Change
}

type writing struct {
	Files []replacement `json:"files"`
}

func (r replacement) tempPath() string { return filepath.Join(filepath.Dir(r.path), r.Temp) }

func hashOf(data []byte, gone bool) string {
	if gone {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// holds reports whether the file at path has a hash, or with no hash whether it is gone.
func holds(path, hash string) bool {
	data, err := safefile.Read(path)
	gone := errors.Is(err, fs.ErrNotExist)
	return (err == nil || gone) && hashOf(data, gone) == hash
}

// writablePath returns where a file of the tree really is, unless a patch must not write there.
func (v *Survey) writablePath(t *tree, name string) (string, error) {
	path := safefile.Real(t.path(name))
	resolved, below := safefile.Below(t.real, path)
	// Some file systems take these spellings for the same name.
	isGit := func(part string) bool {
		part, _, _ = strings.Cut(strings.ToLower(part), ":")
		return slices.Contains([]string{".git", "git~1"}, strings.TrimRight(part, ". "))
	}
	switch {
	case !below:
		return "", errLeavesTree
	case slices.ContainsFunc(strings.Split(name+"/"+resolved, "/"), isGit):
		return "", errors.New("a patch never writes under .git")
	case safefile.Within(v.ws.Dir, path):
		return "", errors.New("a patch never writes in the store")
	}
	return path, nil
}

// forbidden returns a clash for each file of a diff that must not be written.
func (v *Survey) forbidden(t *tree, diff *patch.Diff) (clashes []patch.Clash) {
	for _, name := range diff.Files(t.Tree) {
		if _, err := v.writablePath(t, name); err != nil {
			clashes = append(clashes, patch.Clash{File: name, Why: err.Error()})
		}
	}
	return clashes
}

// write makes the trees like their drafts. Every new file is on disk in full before any is renamed
// into place, so a full disk changes nothing.
func (v *Survey) write(files *exporter.Files, drafts map[*tree]*patch.Tree) error {
	all, err := v.replacements(drafts)
	if err != nil || all == nil {
		return err
	}
	list, err := jsonio.MarshalIndent(writing{all}, " ")
	if err == nil {
		err = files.Create(writingFile, list)
	}
	if err != nil {
		return fmt.Errorf("no file of the tree was changed: %w", err)
	}
	const writers = 32 // most of their time is spent waiting for the disk
	var staging errgroup.Group
	staging.SetLimit(writers)
	for _, r := range all {
		if !r.change.Gone {
			staging.Go(func() error { return safefile.Stage(r.tempPath(), r.model, r.change.Data, r.change.Executable) })
		}
	}
	err = staging.Wait()
	if at := slices.IndexFunc(all, func(r replacement) bool { return !holds(r.path, r.Old) }); err == nil && at >= 0 {
		err = fmt.Errorf("%s was written by something else just now; run the command again", all[at].path)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("no file of the tree was changed: %w", err), v.endWriting(files, all))
	}
	if err := putInPlace(all); err != nil {
		return err
	}
	return v.endWriting(files, all)
}

func (v *Survey) replacements(drafts map[*tree]*patch.Tree) (all []replacement, err error) {
	seen := map[string]string{}
	for _, t := range v.configured() {
		if drafts[t] == nil {
			continue
		}
		for _, change := range drafts[t].Changes() {
			path, err := v.writablePath(t, change.Name)
			old, _ := t.Content(change.Name) // the draft was made from it
			if info, unseen := os.Lstat(t.path(change.Name)); change.Gone && unseen == nil && !info.Mode().IsRegular() {
				err = errors.New("it would be deleted, but it is a symbolic link now")
			} else if err == nil && seen[path] != "" {
				err = fmt.Errorf("it is the same file as %s", seen[path])
			}
			if err != nil {
				return nil, fmt.Errorf("no file was changed because of %s: %w; name the patches one at a time",
					change.Name, err)
			}
			seen[path] = t.path(change.Name)
			model := path
			if change.From != "" {
				model = safefile.Real(t.path(change.From))
				if was, _ := t.Executable(change.From); change.Executable != nil && *change.Executable == was {
					change.Executable = nil // who may run it stays as it was
				}
			}
			all = append(all, replacement{
				Tree: t.dir, File: change.Name, Temp: filepath.Base(safefile.TempBeside(path)),
				Old: hashOf(old.Data, old.Gone), New: hashOf(change.Data, change.Gone), path: path, model: model, change: change,
			})
		}
	}
	return all, nil
}

// putInPlace deletes last, so that a renamed file is never in neither place.
func putInPlace(all []replacement) error {
	for _, deleting := range []bool{false, true} {
		for _, r := range all {
			var err error
			if deleting && r.New == "" {
				err = os.Remove(r.path)
			} else if !deleting && r.New != "" {
				err = safefile.Rename(r.tempPath(), r.path)
			}
			if err != nil {
				return fmt.Errorf("cannot replace %s: %w; mend that, and run the command again to finish", r.path,
					fault.Cause(err))
			}
		}
	}
	return nil
}

// endWriting removes the temporary files, the folders that are left empty, and then the list.
func (v *Survey) endWriting(files *exporter.Files, all []replacement) error {
	folders := map[string]bool{}
	for _, r := range all {
		os.Remove(r.tempPath())
		folders[filepath.Dir(r.path)] = true
	}
	for _, r := range all {
		dir, top := filepath.Dir(r.path), v.open(r.Tree).real
		for !safefile.Exists(r.path) && dir != top && os.Remove(dir) == nil {
			dir = filepath.Dir(dir)
		}
	}
	for dir := range folders {
		safefile.SyncDir(dir)
	}
	return files.Remove(writingFile)
}

// finishWriting completes a run that was killed while it replaced files, and takes back one that
// had not begun to. A file that has changed since then is left alone.
func (v *Survey) finishWriting(files *exporter.Files) error {
	data, err := safefile.ReadIfThere(v.ws.Path(writingFile))
	if data == nil {
		return err
	}
	var list writing
	if err := jsonio.Decode(data, &list); err != nil {
		return fmt.Errorf("%s: %w; delete the file, and see what `fieldnotes check` says", v.ws.Path(writingFile), err)
	}
	var all, left []replacement
	begun := false
	for _, r := range list.Files {
		name, badName := patch.CleanPath(r.File)
		isTemp, _ := filepath.Match(safefile.TempPattern, r.Temp)
		if !slices.Contains(v.ws.Settings.TreeDirs(), r.Tree) {
			const next = "run it again with that tree, or delete"
			return fmt.Errorf("an earlier run was cut short in %s; %s %s", r.Tree, next, v.ws.Path(writingFile))
		}
		r.path, err = v.writablePath(v.open(r.Tree), name)
		if err != nil || badName != nil || !isTemp {
			continue
		}
		all = append(all, r)
		if holds(r.path, r.Old) && (r.New == "" || holds(r.tempPath(), r.New)) {
			left = append(left, r)
		} else if r.Old != r.New && holds(r.path, r.New) {
			begun = true
		}
	}
	if begun {
		if err := putInPlace(left); err != nil {
			return err
		}
	}
	return v.endWriting(files, all)
}
