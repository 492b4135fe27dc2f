package plans

import (
	"path/filepath"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/safefile"
)

// isRoot reports whether a plan may watch the folder. Its file may hold a relative path, or have come with a clone.
func (p place) isRoot(path string) bool {
	return filepath.IsAbs(path) && safefile.IsDir(path) && p.rootRefusal(path) == nil
}

// rootRefusal is nil for a root that is not there, such as a colleague's: trust would not bring it.
func (p place) rootRefusal(root string) error {
	if !filepath.IsAbs(root) || !safefile.Exists(root) {
		return nil
	}
	return p.Admit("the root of the plan", root)
}

func (pl *compared) rootGone() error {
	if err := pl.rootRefusal(pl.Root); err != nil {
		return err
	}
	return fault.NotFound("the root %s of %s is not there, so no check can count; "+
		"bring the folder back, or redraw with another root", pl.Root, pl.path())
}
