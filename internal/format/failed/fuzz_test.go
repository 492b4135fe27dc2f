package failed

import (
	"bytes"
	"testing"
	"time"
)

func FuzzRecordThatIsReadCanBeUsedAndWritten(f *testing.F) {
	const id = "0123456789ab"
	f.Add([]byte(`{"version": 1, "id": "` + id + `", "lines": ["error: x"], "excerpt": "a\n~~~", "count": 2,
		"steps": [{"command": "rm a\nls"}, {"file": "f", "diff": "-a\n+b"}], "tried": [{}], "exit": null,
		"last_seen": "2026-03-03T04:10:22+02:00", "sightings": [{"at": "2026-03-03T04:10:22Z", "chat": "c"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := Parse(id, data)
		if err != nil {
			return
		}
		now := time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC)
		_, _, _, _ = r.Title(), r.NoteBody(""), r.StepsForNote(), r.Mended()
		r.See(Sighting{At: now, Chat: "c", Learnt: true})
		r.Credit(Remedy{Steps: r.Tried, Tie: Alone}, Vote{At: now, Result: Worked})
		once, err := r.Render()
		if err != nil {
			return // JSON has no form for some times that it can read
		}
		again, err := Parse(id, once)
		if err != nil {
			t.Fatalf("%s was written as %s: %v", data, once, err)
		}
		if twice, _ := again.Render(); !bytes.Equal(once, twice) {
			t.Errorf("%s became %s", once, twice)
		}
	})
}
