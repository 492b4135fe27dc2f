package agent

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func FuzzLongStringsComeBackAsTheyWere(f *testing.F) {
	for _, text := range []string{`\`, `\"`, `"`, "\x00fieldnotes 0", "é\n"} {
		f.Add(text, 1200)
	}
	f.Fuzz(func(t *testing.T, text string, times int) {
		long := strings.Repeat(strings.ToValidUTF8(text, "?"), min(max(times, 0), 1200))
		want := []string{long + `\`, `a"`, "-" + long}
		if strings.HasPrefix(long, "\x00") {
			want = want[1:] // only a short text that starts as a stand-in does is refused
		}
		line, _ := json.Marshal(want)
		var r record
		var got []string
		if r.set(line); r.decodeWhole(r.outline, &got) != nil || !slices.Equal(got, want) {
			t.Errorf("%.80q came back as %.80q", want, got)
		}
		r.set([]byte(text + long)) // no line may make it panic
		_ = r.decodeWhole(r.outline, &got)
	})
}
