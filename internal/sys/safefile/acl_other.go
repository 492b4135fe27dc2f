//go:build !linux

package safefile

import "os"

func keepACL(*os.File, string) error { return nil }
