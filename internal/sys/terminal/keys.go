package terminal

import (
	"regexp"
	"sync"
)

// replies finds what a terminal sends by itself: the cursor's place, its kind, size, modes and
// colours, and changes of focus. Shift-F3 looks like the first, and no output repeats that key.
var replies = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[?>=]?[0-9;]*([Rnt]|\$y)|\[[?>=][0-9;]*[cuS]|\[[IO]|[\]P_][^\a\x1b\r]*(\a|\x1b\\))`)
})

// typedIn returns the part of a terminal's input that a person has typed.
func typedIn(input []byte) []byte { return replies().ReplaceAll(input, nil) }
