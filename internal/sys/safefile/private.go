package safefile

import (
	"os"
	"time"
)

// ReplacePrivate is Replace for a file that only its owner may read, and that is not worth waiting
// for the disk. A killed process leaves the old content or the new; a power cut may leave neither.
// The file's time becomes modified, unless that is zero.
func ReplacePrivate(path string, data []byte, modified time.Time) error {
	temp := TempBeside(path)
	_, err := Claim(temp, data, 0o700)
	if err == nil {
		_ = os.Chtimes(temp, time.Time{}, modified) // some file systems refuse
		err = Rename(temp, path)
	}
	if err != nil {
		_ = Unlink(temp)
	}
	return failed(path, err)
}
