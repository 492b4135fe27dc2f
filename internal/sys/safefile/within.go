package safefile

import "path/filepath"

// Within reports whether path is dir or lies below it, once symbolic links are followed.
// Neither needs to exist yet.
func Within(dir, path string) bool {
	_, below := Below(Real(dir), Real(path))
	return below
}

// Below returns path relative to dir, with forward slashes, if it is spelled as dir or below it.
// Otherwise it returns path itself.
func Below(dir, path string) (rel string, below bool) {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel), true
	}
	return path, false
}

// Real returns path made absolute, with the symbolic links in its existing part followed.
func Real(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Real(parent), filepath.Base(path))
}
