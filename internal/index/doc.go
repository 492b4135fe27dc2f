package index

import (
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Doc is a document's row id. Above its traits is a serial number. The traits let a search rank
// a posting list without reading one row, and break ties the same way in any order of import.
type Doc int64

const (
	hashBits   = 7
	lengthBits = 6
	traitBits  = hashBits + lengthBits + 1
	// lengthSteps is the number of length classes per doubling.
	lengthSteps = 3
)

// NewDoc returns the row id for a document of length words. A minor document yields to others.
func NewDoc(serial int64, id string, length int, minor bool) Doc {
	traits := min(int64(math.Log2(float64(length+1))*lengthSteps), 1<<lengthBits-1)<<hashBits | int64(xxhash.Sum64String(id)&(1<<hashBits-1))
	if minor {
		traits |= 1 << (traitBits - 1)
	}
	return Doc(serial<<traitBits | traits)
}

// Serial returns the document's place in the order of import.
func (d Doc) Serial() int64 { return int64(d) >> traitBits }

// Traits orders documents of equal score: major before minor, short before long, then by a hash.
func (d Doc) Traits() int64 { return int64(d) & (1<<traitBits - 1) }

// Minor reports whether the document is retired, or is not a note.
func (d Doc) Minor() bool { return d.Traits()>>(traitBits-1) != 0 }

// LengthClasses is the number of values that LengthClass has.
const LengthClasses = 1 << lengthBits

// LengthClass returns the class of the document's length.
func (d Doc) LengthClass() int { return int(d.Traits()>>hashBits) & (LengthClasses - 1) }

// ClassLength returns the typical length, in words, of a class.
func ClassLength(class int) float64 { return math.Exp2((float64(class) + 0.5) / lengthSteps) }

// StrongPrefix marks a second posting of a term that is in a document's title, summary or tags,
// or that it repeats.
const StrongPrefix = "_"

// AreaLabel is how a folded area stands in the labels column.
func AreaLabel(folded string) string { return "\na" + folded + "\n" }

// TagLabel is AreaLabel for a tag.
func TagLabel(folded string) string { return "\nt" + folded + "\n" }

// SplitTags reverses the joining of Content.Tags.
func SplitTags(joined string) []string {
	if joined == "" {
		return []string{}
	}
	return strings.Split(joined, "\n")
}
