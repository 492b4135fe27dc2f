package notes

import (
	"fmt"
	"os"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/noteid"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// wholeID returns the file that name is the whole id of, if that may be written: what removes a note must not guess.
func wholeID(ws *workspace.Workspace, files []records.File, problems []fault.Problem, name string) (records.File, error) {
	file, _, err := pick(ws, files, problems, name, false)
	switch {
	case err != nil:
		return file, err
	case file.Root.Foreign:
		return file, errIncluded(file)
	}
	return file, noteid.CheckWhole(file, name)
}

func errIncluded(file records.File) error {
	return fmt.Errorf("%s is in an included folder, which is searched but never written; "+
		"copy it in with `fieldnotes import`", file.Path())
}

// wholeIDs is wholeID for each name. It also refuses a store that is read-only.
func wholeIDs(ws *workspace.Workspace, names ...string) (named []records.File, err error) {
	if err := ws.Writable(); err != nil {
		return nil, err
	}
	files, problems, err := reachable(ws)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		file, err := wholeID(ws, files, problems, name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(named, func(other records.File) bool { return isSameFile(other, file) }) {
			return nil, fmt.Errorf("%s is named twice; name each note once", file.Path())
		}
		named = append(named, file)
	}
	return named, nil
}

// isSameFile sees through links, and through a file system that ignores letter case.
func isSameFile(a, b records.File) bool {
	first, err := safefile.Stat(a.Path())
	second, otherErr := safefile.Stat(b.Path())
	return err == nil && otherErr == nil && os.SameFile(first, second)
}
