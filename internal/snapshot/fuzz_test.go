package snapshot

import (
	"encoding/binary"
	"path"
	"reflect"
	"testing"

	"github.com/cespare/xxhash/v2"
)

func FuzzSnapshotIsWrittenAsItIsRead(f *testing.F) {
	sound := (&Snapshot{key: "k", folders: map[string]*folder{"a": {entries: []entry{{"b", 1, 2, unread}}}}}).Encode()
	f.Add(sound[len(header) : len(sound)-8])
	f.Fuzz(func(t *testing.T, body []byte) {
		data := append([]byte(header), body...)
		s := Decode(binary.LittleEndian.AppendUint64(data, xxhash.Sum64(data)))
		if s == nil {
			return
		}
		if again := Decode(s.Encode()); again != nil && !reflect.DeepEqual(again, s) {
			t.Errorf("%+v became %+v", s, again)
		}
	})
}

func FuzzLastIgnoreRuleWins(f *testing.F) {
	f.Add("*.o\n!/a/**/b/\nc\\ \n[!x]?\n", "a/x/b")
	f.Fuzz(func(t *testing.T, text, file string) {
		var none *ruleSet
		rules := none.withText([]byte("# UTF-8: é\n"+text), "", "")
		rules.ignore(file, path.Base(file), true)
		for last, want := range map[string]bool{"*": true, "!*": false} {
			if rules.withText([]byte(last), "", "").ignore(file, "name", false) != want {
				t.Errorf("after %q, %q does not decide for %q", text, last, file)
			}
		}
	})
}
