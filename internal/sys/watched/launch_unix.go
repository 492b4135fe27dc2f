//go:build unix

package watched

import (
	"slices"
	"strings"
)

// launch is how a process was started, whatever it has done to its variables since.
type launch struct {
	program string
	args    []string
	// env is empty if the system hides it.
	env    []string
	parent int
}

func (l launch) getenv(name string) string {
	at := slices.IndexFunc(l.env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
	if at < 0 {
		return ""
	}
	return l.env[at][len(name)+1:]
}

// zeroEnded splits a list of texts that each end in a zero byte.
func zeroEnded(list []byte) []string {
	texts := strings.Split(string(list), "\x00")
	return texts[:len(texts)-1]
}
