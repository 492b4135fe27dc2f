package patches

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/format/patch"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/text/jsonio"
)

// localBaseFile holds the part of a diff's base that must not be committed with the store.
func localBaseFile(diff *patch.Diff) string {
	return records.LocalFolder + "/bases/" + diff.Sum()[:16] + ".json"
}

// isInstalled reports whether a file belongs to an installed package, whose text is no secret.
func (t *tree) isInstalled(name string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(t.path(name)), "/"), func(folder string) bool {
		return folder == "node_modules" || folder == "site-packages" || folder == "dist-packages"
	})
}

// privateFiles returns, sorted, those of the files that their owner keeps out of git.
func (t *tree) privateFiles(names []string) []string {
	names = slices.DeleteFunc(slices.Sorted(slices.Values(names)), t.isInstalled)
	if len(names) == 0 {
		return nil
	}
	repo, err := git.Enclosing(t.ctx, t.dir)
	if errors.Is(err, git.ErrNoRepository) {
		return nil
	}
	if err != nil {
		return names
	}
	ignored, err := repo.Ignored(t.ctx, names...)
	if err != nil {
		return names
	}
	return slices.Sorted(slices.Values(ignored))
}

// sharedBase returns the base file that lies beside a patch's note, or nil.
func (v *Survey) sharedBase(t *tree, base patch.Base, allowSecret bool) []byte {
	for _, name := range t.privateFiles(slices.Collect(maps.Keys(base.Files))) {
		delete(base.Files, name)
	}
	return v.encodeBase(base, allowSecret)
}

// keepLocalBase writes the text that sharedBase leaves out.
func (v *Survey) keepLocalBase(files *exporter.Files, t *tree, diff *patch.Diff, allowSecret bool) error {
	base := diff.Base(t.Tree)
	private := t.privateFiles(slices.Collect(maps.Keys(base.Files)))
	maps.DeleteFunc(base.Files, func(name string, _ patch.Bytes) bool { return !slices.Contains(private, name) })
	data := v.encodeBase(base, allowSecret)
	if data == nil {
		return nil
	}
	err := files.CreateWithMode(localBaseFile(diff), data, 0o600)
	if errors.Is(err, fs.ErrExist) { // the same diff has been registered before
		return nil
	}
	return err
}

// encodeBase returns nil if no text is left to keep. A file that has a secret anywhere is left out.
func (v *Survey) encodeBase(base patch.Base, allowSecret bool) []byte {
	const mostBytes = 2 << 20 // JSON may make six bytes of one, and a file of the store has a limit
	size := 0
	for _, name := range slices.Sorted(maps.Keys(base.Files)) {
		why := ""
		if text := base.Files[name]; size+len(text) > mostBytes {
			why = "is too large to keep"
		} else if !allowSecret && v.ws.Secrets().RefuseCode(name, string(text)) != nil {
			why = "seems to hold a secret, and is kept only with --allow-secret"
		} else {
			size += len(text)
			continue
		}
		delete(base.Files, name)
		v.ws.Warnf("the whole text of %s %s; without it the patch is applied there, but never merged", name, why)
	}
	data, err := jsonio.MarshalIndent(base, " ")
	if err != nil || len(base.Files) == 0 {
		return nil
	}
	return data
}
