package patch

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// IsByproduct reports whether a file is one that a file manager, an editor or Python leaves behind.
// Nobody has edited it.
func IsByproduct(name string) bool {
	base := path.Base(name)
	return slices.Contains([]string{".DS_Store", "Thumbs.db"}, base) || strings.HasPrefix(base, "._") ||
		slices.Contains([]string{".pyc", ".pyo", ".swp"}, path.Ext(base)) ||
		slices.Contains(strings.Split(name, "/"), "__pycache__")
}

// WithoutBinaries returns a diff without the entries of binary files, and their names. Every other
// byte stays. The deletion of such a file needs no lines, so it stays too unless that is a by-product.
func WithoutBinaries(diff []byte) (rest []byte, dropped []string) {
	for _, entry := range entriesOf(diff) {
		if name := binaryName(entry); name != "" {
			dropped = append(dropped, name)
		} else {
			rest = append(rest, entry...)
		}
	}
	return rest, dropped
}

// entriesOf cuts a diff before each of git's files and messages. Outside those, each of the notices
// of diff -r is an entry too.
func entriesOf(diff []byte) (entries []string) {
	text, start, at := string(diff), 0, 0
	for line := range strings.Lines(text) {
		isNotice := noticedFile(line) != "" && !isGitHeader(text[start:])
		if isGitHeader(line) || startsMessage(line) || isNotice {
			entries, start = append(entries, text[start:at]), at
		}
		at += len(line)
		if isNotice {
			entries, start = append(entries, line), at
		}
	}
	return append(entries, text[start:])
}

// noticedFile returns the file of a line that stands in for a binary file's hunks, or "".
func noticedFile(line string) string {
	line = strings.TrimRight(line, "\r\n")
	if names, ok := strings.CutPrefix(line, "Binary files "); ok && strings.HasSuffix(names, " differ") {
		old, now, _ := strings.Cut(strings.TrimSuffix(names, " differ"), " and ")
		if now == "/dev/null" {
			return old
		}
		return now
	}
	if place, ok := strings.CutPrefix(line, "Only in "); ok {
		if name := strings.Replace(place, ": ", "/", 1); IsByproduct(name) {
			return name
		}
	}
	return ""
}

// binaryName returns the file of an entry that is not text, or "".
func binaryName(entry string) string {
	if !isGitHeader(entry) {
		first, rest, _ := strings.Cut(entry, "\n")
		if rest != "" {
			return ""
		}
		return noticedFile(first)
	}
	header, _, _ := strings.Cut(strings.ReplaceAll(entry, "\r\n", "\n"), "\n@@ ")
	header, _, noticed := strings.Cut(header, "\nBinary files ")
	header, _, encoded := strings.Cut(header, "\nGIT binary patch\n")
	if !noticed && !encoded && !strings.Contains(entry, "\x00") { // pnpm and yarn write the bytes as hunks
		return ""
	}
	files, _, _ := gitdiff.Parse(bytes.NewBufferString(header + "\n")) // ParseDiff names what cannot be read
	switch {
	case len(files) == 0:
		return ""
	case files[0].IsDelete && IsByproduct(files[0].OldName):
		return files[0].OldName
	}
	return files[0].NewName
}
