package patch

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode"

	"fieldnotes/internal/text/textfile"
)

// Source is where a tree's files come from: a folder, or a commit.
type Source interface {
	// ReadFile takes a path that CleanPath has passed. Only for a file that is certainly not
	// there does its error match fs.ErrNotExist.
	ReadFile(name string) ([]byte, error)
	// Executable reports whether its owner may run a file that ReadFile has read.
	Executable(name string) (bool, error)
	// Names returns what a folder holds, sorted, or nothing if it cannot be listed.
	Names(folder string) []string
	// Tag returns the nearest git tag, or "".
	Tag() string
}

// Tree reads each file of a Source once. It is not safe for concurrent use.
type Tree struct {
	source Source
	files  map[string]*file
	// under is the tree on which a draft lies. A draft's files are only those that it has changed.
	under *Tree
	// The rest is what has been asked of the source so far. A draft has none of it.
	identities map[string]Identity
	listings   map[string][]string
	tag        func() string
}

// NewTree returns the tree that source holds.
func NewTree(source Source) *Tree {
	return &Tree{source: source, files: map[string]*file{}, identities: map[string]Identity{},
		listings: map[string][]string{}, tag: sync.OnceValue(source.Tag)}
}

func (t *Tree) names(folder string) []string {
	if _, listed := t.listings[folder]; !listed {
		t.listings[folder] = t.source.Names(folder)
	}
	return t.listings[folder]
}

// file is one file's bytes, and its text with LF line ends.
type file struct {
	data []byte
	text string
	crlf bool
	gone bool
	err  error
	// executable and from are set in a draft, as the Change had them.
	executable *bool
	from       string

	indexes map[Match]*lineIndex
}

func (t *Tree) file(name string) *file {
	if known, ok := t.files[name]; ok {
		return known
	}
	if t.under != nil {
		return t.under.file(name)
	}
	data, err := t.source.ReadFile(name)
	f := newFile(data)
	f.gone = errors.Is(err, fs.ErrNotExist)
	if !f.gone {
		f.err = err
	}
	t.files[name] = f
	return f
}

func newFile(data []byte) *file {
	text := textfile.Decode(data)
	return &file{data: data, text: textfile.Clean(text), crlf: strings.Contains(text, "\r\n"), indexes: map[Match]*lineIndex{}}
}

// splitLines keeps each line's end, so that a missing last one shows.
func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

// keys returns lines in the form in which they are compared.
func (m Match) keys(lines []string) []string {
	if m == Exact {
		return lines
	}
	keys := make([]string, len(lines))
	for i, line := range lines {
		if m == indented {
			keys[i] = strings.TrimRightFunc(line, unicode.IsSpace)
		} else {
			keys[i] = strings.TrimSpace(line)
		}
	}
	return keys
}

// lineIndex is a file's lines as keys, and where each occurs.
type lineIndex struct {
	keys   []string
	places map[string][]int
}

func (f *file) index(match Match) *lineIndex {
	if f.indexes[match] == nil {
		ix := &lineIndex{keys: match.keys(splitLines(f.text)), places: make(map[string][]int, strings.Count(f.text, "\n"))}
		// Most lines occur once, so their lists share one array.
		numbers := make([]int, len(ix.keys))
		for at, key := range ix.keys {
			numbers[at] = at
			if ix.places[key] == nil {
				ix.places[key] = numbers[at : at+1 : at+1]
			} else {
				ix.places[key] = append(ix.places[key], at)
			}
		}
		f.indexes[match] = ix
	}
	return f.indexes[match]
}

// find returns each place, from 0, at which the keys stand in a row. There must be at least one key.
func (ix *lineIndex) find(keys []string) []int {
	var found []int
	for _, at := range ix.places[keys[0]] {
		if at+len(keys) <= len(ix.keys) && slices.Equal(ix.keys[at:at+len(keys)], keys) {
			found = append(found, at)
		}
	}
	return found
}
