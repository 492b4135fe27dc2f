package tree

import (
	"encoding/binary"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/sys/safefile"
)

// fileInfo is what tells one state of a file from another. Times are in nanoseconds.
type fileInfo struct {
	regular           bool
	size              int64
	modified, changed int64
	inode             uint64
}

func (f fileInfo) stamp() uint64 {
	var buf [32]byte
	binary.LittleEndian.PutUint64(buf[0:], uint64(f.size))
	binary.LittleEndian.PutUint64(buf[8:], uint64(f.modified))
	binary.LittleEndian.PutUint64(buf[16:], uint64(f.changed))
	binary.LittleEndian.PutUint64(buf[24:], f.inode)
	return xxhash.Sum64(buf[:])
}

func (f fileInfo) recent(now time.Time) bool {
	// A change time in whole seconds means a coarse file system; FAT counts in twos.
	tick := 25 * time.Millisecond
	if f.changed%int64(time.Second) == 0 {
		tick = 2*time.Second + tick
	}
	age := time.Duration(now.UnixNano() - f.changed)
	// A time far ahead comes from another machine's clock, and would stay recent for good.
	return age < tick && age > -time.Minute
}

// Stat returns the stamp of one file, with an empty Rel.
func Stat(path string) (Stamped, error) {
	if err := safefile.Guard(path); err != nil {
		return Stamped{}, err
	}
	dir, err := openDir(filepath.Dir(path))
	if err != nil {
		return Stamped{}, err
	}
	defer dir.Close()
	now := time.Now()
	info, err := statIn(dir)(filepath.Base(path))
	return Stamped{Stamp: info.stamp(), Recent: info.recent(now)}, err
}
