package tree

import (
	"context"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/sys/safefile"
)

// largeFile is the size above which only wanted files are read; the stamp stands for the others.
const largeFile = 1 << 20

// stoppable ends the reading of a huge file when its context ends.
type stoppable struct {
	ctx context.Context
	io.Reader
}

func (s stoppable) Read(data []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.Reader.Read(data)
}

func (c *comparison) contentSum(file File) (sum uint64, read bool) {
	source, info, err := safefile.Open(c.abs(file.Path))
	if err != nil {
		return 0, false
	}
	defer source.Close()
	if info.Size() > largeFile && !c.Wanted.Cover(file.Path, file.Ignored) {
		return 0, false
	}
	digest := xxhash.NewWithSeed(uint64(info.Mode() & 0o100))
	// The limit sizes the buffer, and ends the reading of a file that keeps growing.
	_, err = io.Copy(digest, io.LimitReader(stoppable{c.ctx, source}, info.Size()))
	return digest.Sum64() | 1, err == nil
}

// link returns the entry of a link. Where it points is its stamp; a wanted link to a file in the
// tree has that file's content too.
func (f *comparedFolder) link(name string, file File) entry {
	path, e := f.abs(file.Path), f.blank(name)
	target, _ := os.Readlink(path)
	e.stamp = xxhash.Sum64String(target)
	if f.Wanted.Cover(file.Path, file.Ignored) && safefile.Within(f.root, path) {
		if content, read := f.contentSum(file); read {
			e.sum = (e.stamp + content) | 1
			return e
		}
	}
	e.sum = e.stamp | 1
	e.flags |= unread
	return e
}

// leadsToOwnFolder reports whether a link leads to a folder in the tree that is not above it.
func (f *comparedFolder) leadsToOwnFolder(link string) bool {
	path := f.abs(link)
	return safefile.IsDir(path) && safefile.Within(f.root, path) && !safefile.Within(path, f.abs(f.rel))
}
