package patches

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/sys/archive"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// release is someone else's code as they gave it out, in a folder or an archive.
type release struct {
	*patch.Tree
	// given is what the user called it, and real is its path without links.
	given, real string
	source      patch.Source
	files       []string
	// root is the one folder that wraps all the files, such as package/, or else ".".
	root string
	id   patch.Identity
	// counted spares the patches of one package from looking for it again.
	counted map[[2]string]int
}

// unpacked is a tree in memory.
type unpacked map[string]archive.File

func (u unpacked) ReadFile(name string) ([]byte, error) {
	file, ok := u[name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return file.Data, nil
}

func (u unpacked) Executable(name string) (bool, error) { return u[name].Executable, nil }

func (u unpacked) Names(folder string) []string { return namesIn(folder, slices.Collect(maps.Keys(u))) }

func (unpacked) Tag() string { return "" }

var versionInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-_]v?(\d+(?:\.\d+)+)$`) })

func (v *Survey) openRelease(given string) (*release, error) {
	r := &release{given: given, real: safefile.Real(workspace.Expand(given, v.ws.WorkDir)), root: ".", counted: map[[2]string]int{}}
	switch {
	case given == "" || !safefile.Exists(r.real):
		return nil, fault.NotFound("there is no release %q; name a folder, a tarball, a wheel or a zip file", given)
	case safefile.IsDir(r.real):
		folder := newTree(v.ctx, r.real)
		files, err := v.filesBelow(folder, ".")
		if err != nil {
			return nil, err
		}
		r.source, r.files = folder, files
	default:
		files, err := archive.Read(r.real)
		if err != nil {
			return nil, err
		}
		r.source, r.files = unpacked(files), slices.Sorted(maps.Keys(files))
	}
	r.Tree = patch.NewTree(r.source)
	r.files = slices.DeleteFunc(r.files, func(name string) bool { return patch.IsByproduct(name) || isBelow(name, "__MACOSX") })
	tops := namesIn(".", r.files)
	if len(tops) == 1 && r.files[0] != tops[0] {
		r.root = tops[0]
	}
	r.id = cmp.Or(r.SourceDistribution(r.root), r.Identify(r.root))
	if at := slices.IndexFunc(tops, patch.IsDistInfo); at >= 0 && !slices.ContainsFunc(tops[at+1:], patch.IsDistInfo) {
		name, _, _ := strings.Cut(tops[at], "-")
		r.id = r.Identify(name)
	}
	if found := versionInName().FindStringSubmatch(r.root); found != nil && !r.id.Known() {
		r.id.Version = patch.Version{Text: found[1], Source: "its folder's name"}
	}
	return r, nil
}

// String names the release for a message.
func (r *release) String() string {
	if what := strings.TrimSpace(r.id.Name + " " + r.id.Text); what != "" {
		return fmt.Sprintf("%s (%s)", r.given, what)
	}
	return r.given
}
