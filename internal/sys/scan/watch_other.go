//go:build !linux

package scan

import "os"

// tellsOfChanges is false here. On macOS and BSD a watch holds every file open, and on Windows each folder has a
// queue of its own, so that a marker proves nothing about the others.
func tellsOfChanges(*os.File) bool { return false }
