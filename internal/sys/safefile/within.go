package safefile

import (
	"cmp"
	"path/filepath"
)

// Within reports whether path is dir or lies below it, once symbolic links are followed.
// Neither needs to exist yet. What Guard refuses is within nothing, and holds nothing.
func Within(dir, path string) bool {
	_, below := Below(resolved(dir), resolved(path))
	return below && Guard(path) == nil && Guard(dir) == nil
}

// Below returns path relative to dir, with forward slashes, if it is spelled as dir or below it.
// Otherwise it returns path itself.
func Below(dir, path string) (rel string, below bool) {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel), true
	}
	return path, false
}

// Real returns path made absolute, with the symbolic links in its existing part followed. It stops at a link that
// Guard refuses, so that the result is refused too.
func Real(path string) string {
	if link, rest, refusal := firstRefused(path); refusal != nil {
		// The rest must not climb back over the link.
		return filepath.Join(link, filepath.Clean(rest+string(filepath.Separator)))
	}
	return resolved(path)
}

func resolved(path string) string {
	path = absolute(path)
	if isWithoutLinks(path) {
		return filepath.Clean(path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	path = filepath.Clean(path)
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(resolved(parent), filepath.Base(path))
}

// absolute leaves a ".." in an absolute path, since after a link it does not undo the name before it.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	abs, _ := filepath.Abs(path) // fails only if the working folder is gone
	return cmp.Or(abs, path)
}
