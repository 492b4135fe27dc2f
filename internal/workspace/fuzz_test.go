package workspace

import (
	"errors"
	"strings"
	"testing"

	"fieldnotes/internal/text/jsonio"
)

func FuzzCommentsDoNotChangeSettings(f *testing.F) {
	f.Add(`{"field-notes": {"core_root": "a", "include": "b", "trees": {"c": "d"},}, "other": 1}`, `it's "`)
	f.Add(`{"plan-canvas": {"keep_edits": "many"}}`, "{")
	f.Add(strings.Repeat("[", 200), `"`)
	f.Add(`{"field_notes": {"ai": false}}`, strings.Repeat("[", 200))
	f.Fuzz(func(t *testing.T, text, comment string) {
		var bare, commented Settings
		_, bareErr := bare.parse(text)
		if strings.ContainsAny(comment, "\n\u2028\u2029") || strings.ToValidUTF8(comment, "") != comment {
			return
		}
		_, err := commented.parse("// " + comment + "\n" + text)
		if (err == nil) != (bareErr == nil) || errors.Is(err, jsonio.ErrTooDeep) != errors.Is(bareErr, jsonio.ErrTooDeep) || bare.CoreRoot != commented.CoreRoot {
			t.Errorf("%q gives %v, and below the comment %q, %v", text, bareErr, comment, err)
		}
	})
}
