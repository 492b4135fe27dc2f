package records

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/sys/safefile"
)

// sitesPrefix tells the root of sites from that of reports; review notes have ids of their own.
const sitesPrefix = "sites/"

// Roots returns the root of every kind of record, those of the notes first. Without plans, that
// folder is the store's own. sites and reports hold review notes, and may be empty.
func Roots(store string, include []string, plans, sites, reports string) []Root {
	roots := append(NoteRoots(absolute(store), include),
		Root{Kind: Plan, Dir: absolute(cmp.Or(plans, filepath.Join(store, PlansFolder)))},
		Root{Kind: Journal, Dir: absolute(filepath.Join(store, JournalFolder))},
		Root{Kind: Review, Dir: absolute(filepath.Join(store, ReviewsFolder))},
	)
	if sites != "" {
		roots = append(roots, Root{Kind: Review, Dir: absolute(sites), Prefix: sitesPrefix, Foreign: true})
	}
	if reports != "" {
		roots = append(roots, Root{Kind: Review, Dir: absolute(reports), Foreign: true})
	}
	return roots
}

// JoinedRoots returns the roots of the user's store that are searched from a project. Its plans, journals and
// review notes are not among them: they are about work that was done elsewhere.
func JoinedRoots(store string, include []string) []Root {
	roots := NoteRoots(absolute(store), include)
	for i := range roots {
		roots[i].Joined = true
	}
	return roots
}

// FailuresRoot returns the root of the kept failures.
func FailuresRoot(dir string, joined bool) Root {
	return Root{Kind: Failure, Dir: absolute(filepath.Join(dir, MendedFolder)), Joined: joined}
}

func absolute(path string) string {
	abs, _ := filepath.Abs(path) // fails only if the working folder is gone
	return cmp.Or(abs, path)
}

// NoteRoots returns the store's notes folder, then the included folders, then the included files.
func NoteRoots(store string, include []string) []Root {
	var folders, files []string
	for _, path := range include {
		path = absolute(path)
		if info, err := safefile.Stat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, path)
		} else {
			folders = append(folders, path)
		}
	}
	roots := []Root{{Dir: filepath.Join(store, NotesFolder), Kind: Note}}
	for _, dir := range folders {
		roots = append(roots, Root{Dir: dir, Kind: Note, Prefix: includePrefix(dir, folders), Foreign: true})
	}
	// A file has the id that it would have if its folder were included, and it changes no other id.
	all := slices.Clone(folders)
	for _, file := range files {
		all = append(all, filepath.Dir(file))
	}
	for _, file := range files {
		dir := filepath.Dir(file)
		roots = append(roots, Root{
			Dir: dir, Only: filepath.Base(file), Kind: Note, Prefix: includePrefix(dir, all), Foreign: true,
		})
	}
	return roots
}

// includePrefix is the folder's name, with as many parents as tell it from the other folders.
func includePrefix(dir string, all []string) string {
	parts := strings.Split(strings.Trim(filepath.ToSlash(dir), "/"), "/")
	for from := len(parts) - 1; ; from-- {
		prefix := strings.Join(parts[from:], "/")
		shared := false
		for _, other := range all {
			shared = shared || (other != dir && strings.HasSuffix(filepath.ToSlash(other), "/"+prefix))
		}
		if !shared || from == 0 {
			return prefix + "/"
		}
	}
}
