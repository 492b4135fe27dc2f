package watched

import (
	"bytes"
	"slices"
	"strings"
)

// mostKeys is more than a line that is worth recognising as a repeat.
const mostKeys = 4096

// typing is the last keys of a person. They stay in the watcher's memory.
type typing struct {
	// keys were typed since the shell last took a line.
	keys []byte
	// ahead are the lines that had been typed behind that one.
	ahead []string
}

func (t *typing) add(keys []byte) {
	if at := bytes.LastIndexByte(keys, '\x03'); at >= 0 { // Ctrl-C drops what nothing has read
		t.keys, keys = nil, keys[at+1:]
	}
	if len(t.keys) < mostKeys {
		t.keys = append(t.keys, keys...)
	}
}

// taken notes that the shell has taken a line. Half a line behind it is the start of the next.
func (t *typing) taken() {
	lines := strings.Split(strings.ReplaceAll(string(t.keys), "\n", "\r"), "\r")
	if len(lines) == 1 {
		return
	}
	t.keys = []byte(lines[len(lines)-1])
	// Any output may hold two or three letters by chance.
	t.ahead = slices.DeleteFunc(lines[1:], func(line string) bool { return len(line) < 4 })
}
