package tree

import (
	"encoding/binary"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// The file is binary because it is read on every look at a plan: the header, numbers of eight
// bytes or as varints, texts after their length, and a digest of all that.
const header = "fieldnotes snapshot 1\n"

// Encode returns the snapshot's file.
func (s *Snapshot) Encode() []byte {
	out := []byte(header)
	text := func(text string) { out = append(binary.AppendUvarint(out, uint64(len(text))), text...) }
	count := func(n int) { out = binary.AppendUvarint(out, uint64(n)) }
	word := func(n uint64) { out = binary.LittleEndian.AppendUint64(out, n) }
	text(s.key)
	word(uint64(s.taken))
	word(s.git.stamp)
	text(s.git.excludesFile)
	text(strings.Join(s.git.tracked, "\x00"))
	count(len(s.folders))
	for rel, f := range s.folders {
		text(rel)
		text(f.ignored)
		word(f.rules)
		count(len(f.entries))
		for _, e := range f.entries {
			text(e.name)
			word(e.stamp)
			word(e.sum)
			count(int(e.flags))
		}
	}
	word(xxhash.Sum64(out))
	return out
}

// Decode reads a snapshot's file. It returns nil for one that is damaged or of another version.
func Decode(data []byte) *Snapshot {
	end := len(data) - 8
	if end < len(header) || string(data[:len(header)]) != header || xxhash.Sum64(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return nil
	}
	r := &reader{data: data[:end], all: string(data[:end]), at: len(header)}
	s := &Snapshot{key: r.text(), taken: int64(r.word()), folders: map[string]*folder{}}
	s.git = gitFacts{r.word(), r.text(), strings.FieldsFunc(r.text(), func(r rune) bool { return r == 0 })}
	for range r.count() {
		rel, f := r.text(), &folder{ignored: r.text(), rules: r.word()}
		f.entries = make([]entry, r.count())
		for i := range f.entries {
			f.entries[i] = entry{name: r.text(), stamp: r.word(), sum: r.word(), flags: uint64(r.count())}
		}
		s.folders[rel] = f
	}
	if r.broken || r.at != end {
		return nil
	}
	return s
}

// reader gives zeros where the data runs out. Its texts share one allocation.
type reader struct {
	data   []byte
	all    string
	at     int
	broken bool
}

// count reads a number, which in a sound file is less than the file's size.
func (r *reader) count() int {
	n, size := binary.Uvarint(r.data[r.at:])
	r.broken = r.broken || size <= 0 || n > uint64(len(r.data))
	if r.broken {
		return 0
	}
	r.at += size
	return int(n)
}

func (r *reader) skip(size int) bool {
	r.broken = r.broken || size > len(r.data)-r.at
	if !r.broken {
		r.at += size
	}
	return !r.broken
}

func (r *reader) word() uint64 {
	if !r.skip(8) {
		return 0
	}
	return binary.LittleEndian.Uint64(r.data[r.at-8:])
}

func (r *reader) text() string {
	size := r.count()
	if !r.skip(size) {
		return ""
	}
	return r.all[r.at-size : r.at]
}
