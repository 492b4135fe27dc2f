package patches

import (
	"maps"
	"testing"

	"fieldnotes/internal/format/patch"
)

func FuzzStartedFilesAreWrittenAsTheyAreRead(f *testing.F) {
	file := patch.Change{Data: []byte("x\n"), Executable: new(true)}
	seed, _ := remembered{map[string]string{"lib": "1.0"}, map[string]patch.Change{"lib/a": file}}.pack()
	f.Add(seed, "lib/é")
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		s := remembered{map[string]string{}, map[string]patch.Change{}}
		if s.unpack(data) != nil {
			return
		}
		s.Paths["."], s.files[name] = "", file
		packed, err := s.pack()
		if err != nil {
			return
		}
		again := remembered{map[string]string{}, map[string]patch.Change{}}
		isSame := func(a, b patch.Change) bool {
			return string(a.Data) == string(b.Data) && *a.Executable == *b.Executable
		}
		if err := again.unpack(packed); err != nil || !maps.EqualFunc(s.files, again.files, isSame) {
			t.Errorf("%v became %v: %v", s, again, err)
		}
	})
}
