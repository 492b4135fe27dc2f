package textfile

import "testing"

func TestALineReadsTheSameWhateverTheRestOfItsFileHolds(t *testing.T) {
	for data, want := range map[string]string{
		"caf\xe9\r\n":              "café\n",
		"caf\xe9\nочередь\n":       "café\nочередь\n",
		"\ufeffcaf\xe9 \uFFFD":     "café \uFFFD",
		"\xff\xfe\x4f\x04\r\x00":   "я\n",
		"\xfe\xff\x04\x4f":         "я",
		"#\x00 \x00\x4f\x04":       "# я",
		"\x00#\x00 \x04\x4f":       "# я",
		"\x00\x00\x00\x00text\n":   "\x00\x00\x00\x00text\n",
		"a\x00":                    "a\x00",
		"progress\rdone\nand on\n": "progress\rdone\nand on\n",
	} {
		if got := Read([]byte(data)); got != want {
			t.Errorf("%q reads as %q, not %q", data, got, want)
		}
	}
}
