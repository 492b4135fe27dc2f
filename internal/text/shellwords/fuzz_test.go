package shellwords

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"fieldnotes/internal/text/plain"
)

func FuzzQuotedWordsReadBack(f *testing.F) {
	f.Add(`it's $HOME`, "sudo sh -c 'a | b' && `c`")
	f.Fuzz(func(t *testing.T, word, script string) {
		if slices.ContainsFunc(Calls(script), func(words []string) bool { return len(words) == 0 }) {
			t.Errorf("%q has a call with no words", script)
		}
		if len(word) > 1000 || !utf8.ValidString(word) || strings.ContainsFunc(word, plain.IsControl) {
			return
		}
		if calls := Calls(plain.ShellLine("show", word)); len(calls) != 1 || !slices.Equal(calls[0], []string{"show", word}) {
			t.Errorf("%q reads back as %q", word, calls)
		}
	})
}
