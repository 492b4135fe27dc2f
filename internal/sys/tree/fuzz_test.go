package tree

import (
	"encoding/binary"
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
