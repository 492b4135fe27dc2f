package terms

import (
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode"
)

// sayings are people's words for what the system reports by an error number.
var sayings = map[syscall.Errno]string{
	syscall.ENOSPC:       "disk full, out of disk space, filesystem full, диск заполнен",
	syscall.EADDRINUSE:   "port taken, port in use, port busy, port occupied, порт занят",
	syscall.ENOMEM:       "out of memory, oom",
	syscall.EACCES:       "access denied, no permission",
	syscall.ENOENT:       "file missing, missing file, file not found",
	syscall.ECONNREFUSED: "nothing listening, port closed",
	syscall.ECONNRESET:   "connection dropped",
	syscall.ETIMEDOUT:    "connection timeout",
	syscall.EMFILE:       "out of file descriptors, fd limit",
	syscall.EROFS:        "disk read only, readonly filesystem",
	syscall.ENOEXEC:      "wrong architecture",
	syscall.EDQUOT:       "over quota",
}

// equivalence is several ways to say one thing, and the gist of each.
type equivalence struct{ phrases, gists []string }

var equivalences = sync.OnceValue(func() (all []equivalence) {
	add := func(phrases ...string) {
		e := equivalence{phrases: slices.DeleteFunc(phrases, func(phrase string) bool { return phrase == "" })}
		for _, phrase := range e.phrases {
			e.gists = append(e.gists, gist(phrase))
		}
		all = append(all, e)
	}
	for _, errno := range errnos() {
		add(append(strings.Split(sayings[errno], ", "), errnoName(errno), errno.Error())...)
	}
	add("segfault", "segmentation fault", "SIGSEGV")
	add("dns failure", "could not resolve host", "name or service not known", "no such host", "ENOTFOUND")
	return all
})

// gist is a text's words between spaces, without numbers and the words that people put in or leave out.
func gist(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	words = slices.DeleteFunc(words, func(word string) bool {
		return word == "is" || word == "was" || word == "the" || word == "already"
	})
	return " " + strings.Join(words, " ") + " "
}

// IsSystemError reports whether text is the system's own words for an error, with at most "error" before them.
func IsSystemError(text string) bool {
	said := strings.TrimPrefix(gist(text), " error")
	return slices.ContainsFunc(equivalences(), func(e equivalence) bool { return slices.Contains(e.gists, said) })
}

// Equivalents returns other ways to say what a line says: ENOSPC and "no space left on device"
// for "the disk is full", and the other way round.
func Equivalents(line string) (others []string) {
	said := gist(line)
	says := func(gist string) bool { return strings.Contains(said, gist) }
	for _, e := range equivalences() {
		if !slices.ContainsFunc(e.gists, says) {
			continue
		}
		for i, phrase := range e.phrases {
			if !says(e.gists[i]) {
				others = append(others, phrase)
			}
		}
	}
	return others
}
