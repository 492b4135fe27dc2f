package cli

import (
	"slices"
	"strings"
	"testing"
)

func FuzzWordsAfterTwoDashesStayWords(f *testing.F) {
	f.Add("--store|s|review|add|--json", "--quote|-|help")
	f.Add("serch|--limit=2", "--")
	app := newApp(Program{})
	f.Fuzz(func(t *testing.T, before, after string) {
		words := strings.Split(after, "|")
		// The word before the dashes is for a flag that wants a value.
		line, err := arrange(app, slices.Concat(strings.Split(before, "|"), []string{"x", "--"}, words))
		if err == nil && !slices.Equal(line.words[max(0, len(line.words)-len(words)):], words) {
			t.Errorf("%q -- %q gives %q", before, after, line.argv())
		}
	})
}
