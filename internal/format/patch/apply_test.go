package patch

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func textOf(tree *Tree) string { return string(tree.file("f").data) }

// Without a base the bytes come from the diff alone, which is where line ends and marks get lost.
func TestApplyAndRevertGiveTheVeryBytes(t *testing.T) {
	cases := [][2]string{
		{"a\r\nb\r\n", "a\r\nc\r\n"}, {"a\r\nb\nc\r\n", "a\r\nx\ny\r\nc\r\n"}, {"a\nb", "a\nb\nc"}, {"a\nb", "a\nb\n"},
		{"\uFEFFa\nb\n", "\uFEFFc\nb\n"}, {"\uFEFFa\nb\n", "\uFEFFa\nc\n"}, {"a\nb\n", "\uFEFFc\nb\n"},
		{"caf\xe9 = 1\n", "caf\xe9 = 2\n"}, {"a\r\n", ""}, {"-- a\n@@ b\n", "++ a\n@@ b\n"}, {"a\r\nb\r\n", "a\nc\n"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		var sides [2]string
		for range 1 + random.IntN(30) {
			line, only := []string{"a\n", "b\n", "}\n", "\n"}[random.IntN(4)], random.IntN(8)
			for side := range sides {
				if only != side {
					sides[side] += line
				}
			}
		}
		cases = append(cases, [2]string{sides[0], sides[1] + "end\n"})
	}
	dir := t.TempDir()
	for _, c := range cases {
		diff, err := ParseDiff(gitDiff(t, dir, c[0], c[1]))
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range []*Diff{diff, diff.withBases(diff.Base(one(c[1])).Files)} {
			for _, now := range c {
				in, out := d.Apply(one(now), neverMerge), d.Revert(one(now), neverMerge)
				if textOf(in.Tree) != c[1] || textOf(out.Tree) != c[0] {
					t.Errorf("%q from %q: %q and %q, %v %v", c, now, textOf(in.Tree), textOf(out.Tree), in.Clashes,
						out.Clashes)
				}
			}
		}
	}
}

func TestIndentationThatCarriesMeaningIsPartOfTheSigns(t *testing.T) {
	const before, after = "if x:\n    first()\nlast()\n", "if x:\n    first()\n    cleanup()\nlast()\n"
	data := gitDiff(t, t.TempDir(), before, after)
	for name, stillOK := range map[string]bool{"q.py": false, "ci.yml": false, "Makefile": false, "q.c": true} {
		checks, err := derive(bytes.ReplaceAll(data, []byte("/f"), []byte("/"+name)), NewTree(files{name: after}))
		isOK := func(text string) bool { return checks.Judge(NewTree(files{name: text})).Status == OK }
		if err != nil || !isOK(after) || isOK(strings.Replace(after, "    cleanup", "cleanup", 1)) != stillOK {
			t.Errorf("%s: %v, %+v", name, err, checks)
		}
	}
}

func TestEditsWithinAMinifiedLineHaveTheirOwnSigns(t *testing.T) {
	var padding string
	for i := range 60 {
		padding += fmt.Sprintf("function h%d(e){return e*%[1]d}", i)
	}
	line := func(version, timeout, retries string) string {
		return "var v='" + version + "';var o={socketTimeout:" + timeout + ",m:1};" + padding + "var maxRetries=" +
			retries + ";\n"
	}
	data := gitDiff(t, t.TempDir(), line("1", "500", "1"), line("1", "45e3", "5"))
	for now, want := range map[string]Status{
		line("2", "45e3", "5"): OK, line("2", "500", "1"): Missing, line("1", "45e3", "1"): Unknown,
		line("1", "45e3", "50"): Unknown,
	} {
		if got := confirmed(t, data, line("1", "500", "1"), now); got.Status != want ||
			!strings.Contains(got.Evidence[0].Sign, "45e3") {
			t.Errorf("%.50s: %+v, want %s", now, got, want)
		}
	}
}

func TestABlockThatEndsLikeItsNeighbourIsTold(t *testing.T) {
	block := func(name string) string { return "func " + name + "() {\n\tlock()\n\treturn nil\n}\n\n" }
	before, after := block("OpenTheStore")+block("Close"), block("OpenTheStore")+block("FlushEverything")+block("Close")
	_, data, _ := bytes.Cut(gitDiff(t, t.TempDir(), before, after), []byte(" 100644\n"))
	for _, above := range []string{"", "// moved\n// down\n"} {
		for _, now := range []string{before, after} {
			with, without := confirmed(t, data, above+now, above+after), confirmed(t, data, above+now, above+before)
			if with.Status != OK || without.Status != Missing {
				t.Errorf("from %q: %s with it and %s without", above+now, with.Status, without.Status)
			}
		}
	}
}
