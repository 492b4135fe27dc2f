package patch

import (
	"cmp"
	"strings"
	"testing"
)

func judge(t *testing.T, editions string, tree files) string {
	t.Helper()
	checks, err := Parse([]byte(`{"editions": [` + editions + `]}`))
	if err != nil {
		t.Fatal(err)
	}
	verdict := checks.Judge(NewTree(tree))
	return cmp.Or(string(verdict.Reason), string(verdict.Status))
}

func TestSigns(t *testing.T) {
	const substring, lines = `"contains": ["retry = 5"]`, `"match": "lines", "contains": ["retry = 5"]`
	for _, c := range [][3]string{
		{substring, "retry = 50", "partial"}, {substring, "retry = 5.5", "partial"}, {substring, "retry = 50\nretry = 5.", "OK"},
		{substring, "# retry = 5", "OK"},
		{lines, "retry = 50", "MISSING"}, {lines, "# retry = 5", "MISSING"}, {lines, "\tretry = 5 \r\n", "OK"},
		{`"contains": ["a\r\nb"]`, "a\nb", "OK"}, {`"contains": ["a\nb"]`, "a\r\nb", "OK"},
		{`"match": "lines", "contains": ["a\n  b\n"]`, " a\nb", "OK"}, {`"match": "lines", "contains": ["a\nb"]`, "a\nx\nb", "MISSING"},
		{`"contains": "a", "not_contains": "b"`, "a b", "partial"}, {`"contains": "a", "not_contains": "b"`, "b", "MISSING"},
		{`"deleted": true`, "", "MISSING"},
	} {
		if got := judge(t, `{"targets": [{"file": ".\\d\\f", `+c[0]+`}]}`, files{"d/f": c[1]}); got != c[2] {
			t.Errorf("%s in %q: %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestEditionsAndVersions(t *testing.T) {
	const editions = `{"when": {"min_version": "2.4.0", "max_version": "2.9"}, "targets": [{"file": "f", "contains": ["there"]}]},
		{"when": {"min_version": "2.9.1"}, "targets": [{"file": "f", "contains": ["lost"]}]}`
	for _, c := range [][3]string{
		{"VERSION", "2.4\nnotes", "OK"}, {"VERSION", "\uFEFF2.9.0-rc1\r\n", "OK"}, {"VERSION", "v2.10", "MISSING"}, {"VERSION", "release-2.5", "OK"},
		{"VERSION", "2.3.99", "no_edition"}, {"VERSION", "0.0.0", "version_unknown"}, {"VERSION", "abc3ef", "version_unknown"},
		{"pyproject.toml", "[tool.x]\nversion = '9'\n[project]\nversion = '2.5'", "OK"}, {"pyproject.toml", "[tool.poetry]\nversion = '2.5'", "OK"},
		{"package.json", `{"engines": {"version": "9"}, "version": "2.5.0"}`, "OK"}, {"package.json", `{`, "version_unknown"},
		{"Cargo.toml", "[package]\nversion.workspace = true\n[workspace.package]\nversion = '2.5.0'", "OK"},
	} {
		if got := judge(t, editions, files{"f": "there", c[0]: c[1]}); got != c[2] {
			t.Errorf("%s %q: %s, want %s", c[0], c[1], got, c[2])
		}
	}
	if got := judge(t, editions+`, {"targets": [{"file": "g", "deleted": true}]}`, files{}); got != "OK" {
		t.Errorf("with no version, the edition without bounds gave %s", got)
	}
}

func TestBadChecksNameTheirPlace(t *testing.T) {
	for rule, want := range map[string]string{
		`{"file": "/etc/hosts", "contains": ["x"]}`: "could leave", `{"file": "C:\\x", "contains": ["x"]}`: "could leave",
		`{"file": "a\\..\\..\\x", "contains": ["x"]}`: "could leave", `{"contains": ["x"]}`: `"file" is missing`,
		`{"file": "f", "not_contains": ["x"]}`: `no "contains"`, `{"file": "f", "contains": [" "]}`: "blank",
		`{"file": "f", "contains": ["x"], "notContains": ["y"]}`: `write "not_contains"`,
		`{"file": "f", "contains": ["x"], "contains": ["y"]}`:    "twice",
		`{"file": "f", "contains": ["x"], "match": "regex"}`:     `"match" is`,
		`{"file": "f" "contains": ["x"]}`:                        "not valid JSON",
	} {
		_, err := Parse([]byte("{\"editions\": [{\"comment\": 1, \"targets\": [\n" + rule + "]}]}"))
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q on line 2", rule, err, want)
		}
	}
}
