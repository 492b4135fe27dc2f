package logfile

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachLineIsReadOnceThroughRotations(t *testing.T) {
	packed := func(text string) string {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, _ = w.Write([]byte(text))
		_ = w.Close()
		return out.String()
	}
	// Each begins with a.log holding "one", which has been read.
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"unchanged":              {map[string]string{"a.log": "one\n"}, ""},
		"grown":                  {map[string]string{"a.log": "one\ntwo\n"}, "two\n"},
		"a line in the writing":  {map[string]string{"a.log": "one\ntwo\nthr"}, "two\n"},
		"rotated":                {map[string]string{"a.log.1": "one\ntwo\n", "a.log": "three\n"}, "two\nthree\n"},
		"rotated and compressed": {map[string]string{"a.log.1.gz": packed("one\ntwo\n"), "a.log": "three\n"}, "two\nthree\n"},
		"replaced by as much":    {map[string]string{"a.log": "two\n"}, "two\n"},
		"beside another log":     {map[string]string{"a.log": "one\n", "a-other.log": "two\n"}, ""},
	} {
		dir, got := t.TempDir(), ""
		var position Position
		for _, files := range []map[string]string{{"a.log": "one\n"}, c.files} {
			for file, text := range files {
				if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			got = ""
			err := position.ReadOn(filepath.Join(dir, "a.log"), func(_ string, text io.Reader, before int) (int, error) {
				data, err := io.ReadAll(text)
				got += string(data)
				return before + strings.Count(string(data), "\n"), err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if got != c.want {
			t.Errorf("%s: read %q, want %q", name, got, c.want)
		}
	}
}
