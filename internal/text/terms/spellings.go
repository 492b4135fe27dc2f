package terms

import "github.com/cespare/xxhash/v2"

// spellings is a hash table from a spelling to its Word. Every word of every note passes through
// it, so it is our own: a short word is its own key, so no string is compared.
type spellings struct {
	slots []slot
	used  int
}

type slot struct {
	key  uint64
	word *Word
}

const hashedKey = 1 << 63

func newSpellings() spellings { return spellings{slots: make([]slot, 1<<12)} }

// keyOf packs up to seven bytes, none of which is zero, and hashes anything longer.
func keyOf(spelling string) uint64 {
	if len(spelling) > 7 {
		return xxhash.Sum64String(spelling) | hashedKey
	}
	var key uint64
	for i := range len(spelling) {
		key = key<<8 | uint64(spelling[i])
	}
	return key
}

// find returns the slot that holds a spelling, or the empty one where it belongs.
func (s *spellings) find(spelling string) *slot {
	key := keyOf(spelling)
	mask := uint64(len(s.slots) - 1)
	for at := key * 0x9e3779b97f4a7c15 >> 32; ; at++ {
		slot := &s.slots[at&mask]
		if slot.word == nil || (slot.key == key && (key < hashedKey || slot.word.spelling == spelling)) {
			return slot
		}
	}
}

func (s *spellings) put(empty *slot, w *Word) {
	*empty = slot{keyOf(w.spelling), w}
	if s.used++; 2*s.used < len(s.slots) {
		return
	}
	old := s.slots
	s.slots = make([]slot, 4*len(old))
	for _, slot := range old {
		if slot.word != nil {
			*s.find(slot.word.spelling) = slot
		}
	}
}
