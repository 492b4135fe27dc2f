package terms

import (
	"strings"
	"sync"
)

// commonWords say nothing about a subject, in any store. A store of three notes cannot tell
// that from its own counts.
const commonWords = `a about after all also am an and any are as at be because been before being both but by
can could did do does each for from had has have he her here him his how i if in into is it its just may me
might more most my of on or other our s she should so some such t than that the their them then there these
they this those to too us very was we were what when where which while who whom whose why will with would you your
а бы был была были было быть в во вы где да для до его ее если есть же за и из или их к как какая какие каким
какой какое ко когда который кто ли мы на над о об он она они оно от по под почему при с сколько со так также
то тот у уже чем что чтобы эта эти это этот я`

var common = sync.OnceValue(func() map[string]bool {
	set := make(map[string]bool, 160)
	for word := range strings.FieldsSeq(commonWords) {
		set[Stem(word)] = true
	}
	return set
})

// IsCommon reports whether term is a function word of English or Russian.
func IsCommon(term string) bool { return common()[term] }
