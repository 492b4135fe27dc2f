//go:build !linux

package shell

// Only Linux hands a process the orphans of its children.

func adoptOrphans() {}

func killOrphans() {}
