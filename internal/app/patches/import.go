package patches

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/facts"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/textfile"
	"fieldnotes/internal/workspace"
)

// Candidate is one patch of a folder, a series or a mailbox.
type Candidate struct {
	// Name is its file's name, and Source is what its note remembers of that file.
	Name, Source string
	// Known is the id of the patch that an earlier import made of it.
	Known string
	// Err says why it cannot be registered.
	Err error
	Registration

	data []byte
	diff *patch.Diff
	// pin is set for a package manager's patch, and inPackage is then its data with the paths that it had.
	pin       *patch.Pin
	inPackage []byte
}

// Candidates returns, in order, what importing the folder or file at from would register. It writes nothing.
func (v *Survey) Candidates(treeName, from string, leave Leave) ([]Candidate, error) {
	t, err := v.usableTree(treeName)
	if err != nil {
		return nil, err
	}
	from = workspace.Expand(from, v.ws.WorkDir)
	for _, folder := range foldersOfPatches(from) {
		v.ws.Warnf("the patches in %s are left out; if you use them, import that folder too", folder)
	}
	all, err := v.readCandidates(t, from, leave)
	if err != nil {
		return nil, err
	}
	earlier, err := v.everyPatch()
	if err != nil {
		return nil, err
	}
	order := nextOrder(earlier)
	earlier = slices.DeleteFunc(earlier, func(r record) bool { return !v.isIn(r, t) })
	var series []*patch.Diff
	for i := range all {
		c := &all[i]
		if c.Err == nil {
			c.diff, c.Err = patch.ParseDiff(c.data)
		}
		if c.Err == nil {
			series = append(series, c.diff)
		}
	}
	stages := patch.Stages(series, t.Tree)
	for i := range all {
		c := &all[i]
		if c.Err != nil {
			continue
		}
		stage := stages[slices.Index(series, c.diff)]
		c.Source = c.sourceOf(c.diff)
		c.Known, c.Err = c.among(earlier)
		if c.Known == "" && c.Err == nil {
			var checks patch.Checks
			if checks, c.Err = v.derive(stage.Diff, stage.Tree); c.Err != nil {
				continue
			}
			checks.Pin = c.pin
			base := v.sharedBase(t, stage.Diff.Base(stage.Tree), leave.AllowSecret)
			c.Registration, c.Err = newRegistration(checks, c.diff, c.data, base)
			c.Order, order = order, order+1
		}
	}
	return all, nil
}

// among finds the patch that was made of the same diff, even if it has been refreshed or retired since.
func (c Candidate) among(earlier []record) (id string, err error) {
	for _, r := range earlier {
		kept, _ := r.keptDiff() // lint names a broken one
		if r.source == c.Source || (kept != nil && kept.Sum() == c.diff.Sum()) {
			return r.file.ID(), nil
		}
		if !strings.HasPrefix(r.source, c.Name+" (") {
			continue
		}
		if c.wasImportedAs(r) {
			return r.file.ID(), nil
		}
		if !note.Retired(r.status) {
			err = fmt.Errorf("it has changed since it was imported as %s; "+
				"set that patch's status=obsolete, and import again", r.file.ID())
		}
	}
	return "", err
}

// wasImportedAs allows for a package that has been installed in another folder since.
func (c Candidate) wasImportedAs(r record) bool {
	home, _ := r.checks.Home()
	if c.pin == nil || home == "" {
		return false
	}
	data, _ := patch.Below(home, c.inPackage) // it has just been read for its own folder
	diff, err := patch.ParseDiff(data)
	return err == nil && r.source == c.sourceOf(diff)
}

func (c Candidate) sourceOf(diff *patch.Diff) string {
	return fmt.Sprintf("%s (%.12s)", c.Name, diff.Sum())
}

// everyPatch returns the patches that have signs, the retired ones too.
func (v *Survey) everyPatch() ([]record, error) {
	all, _, err := facts.Map(v.ctx, v.notesWithChecks(), func(file records.File, n *note.Note) (record, bool) {
		return v.newRecord(file, n), true
	})
	return all, err
}

func nextOrder(earlier []record) int {
	last := 0
	for _, r := range earlier {
		last = max(last, r.order)
	}
	return last + 1
}

func (v *Survey) readCandidates(t *tree, from string, leave Leave) (all []Candidate, err error) {
	dir, listed, err := patchFiles(from)
	if err != nil {
		return nil, err
	}
	m, err := t.managerOf(dir)
	if err != nil {
		return nil, err
	}
	for _, file := range listed {
		data, err := readListed(dir, file)
		if err != nil {
			all = append(all, Candidate{Name: file.Name, Err: err})
			continue
		}
		pins, err := m.pinsOf(file.Name, data)
		if err != nil {
			v.ws.Warnf("%s is left out: %v", file.Name, err)
			continue
		}
		messages := patch.Messages(data)
		for i, message := range messages {
			c := Candidate{Name: file.Name}
			if len(messages) > 1 {
				c.Name = fmt.Sprintf("%s#%d", file.Name, i+1)
			}
			if !patch.IsCoverLetter(message) {
				c.data, c.Err = v.textOnly(Document{c.Name, message}, leave)
				all = append(all, c.forEach(pins, m)...)
			}
		}
	}
	if all == nil {
		return nil, fmt.Errorf("%s holds no patch; name a folder of .patch files, a quilt series file or a mailbox",
			from)
	}
	return all, nil
}

// forEach returns the candidate once for each package that it is for, with its paths in the tree.
func (c Candidate) forEach(pins []patch.Pin, m packageManager) (all []Candidate) {
	if pins == nil || c.Err != nil {
		return []Candidate{c}
	}
	c.inPackage = c.data
	for _, pin := range pins {
		home, err := m.homeOf(pin)
		if err == nil {
			c.data, err = patch.Below(home, c.inPackage)
		}
		c.pin, c.Err = &pin, err
		all = append(all, c)
	}
	return all
}

func readListed(dir string, file patch.Listed) ([]byte, error) {
	switch {
	case !filepath.IsLocal(file.Name):
		return nil, fmt.Errorf("the series names a file outside %s; move it there", dir)
	case file.Reversed:
		return nil, errors.New("the series applies it in reverse; make the diff the other way round, and drop the -R")
	}
	path := filepath.Join(dir, file.Name)
	data, err := safefile.Read(path)
	if err != nil {
		return nil, fault.Unreadable(path, err)
	}
	return patch.Applicable(data), nil
}

// isPatchFile passes over the hidden files that macOS and editors leave beside the real ones.
func isPatchFile(entry fs.DirEntry) bool {
	kind := strings.ToLower(filepath.Ext(entry.Name()))
	return (kind == ".patch" || kind == ".diff") && entry.Name()[0] != '.'
}

// foldersOfPatches returns the subfolders that hold patches, unless a series says which count.
// patch-package applies those too, but others keep their unused patches there.
func foldersOfPatches(dir string) (folders []string) {
	if safefile.Exists(filepath.Join(dir, "series")) {
		return nil
	}
	entries, _ := safefile.ReadDir(dir) // patchFiles says why it cannot be read
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		if !entry.IsDir() || entry.Name()[0] == '.' {
			continue
		}
		if inside, _ := safefile.ReadDir(folder); slices.ContainsFunc(inside, isPatchFile) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// patchFiles returns the files that a folder's series lists, or else all its patches by name.
func patchFiles(from string) (dir string, listed []patch.Listed, err error) {
	if !safefile.Exists(from) {
		return "", nil, fault.NotFound("there is no %s; name a folder of patches, a quilt series file or a mailbox",
			from)
	}
	if series := filepath.Join(from, "series"); safefile.Exists(series) {
		from = series
	}
	if safefile.IsDir(from) {
		entries, err := safefile.ReadDir(from)
		if err != nil {
			return "", nil, fault.Unreadable(from, err)
		}
		for _, entry := range entries {
			if isPatchFile(entry) {
				listed = append(listed, patch.Listed{Name: entry.Name()})
			}
		}
		return from, listed, nil
	}
	dir, name := filepath.Split(from)
	if name != "series" && filepath.Ext(name) != ".series" {
		return dir, []patch.Listed{{Name: name}}, nil
	}
	data, err := safefile.Read(from)
	if err != nil {
		return "", nil, fault.Unreadable(from, err)
	}
	return dir, patch.ParseSeries(textfile.Read(data)), nil
}
