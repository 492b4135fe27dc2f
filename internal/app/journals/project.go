package journals

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// ownProject is the folder for the journal of the project that holds the store.
const ownProject = "project"

// locationsFile says where each journal's project is on this machine, by the journal's name without the clone's id.
const locationsFile = records.LocalFolder + "/journal-homes.json"

// location is where a project is, and how to know it again after a move.
type location struct {
	Path string `json:"path"`
	// Commit is one that its repository has. A linked worktree has none here, since its siblings share them all.
	Commit string `json:"commit,omitempty"`
}

func readLocations(ws *workspace.Workspace) map[string]location {
	locations := map[string]location{}
	data, _ := safefile.Read(ws.Path(locationsFile))
	if json.Unmarshal(data, &locations) != nil || locations == nil {
		return map[string]location{} // each project then has the journal that is named after its path
	}
	return locations
}

// project is the working project, and the name of its journals within the store.
type project struct{ name, dir string }

func workingProject(ws *workspace.Workspace) (project, error) {
	if ws.WorkDir == "" {
		return project{}, errors.New("cannot find the working folder; name the journal's folder with --dir")
	}
	working := safefile.Real(ws.WorkDir)
	tree := git.WorkTree(working)
	dir := cmp.Or(tree, working)
	key := dir
	// A project's own store travels with it, so the name must survive a move or a clone.
	if top := safefile.Real(filepath.Dir(ws.Dir)); ws.InProject() {
		if safefile.Within(dir, top) && (dir == top || tree != "") {
			return project{name: ownProject}, nil
		}
		key, _ = safefile.Below(top, dir)
	}
	return project{nameOf(ws, dir, key), dir}, nil
}

// nameOf names a project after its key, unless it has brought a journal from another place.
func nameOf(ws *workspace.Workspace, dir, key string) string {
	locations := readLocations(ws)
	names := slices.Sorted(maps.Keys(locations))
	if at := slices.IndexFunc(names, func(name string) bool { return locations[name].Path == dir }); at >= 0 {
		return names[at]
	}
	var name string
	// A project that was here before may have taken the name away with it.
	for ; name == "" || safefile.Exists(locations[name].Path); key += "\x00" {
		sum := sha256.Sum256([]byte(key))
		name = fmt.Sprintf("%s-%x", note.Slug(filepath.Base(dir)), sum[:4])
	}
	if safefile.Exists(journalDir(ws, name)) {
		return name
	}
	movedHere := slices.DeleteFunc(names, func(name string) bool {
		return locations[name].Commit == "" || safefile.Exists(locations[name].Path) || commitOf(dir, locations[name].Commit) == ""
	})
	if len(movedHere) == 1 {
		return movedHere[0]
	}
	return name
}

func journalDir(ws *workspace.Workspace, name string) string {
	return filepath.Join(ws.Dir, records.JournalFolder, name+"-"+cloneID(ws))
}

// commitOf returns the commit that ref names, or "" if there is none or dir is no main checkout.
func commitOf(dir, ref string) string {
	if !safefile.IsDir(filepath.Join(dir, ".git")) {
		return ""
	}
	commit, _ := (&git.Repo{Dir: dir, Top: dir}).Commit(context.Background(), ref)
	return commit
}

// keepLocation records where the project is, if that is news.
func (p project) keepLocation(ctx context.Context, ws *workspace.Workspace) error {
	if p.dir == "" {
		return nil
	}
	known := readLocations(ws)[p.name]
	now := location{p.dir, known.Commit}
	if now.Commit == "" {
		now.Commit = commitOf(p.dir, "HEAD")
	}
	if now == known {
		return nil
	}
	return ws.Write(ctx, func(files *exporter.Files) error {
		locations := readLocations(ws)
		locations[p.name] = now
		return files.Update(locationsFile, func([]byte) ([]byte, error) { return jsonio.MarshalIndent(locations, "  ") })
	})
}

// strayHint is for a project that has no journal. It names the journals whose projects may be this one, moved.
func (j Journal) strayHint() string {
	const mostNamed = 3
	if !j.inStore {
		return ""
	}
	all, _ := inStore(j.ws) // lint names a folder that cannot be read
	locations := readLocations(j.ws)
	var flags []string
	for _, other := range all {
		name, isThisClones := strings.CutSuffix(filepath.Base(other.dir), "-"+cloneID(j.ws))
		if isThisClones && name != ownProject && other.dir != j.dir && !safefile.Exists(locations[name].Path) {
			flags = append(flags, plain.ShellLine("--dir", other.dir))
		}
	}
	switch {
	case len(flags) == 0:
		return ""
	case len(flags) > mostNamed:
		flags = []string{"--dir and one of the folders in " + j.ws.Path(records.JournalFolder)}
	}
	return "if this project has been moved, open its journal with " + strings.Join(flags, " or ")
}
