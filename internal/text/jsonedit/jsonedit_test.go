package jsonedit

import "testing"

func TestSetKeepsWhatAPersonWrote(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n",
		"// mine":                    "// mine\n{\n  \"a\": {\n    \"b\": 1\n  }\n}\n",
		`{"a": {"b": "", "c": 2}}`:   `{"a": {"b": 1, "c": 2}}`,
		`{"a": null}`:                `{"a": {"b":1}}`,
		`{"a": {"c": 2 /* mine */}}`: `{"a": {"c": 2, /* mine */ "b": 1}}`,
		"{\r\n\t\"c\": 2, // x\r\n}": "{\r\n\t\"c\": 2, // x\r\n\t\"a\": {\r\n\t\t\"b\": 1\r\n\t},\r\n}",
	} {
		if got, err := Set(text, []string{"a", "b"}, 1); got != want || err != nil {
			t.Errorf("%q became %q, want %q (%v)", text, got, want, err)
		}
	}
	for _, text := range []string{`{"a": [1]}`, `[]`, `{"a": `} {
		if got, err := Set(text, []string{"a", "b"}, 1); err == nil {
			t.Errorf("%q became %q", text, got)
		}
	}
}
