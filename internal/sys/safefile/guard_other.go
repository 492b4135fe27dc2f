//go:build !linux || android

package safefile

func isWithoutLinks(string) bool { return false }
