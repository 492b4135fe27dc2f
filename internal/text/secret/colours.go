package secret

import (
	"sort"
	"strings"
)

// uncoloured is a text as a terminal shows it. Its codes would hide a secret: programs put them
// between a name and its value, and grep in the middle of a word.
type uncoloured struct {
	text string
	gaps []gap
}

// gap is a place in the uncoloured text, and how many bytes were taken out up to there.
type gap struct{ at, removed int }

func withoutColours(text string) (u uncoloured) {
	var kept strings.Builder
	for rest := text; ; {
		before, code, found := strings.Cut(rest, "\x1b[")
		if kept.WriteString(before); !found {
			u.text = kept.String()
			return u
		}
		rest = strings.TrimLeft(code, "0123456789;:?")
		if rest != "" && rest[0] >= '@' && rest[0] <= '~' {
			rest = rest[1:]
		}
		u.gaps = append(u.gaps, gap{kept.Len(), len(text) - len(rest) - kept.Len()})
	}
}

// origin returns where a byte of the uncoloured text stood.
func (u uncoloured) origin(offset int) int {
	if n := sort.Search(len(u.gaps), func(i int) bool { return u.gaps[i].at > offset }); n > 0 {
		return offset + u.gaps[n-1].removed
	}
	return offset
}
