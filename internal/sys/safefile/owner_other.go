//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) (sameOwner, sameGroup bool) { return true, true }
