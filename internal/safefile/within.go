package safefile

import "path/filepath"

// Within reports whether path is dir or lies below it, once symbolic links are followed.
// Neither needs to exist yet.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(Real(dir), Real(path))
	return err == nil && filepath.IsLocal(rel)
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
