package plain

import "strings"

// ShellLine returns a command line on which a POSIX shell finds exactly these words.
func ShellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	return strings.Join(quoted, " ")
}
