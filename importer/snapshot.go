package importer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/index"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/tree"
	"fieldnotes/internal/sys/trust"
)

// The files fall into shares by the top bits of their keys. Each share has a digest, so one
// edit costs a comparison of one share's rows, and no edit costs none.
const (
	shareBits = 8
	shares    = 1 << shareBits
)

// untrusted is stored in place of a stamp to make the next Sync read the file again.
const untrusted = 0

// diskFile is a record's file as it was on disk.
type diskFile struct {
	rel      string
	key      int64 // identifies the path; never negative
	stamp    int64 // covers the attached file too
	root     uint16
	recent   bool
	attached bool
}

func shareOf(key int64) int { return int(key >> (63 - shareBits)) }

// digests holds one sum per share. Sums do not depend on order, and can be updated in place.
type digests [shares]uint64

func (d *digests) add(key, stamp int64)    { d[shareOf(key)] += mix(key, stamp) }
func (d *digests) remove(key, stamp int64) { d[shareOf(key)] -= mix(key, stamp) }

func mix(key, stamp int64) uint64 {
	high, low := bits.Mul64(uint64(key)^0x9e3779b97f4a7c15, uint64(stamp)^0xc2b2ae3d27d4eb4f)
	return high ^ low
}

func (d *digests) bytes() []byte {
	out := make([]byte, 0, 8*shares)
	for _, sum := range d {
		out = binary.LittleEndian.AppendUint64(out, sum)
	}
	return out
}

// snapshot is the state of the disk.
type snapshot struct {
	roots   []records.Root
	batches [][]diskFile // as they were found, to spare the copying of a growing slice
	count   int
	digests digests
	// unreadable lists the paths whose entries must be kept although they were not seen.
	unreadable []string
	problems   []Problem
}

func rootsOf(opts Options) []records.Root {
	roots := records.Roots(opts.Store, opts.Include, opts.Plans, opts.Sites, opts.Reports)
	if opts.UserStore != "" {
		roots = append(roots, records.JoinedRoots(opts.UserStore, opts.UserInclude)...)
	}
	if opts.Failures != "" {
		roots = append(roots, records.FailuresRoot(opts.Failures, opts.UserStore != ""))
	}
	return roots
}

func signature(roots []records.Root) (out []byte) {
	for _, root := range roots {
		out = fmt.Appendf(out, "%s %s %q %q %q\n", root.Store(), root.Kind, root.Prefix, root.Dir, root.Only)
	}
	return out
}

func survey(opts Options, listed *tree.Listing) *snapshot {
	s := &snapshot{roots: rootsOf(opts)}
	walker := records.NewWalker(s.roots)
	walker.Listed = listed
	for i := range s.roots {
		s.surveyRoot(uint16(i), walker)
	}
	for f := range s.files {
		s.digests.add(f.key, f.stamp)
		s.count++
	}
	return s
}

func (s *snapshot) files(yield func(*diskFile) bool) {
	for _, batch := range s.batches {
		for i := range batch {
			if !yield(&batch[i]) {
				return
			}
		}
	}
}

func (s *snapshot) surveyRoot(number uint16, walker *records.Walker) {
	root := s.roots[number]
	seed := xxhash.Sum64(signature(s.roots[number : number+1]))
	attached := map[string]tree.Stamped{}
	visit := func(found []tree.Stamped) {
		batch := make([]diskFile, 0, len(found))
		for _, f := range found {
			if stem, ok := root.Attached(f.Rel); ok {
				attached[stem] = f
				continue
			}
			key := int64((xxhash.Sum64String(f.Rel) ^ seed) >> 1)
			batch = append(batch, diskFile{rel: f.Rel, key: key, stamp: int64(f.Stamp), root: number, recent: f.Recent})
		}
		s.batches = append(s.batches, batch)
	}
	failures := walker.Walk(root, root.Mirrors, visit)
	if len(attached) > 0 {
		for f := range s.files {
			if a, ok := attached[records.Stem(f.rel)]; ok && f.root == number {
				f.stamp, f.recent, f.attached = f.stamp*31+int64(a.Stamp), f.recent || a.Recent, true
			}
		}
	}
	for _, failure := range failures {
		s.noteFailure(root, failure)
	}
}

func (s *snapshot) noteFailure(root records.Root, failure tree.Failure) {
	path := root.Path(failure.Rel)
	// A link to one file that leads nowhere means that the file was deleted.
	isGone := errors.Is(failure.Err, tree.ErrBrokenLink) && root.Holds(filepath.Base(path))
	isRefused := errors.As(failure.Err, new(trust.Refusal)) // what it led to while it was trusted must go
	if !isGone && !isRefused {
		s.unreadable = append(s.unreadable, path)
	}
	s.problems = append(s.problems, unreadable(path, failure.Err))
}

func unreadable(path string, err error) Problem {
	return Problem{Path: path, Message: fault.Unreadable(path, err).Message, Skipped: true}
}

func (s *snapshot) isUnreadable(path string) bool {
	return slices.ContainsFunc(s.unreadable, func(failed string) bool {
		rest, below := strings.CutPrefix(path, failed)
		return below && (rest == "" || os.IsPathSeparator(rest[0]))
	})
}

// matches reports whether the index already mirrors the snapshot.
func (s *snapshot) matches(tx index.Tx) (bool, error) {
	roots, err := tx.Meta(index.MetaRoots)
	if err != nil {
		return false, err
	}
	stored, err := tx.Meta(index.MetaDigests)
	return bytes.Equal(roots, signature(s.roots)) && bytes.Equal(stored, s.digests.bytes()), err
}
