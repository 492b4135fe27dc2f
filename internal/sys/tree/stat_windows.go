package tree

import (
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

func openDir(path string) (*os.File, error) { return os.Open(path) }

// fileBasicInfo is FILE_BASIC_INFO, the only place where Windows tells a file's change time.
type fileBasicInfo struct {
	created, accessed, written, changed windows.Filetime
	attributes, _                       uint32
}

func statIn(dir *os.File) func(name string) (fileInfo, error) {
	return func(name string) (fileInfo, error) {
		path := filepath.Join(dir.Name(), name)
		stat, err := os.Stat(path)
		if err != nil {
			return fileInfo{}, err
		}
		modified := stat.ModTime().UnixNano()
		info := fileInfo{regular: stat.Mode().IsRegular(), size: stat.Size(), modified: modified, changed: modified}
		if !info.regular {
			return info, nil
		}
		if file, err := os.Open(path); err == nil {
			defer file.Close()
			var basic fileBasicInfo
			err := windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileBasicInfo,
				(*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
			if err == nil && basic.changed != (windows.Filetime{}) {
				info.changed = basic.changed.Nanoseconds()
			}
		}
		return info, nil
	}
}
