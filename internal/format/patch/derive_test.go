package patch

import (
	"bytes"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/text/jsonio"
)

// files is a tree in memory.
type files map[string]string

func (f files) ReadFile(name string) ([]byte, error) {
	text, ok := f[name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return []byte(text), nil
}

func (files) Executable(string) (bool, error) { return false, nil }

func (f files) Names(folder string) (names []string) {
	for name := range f {
		if below, ok := strings.CutPrefix(name, folder+"/"); ok || folder == "." {
			first, _, _ := strings.Cut(below, "/")
			names = append(names, first)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (files) Tag() string { return "" }

func one(text string) *Tree { return NewTree(files{"f": text}) }

// gitDiff returns git's diff of one file, called f, or nil if the texts are the same.
func gitDiff(t testing.TB, dir, before, after string, flags ...string) []byte {
	t.Helper()
	for folder, text := range map[string]string{"a": before, "b": after} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, folder, "f"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("git", slices.Concat([]string{"diff", "--no-index", "--no-prefix"}, flags, []string{"a/f", "b/f"})...)
	cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	if len(out) == 0 && err != nil {
		t.Fatal(err)
	}
	return out
}

// derive returns the signs as they come back from a checks file.
func derive(data []byte, tree *Tree) (Checks, error) {
	diff, err := ParseDiff(data)
	if err != nil {
		return Checks{}, err
	}
	checks, _, err := diff.Derive(tree)
	if err != nil {
		return Checks{}, err
	}
	written, _ := jsonio.Marshal(checks)
	if checks, err = Parse(written); err != nil {
		panic(err)
	}
	return checks, nil
}

// losing returns the file with the changes that lost picks taken back.
func losing(l layout, lost func(index int) bool) string {
	var lines []string
	for i, s := range l.stretches {
		if lost(i) {
			lines = append(lines, s.before...)
		} else {
			lines = append(lines, s.after...)
		}
	}
	return strings.Join(lines, "")
}

func TestDerivedSigns(t *testing.T) {
	const twins = "def a():\n    retry = 5\n    run()\n\ndef b():\n    retry = 1\n    run()\n"
	for _, c := range []struct {
		name, before, after string
		ok, notOK           []string
	}{
		{
			name: "a changed number", before: "def f():\n    retry = 1\n    run()\n", after: "def f():\n    retry = 5\n    run()\n",
			ok:    []string{"def f(x):\n\tlog()\n\tretry = 5\n\trun(x)\n", "def f():\r\n    retry = 5\r\n"},
			notOK: []string{"def f():\n    retry = 50\n    run()\n", "def f():\n    # retry = 5\n    run()\n", twins},
		},
		{name: "the new line is elsewhere too", before: twins, after: strings.Replace(twins, "= 1", "= 5", 1), notOK: []string{strings.Replace(twins, "= 1", "= 2", 1)}},
		{
			name: "a deletion", before: "first\nopen_door()\ndebug()\nclose_door()\nlast\n", after: "first\nopen_door()\nclose_door()\nlast\n",
			ok: []string{"other\nopen_door()\nclose_door()\n"}, notOK: []string{"first\nopen_door()\ndebug(2)\nclose_door()\nlast\n"},
		},
		{name: "a deletion at the start", before: "debug()\none\ntwo\n", after: "one\ntwo\n", ok: []string{"one\nthree\n"}, notOK: []string{"debug(2)\none\ntwo\n"}},
		{name: "a deletion at the end", before: "one\ntwo\n\ndebug()\n", after: "one\ntwo\n", ok: []string{"zero\ntwo\n\n"}, notOK: []string{"one\ntwo\ndebug(2)\n"}},
		{name: "one of equal lines goes", before: "a\nx\nx\nx\nb\n", after: "a\nx\nx\nb\n"},
		{name: "a moved line", before: "lock()\na\nb\nc\nd\n", after: "a\nb\nc\nlock()\nd\n", notOK: []string{"a\nb\nc\nd\n", "lock()\na\nb\nc\nlock()\nd\n"}},
		{name: "indentation", before: "if a:\n    b()\nc()\n", after: "if a:\n    b()\n    c()\n"},
		{name: "a blank line", before: "a\nb\n", after: "a\n\nb\n"},
		{name: "CRLF", before: "a\r\nb\r\n", after: "a\r\nc\r\n", ok: []string{"a\nc\n"}},
		{name: "no final line end", before: "a\nb", after: "a\nb\nc"},
		{name: "only the final line end", before: "a\nb", after: "a\nb\n"},
		{name: "a byte order mark", before: "\uFEFFa\nb\n", after: "\uFEFFc\nb\n"},
		{name: "Windows-1252", before: "caf\xe9 = 1\n", after: "caf\xe9 = 2\n"},
		{name: "an emptied file", before: "a\n", after: ""},
		{name: "a filled file", before: "", after: "a\n"},
		{name: "lines that look like a diff's", before: "-- a\n@@ b\n", after: "++ a\n@@ b\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			diff := gitDiff(t, t.TempDir(), c.before, c.after)
			for _, now := range []string{c.before, c.after} {
				checks, err := derive(diff, one(now))
				if err != nil {
					t.Fatalf("on %q: %v", now, err)
				}
				if got := checks.Judge(one(c.before)); got.Status != Missing {
					t.Errorf("unpatched: %+v", got)
				}
				for _, text := range slices.Concat(c.ok, c.notOK, []string{c.after}) {
					if got := checks.Judge(one(text)); (got.Status == OK) == slices.Contains(c.notOK, text) {
						t.Errorf("%q: %+v", text, got)
					}
				}
			}
		})
	}
}

func TestADiffIsFoundInATreeThatHasMovedOn(t *testing.T) {
	const diff = "--- f.orig\n+++ f\n@@ -1,5 +1,5 @@\n a\n b\n-old\n+new\n c\n d\n@@ -8,2 +8,3 @@\n x\n y\n+added\n"
	for now, want := range map[string]Status{
		"top\na\nb\nold\nc\nd\nx\ny\n":             Missing,
		"other\nb\nnew\nc\nd\nx\ny\nadded\nlast\n": OK,
		"a\nb\nnew\nc\nd\nx\ny\n":                  Unknown,
	} {
		if checks, err := derive([]byte(diff), one(now)); err != nil || checks.Judge(one(now)).Status != want {
			t.Errorf("%q: %v, %+v, want %s", now, err, checks.Judge(one(now)), want)
		}
	}
}

func TestADeletedFileIsFoundBelowAnyWrapper(t *testing.T) {
	checks, err := derive([]byte("--- orig/app/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-text\n"), one("text\n"))
	if got := checks.Judge(one("text\n")); err != nil || got.Status != Missing {
		t.Errorf("%v, %+v", err, got)
	}
}

func TestIndentedDiffs(t *testing.T) {
	const first = "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n one\n-two\n+three\n"
	second := strings.ReplaceAll(first, "/f", "/g")
	indented := func(by, diff string) string {
		return by + strings.ReplaceAll(strings.TrimSuffix(diff, "\n"), "\n", "\n"+by) + "\n"
	}
	for diff, want := range map[string]string{
		indented("    ", first):                          `line 4: .* indented .* "    " off`,
		indented("> ", first):                            `line 4: .* quoted.* "> " off`,
		strings.TrimSpace(indented("  ", first)):         `line 4: .* "  " off`,
		first + "\nAnd then:\n" + indented("\t", second): `line 13: .* "\\t" off`,
	} {
		if _, err := ParseDiff([]byte(diff)); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%q gave %v, want %s", diff, err, want)
		}
	}
	message := "commit 1f\n\n" + indented("    ", "It undoes this:\n"+first) + "\n"
	if d, err := ParseDiff([]byte(message + first + "\n" + message + second)); err != nil || len(d.hunks()) != 2 {
		t.Errorf("messages that quote a diff gave %+v, %v", d, err)
	}
}

func TestRefusedDiffs(t *testing.T) {
	const header, hunk = "--- a/f\n+++ b/f\n", "@@ -1,2 +1,2 @@\n one\n-two\n+three\n"
	for diff, reason := range map[string]string{
		"": "no unified diff", "2c2\n< two\n---\n> three\n": "no unified diff",
		header + "@@ -1,3 +1,3 @@\n one\n-two\n":                                                "miscounts",
		header + hunk + "+four\n":                                                               "longer than its header",
		header + hunk + "@@ nonsense\n+x\n":                                                     "cannot be understood",
		header + hunk + header + hunk:                                                           "changed twice",
		header + hunk + "Only in b: new.py\n":                                                   "diff -ruN",
		header + "@@ -1,2 +1,2 @@\n one\n-six\n+ten\n":                                          "fits neither",
		header + "@@ -1,2 +1,2 @@\n one\n-two\n+two\r\n":                                        "only line ends",
		"Binary files a/p and b/p differ\n":                                                     "binary",
		"--- a/../f\n+++ b/../f\n" + hunk:                                                       "could leave the tree",
		"--- a/g\n+++ b/g\n" + hunk:                                                             "no such file",
		"--- /dev/null\n+++ /etc/new\n@@ -0,0 +1 @@\n+x\n":                                      "could leave the tree",
		"diff --git a/f b/f\nold mode 100644\nnew mode 100755\n":                                "only the mode",
		"diff --git a/f b/f\nindex 1..2 100644\nBinary files a/f and b/f differ\n":              "binary",
		"diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+f\n": "symbolic link",
		header + "@@ -1 +0,0 @@\n-two\n":                                                        "both with the change and without it",
	} {
		if _, err := derive([]byte(diff), one("one\ntwo\n")); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%q: got %v, want %q", diff, err, reason)
		}
	}
}

// Files of few distinct lines are where signs are most easily mistaken.
func TestNoLostChangeIsEverOK(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	words := []string{"a\n", "b\n", "}\n", "\n", "  a\n", "return result_of_it\n"}
	const rounds = 200
	refused := 0
	for round := range rounds {
		var before, after string
		for range 1 + random.IntN(30) {
			line := words[random.IntN(len(words))]
			switch random.IntN(12) {
			case 0:
				before += line
			case 1:
				after += line
			default:
				before, after = before+line, after+line
			}
		}
		if before == after {
			continue
		}
		data := gitDiff(t, dir, before, after, []string{"-U3", "-U1", "-U0"}[round%3])
		for _, now := range []string{before, after} {
			// Without git's hashes, as from diff -u, the side that the tree has must be made out from the text.
			_, unhashed, _ := bytes.Cut(data, []byte(" 100644\n"))
			if checks, err := derive(unhashed, one(now)); err == nil && checks.Judge(one(before)).Status == OK {
				t.Fatalf("%s\nfrom %q: OK without it", data, now)
			}
			checks, err := derive(data, one(now))
			if err != nil {
				refused++
				continue
			}
			if old, patched := checks.Judge(one(before)), checks.Judge(one(after)); old.Status != Missing || patched.Status != OK {
				t.Fatalf("%s\nfrom %q: %s without and %s with it\n%+v", data, now, old.Status, patched.Status, checks)
			}
			diff, _ := ParseDiff(data)
			l, _ := layOut(newFile([]byte(before)), placed{File: diff.files[0]})
			for range 20 {
				mix := losing(l, func(int) bool { return random.IntN(3) == 0 })
				if mix != after && checks.Judge(one(mix)).Status == OK && !checks.Targets()[0].Empty {
					t.Fatalf("%s\nOK on %q\n%+v", data, mix, checks)
				}
			}
		}
	}
	if t.Logf("%d of %d refused", refused, 2*rounds); refused > rounds/10 {
		t.Error("too many to prove anything")
	}
}
