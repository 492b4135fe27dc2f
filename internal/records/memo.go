package records

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/sys/tree"
)

// Memo names a cache file of what one piece of work made of each note. It takes no lock, and one that is missing,
// damaged, unwritable or from another build of the program costs only time. An empty Memo keeps nothing.
type Memo string

// The memos that lie beside an index.
const (
	SummariesMemo = "summaries"
	LinksMemo     = "links"
	LintMemo      = "lint"
)

// MemoBeside returns one of the memos of an index's file, which may be "".
func MemoBeside(indexFile, name string) Memo {
	if indexFile == "" {
		return ""
	}
	return Memo(indexFile + "." + name)
}

// ForgetMemos removes the memos of an index's file.
func ForgetMemos(indexFile string) {
	for _, name := range []string{SummariesMemo, LinksMemo, LintMemo} {
		os.Remove(string(MemoBeside(indexFile, name)))
	}
}

// Remember returns what derive makes of each note, by its place in files, and reads only those whose stamps the
// memo does not have. So derive may depend on nothing but the file's name and content, and only the exported fields
// of its result count. The result is nil for a note that cannot be read, or that was not reached before ctx ended.
func Remember[T any](
	ctx context.Context, memo Memo, files []File, derive func(File, *note.Note) T,
) ([]*T, []fault.Problem, error) {
	old := load[T](memo, len(files))
	values, keys := make([]*T, len(files)), make([]uint64, len(files))
	var unknown []int
	for i, file := range files {
		keys[i] = file.key()
		if values[i] = old[keys[i]]; values[i] == nil {
			unknown = append(unknown, i)
		}
	}
	problems, err := readEach(ctx, len(unknown), func(i int) File { return files[unknown[i]] },
		func(i int, n *note.Note) { values[unknown[i]] = new(derive(files[unknown[i]], n)) })

	// Reading a few notes again is cheaper than writing a large memo.
	const notesPerRewrite = 500
	if memo != "" && (len(unknown) > len(files)/notesPerRewrite || len(old) > len(files)) {
		save(memo, keys, values)
	}
	return values, problems, err
}

// key identifies one state of the file at one place. It is 0 for a file whose stamp is not to be trusted.
func (f File) key() uint64 {
	if f.Stamp == 0 {
		return 0
	}
	return (xxhash.Sum64String(f.Root.Dir)*31+xxhash.Sum64String(f.Rel))*31 + f.Stamp
}

// A memo is a series of pages and then their seal. Pages are small, because gob copies each one whole.
type memoPage[T any] struct {
	Keys   []uint64
	Values []T
}

const notesPerPage, sealSize = 256, 8

func load[T any](memo Memo, expected int) map[uint64]*T {
	data, _ := safefile.ReadUpTo(string(memo), 1<<32)
	end := len(data) - sealSize
	if end < 0 || binary.LittleEndian.Uint64(data[end:]) != seal(data[:end]) {
		return nil
	}
	known := make(map[uint64]*T, expected)
	for pages := gob.NewDecoder(bytes.NewReader(data[:end])); ; {
		var page memoPage[T]
		if pages.Decode(&page) != nil {
			return known
		}
		for i, key := range page.Keys {
			known[key] = &page.Values[i]
		}
	}
}

func save[T any](memo Memo, keys []uint64, values []*T) {
	var data bytes.Buffer
	var page memoPage[T]
	pages := gob.NewEncoder(&data)
	for i, value := range values {
		if value != nil && keys[i] != 0 {
			page.Keys, page.Values = append(page.Keys, keys[i]), append(page.Values, *value)
		}
		if len(page.Keys) == notesPerPage || i == len(values)-1 {
			if pages.Encode(page) != nil {
				return
			}
			page.Keys, page.Values = page.Keys[:0], page.Values[:0]
			// A buffer that doubles would take three times the memo's size, so the first pages give an estimate.
			if i+1 == 8*notesPerPage {
				data.Grow(data.Len() * (len(values)/(i+1) + 1))
			}
		}
	}
	sealed := binary.LittleEndian.AppendUint64(data.Bytes(), seal(data.Bytes()))
	_ = safefile.ReplacePrivate(string(memo), sealed, time.Time{})
}

// seal ties a memo's content to the program that wrote it, since another may derive other things from the same note.
func seal(content []byte) uint64 { return xxhash.Sum64(content) ^ program() }

var program = sync.OnceValue(func() uint64 {
	path, _ := os.Executable()
	file, _ := tree.Stat(path)
	version := ""
	if build, ok := debug.ReadBuildInfo(); ok { // a server may outlive its file
		version = build.Main.Version
	}
	return xxhash.Sum64(fmt.Append(nil, file.Stamp, version))
})
