//go:build !unix

package terms

import (
	"maps"
	"slices"
	"syscall"
)

func errnos() []syscall.Errno { return slices.Sorted(maps.Keys(sayings)) }

// errnoName is empty, since this system has no names for them.
func errnoName(syscall.Errno) string { return "" }
