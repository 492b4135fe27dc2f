package patches

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/textfile"
)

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
