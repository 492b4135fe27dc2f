package failures

import (
	"strings"
	"testing"

	"fieldnotes/internal/format/failed"
)

func FuzzAnyFailedCommandIsKeptShortAndWithoutItsToken(f *testing.F) {
	f.Add("cd sub && CC=clang make -j2 2>&1 | tail -5; echo $?", "ld: error: x")
	f.Add("for f in *.c; do sudo sh -c \"sed -i s/a/b/ $f\" >log; done <<END\nx\nEND", "")
	ws := newStore(f)
	f.Fuzz(func(t *testing.T, command, output string) {
		token := "ghp_" + strings.Repeat("Z7", 18)
		r := Read(ws, Event{Command: command + " " + token, Output: output + "\nerror: " + token, Dir: "/srv", Exit: new(2)})
		steps := r.stepsTaken(len(r.script.parts), nil)
		if r.failure == nil {
			return
		}
		record := failed.New(r.failure.ID)
		record.Failure = *r.failure
		for _, step := range steps {
			record.Steps = append(record.Steps, step.Step)
		}
		data, err := record.Render()
		_, named := failed.IDOf(record.ID + failed.Suffix)
		if err != nil || !named || strings.Contains(string(data), token) {
			t.Errorf("%q with %q is kept as %s, %v", command, output, data, err)
		}
	})
}
