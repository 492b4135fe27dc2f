package jsonio

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzAbridgedStringsKeepTheirEnds(f *testing.F) {
	for _, piece := range []string{"a \"b\" C:\\n\n", "é", "\x01", `\`, "word "} {
		f.Add(strings.Repeat(piece, 100), uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, more uint8) {
		text = strings.ToValidUTF8(text, "")
		inner, _ := json.Marshal([]string{text})
		whole, _ := json.Marshal([]string{text, string(inner), "last"})
		data, err := Abridge(strings.NewReader(string(whole)), 64+int(more), 2000)
		var outer, nested []string
		if err != nil || json.Unmarshal(data, &outer) != nil || outer[2] != "last" ||
			!strings.Contains(text, `\`) && json.Unmarshal([]byte(outer[1]), &nested) != nil {
			t.Fatalf("%s became %s, %v", whole, data, err)
		}
		for _, kept := range append(nested, outer[0]) {
			head := 0
			for head < min(len(kept), len(text)) && kept[head] == text[head] {
				head++
			}
			if !strings.HasSuffix(text, kept[head:]) || len(whole) < 64 && kept != text {
				t.Errorf("%q became %q", text, kept)
			}
		}
	})
}
