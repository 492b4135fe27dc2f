package patch

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/text/jsonio"
)

const (
	addsF    = "diff --git a/f b/f\nnew file mode 100644\n--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+the patch's\n"
	deletesF = "diff --git a/f b/f\ndeleted file mode 100644\n--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-upstream's\n"
	renamesF = "diff --git a/f b/g\nsimilarity index 100%\nrename from f\nrename to g\n"
	copiesF  = "diff --git a/f b/g\nsimilarity index 100%\ncopy from f\ncopy to g\n"
	editsF   = "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n one\n-two\n+three\n four\n"
)

func parsed(t *testing.T, text string) *Diff {
	t.Helper()
	diff, err := ParseDiff([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return diff
}

func gitMerge(t *testing.T) Merger {
	return func(now, old, wanted []byte) ([]byte, bool, error) {
		return git.Merge(t.Context(), now, old, wanted, TreeLabel, PatchLabel)
	}
}

// withBase returns the diff from old to patched, with old kept for a merge.
func withBase(t *testing.T, old, patched string) *Diff {
	t.Helper()
	return parsed(t, string(gitDiff(t, t.TempDir(), old, patched))).withBases(map[string]Bytes{"f": Bytes(old)})
}

func numbered(word string, count int) (text string) {
	for i := range count {
		text += fmt.Sprintln(word, i)
	}
	return text
}

func TestSomeoneElsesBytesStay(t *testing.T) {
	apply, revert := (*Diff).Apply, (*Diff).Revert
	for _, c := range []struct {
		name, diff string
		move       func(*Diff, *Tree, Merger) Outcome
		tree       files
		why        string
	}{
		{"added over the user's", addsF, apply, files{"f": "mine\n"}, "a file of that name is there"},
		{"added over an empty file", addsF, apply, files{"f": ""}, "a file of that name is there"},
		{"restored over the user's", deletesF, revert, files{"f": "mine\n"}, "a file of that name is there"},
		{"deleted after an edit", deletesF, apply, files{"f": "upstream's\nmine\n"}, "its text has changed"},
		{"taken out after an edit", addsF, revert, files{"f": "the patch's\nmine\n"}, "its text has changed"},
		{"renamed over the user's", renamesF, apply, files{"f": "a\n", "g": "mine\n"}, "the tree has both"},
		{"a copy taken out", copiesF, revert, files{"f": "a\n", "g": "a\nmine\n"}, "removed by hand"},
		{"one file of two", strings.ReplaceAll(editsF, "/f", "/e") + addsF, apply,
			files{"e": "one\ntwo\nfour\n", "f": "mine\n"}, "a file of that name is there"},
		{"deleted without its text", "diff --git a/f b/f\ndeleted file mode 100644\nindex 1234567..0000000\n", apply,
			files{"f": ""}, "does not hold the text"},
		{"a link", strings.Replace(addsF, "100644", "120000", 1), apply, files{}, "symbolic link"},
		{"a binary file", "diff --git a/f b/f\nindex 1..2 100644\nBinary files a/f and b/f differ\n", apply,
			files{"f": "\x00"}, "binary"},
		{"a file that is gone", editsF, apply, files{}, "no such file"},
		{"a file in UTF-16", editsF, apply, files{"f": "\xff\xfeo\x00n\x00e\x00\n\x00t\x00w\x00o\x00\n\x00f\x00o\x00u\x00r\x00\n\x00"},
			""},
		{"a package that is not installed", strings.ReplaceAll(addsF, "/f", "/node_modules/@a/b/f"), apply,
			files{"node_modules/@a": ""}, "node_modules/@a/b is not installed"},
		{"less context, and two places", "--- a/f\n+++ b/f\n@@ -1,5 +1,5 @@\n a\n b\n-c\n+x\n d\n e\n", apply,
			files{"f": "1\nb\nc\nd\n2\nb\nc\nd\n3\n"}, "several places"},
	} {
		out := c.move(parsed(t, c.diff), NewTree(c.tree), neverMerge)
		if len(out.Clashes) != 1 || !strings.Contains(out.Clashes[0].Why, c.why) {
			t.Errorf("%s: got %+v, want %q", c.name, out.Clashes, c.why)
		}
		if out.Tree.Changes() != nil || out.Marked != nil {
			t.Errorf("%s: it would write %+v", c.name, out)
		}
	}
}

func TestWholeFilesMoveOnce(t *testing.T) {
	for _, c := range []struct {
		diff          string
		without, with files
	}{
		{addsF, files{}, files{"f": "the patch's\n"}},
		{deletesF, files{"f": "upstream's\n"}, files{}},
		{renamesF, files{"f": "a\n"}, files{"g": "a\n"}},
	} {
		diff := parsed(t, c.diff)
		for _, now := range []files{c.without, c.with} {
			in, out := diff.Apply(NewTree(now), neverMerge), diff.Revert(NewTree(now), neverMerge)
			for _, name := range []string{"f", "g"} {
				if !in.Tree.Same(NewTree(c.with), name) || !out.Tree.Same(NewTree(c.without), name) {
					t.Errorf("%s\nfrom %q: %+v and %+v", c.diff, now, in.Tree.Changes(), out.Tree.Changes())
				}
			}
			if in.Clashes != nil || out.Clashes != nil || (in.Files == nil) == (out.Files == nil) {
				t.Errorf("%s\nfrom %q: %+v and %+v", c.diff, now, in, out)
			}
		}
	}
}

// The blocks are longer than any context, so only the rest of the file tells them apart.
func TestAPatchNeverGoesIntoTheTwinOfItsBlock(t *testing.T) {
	block := func(name, retry string) string {
		return "[" + name + "]\n" + numbered("above", 10) + "retry = " + retry + "\n" + numbered("below", 10)
	}
	east, west, patchedWest := block("east", "1"), block("west", "1"), block("west", "5")
	for _, c := range []struct{ name, old, patched, now, want string }{
		{"upstream adds a twin above it", west, patchedWest, east + west, east + patchedWest},
		{"upstream changes it, and leaves its twin", east + west, east + patchedWest, east + block("west", "2"), ""},
		{"upstream removes it, and leaves its twin", east + west, east + patchedWest, east, ""},
	} {
		out := withBase(t, c.old, c.patched).Apply(one(c.now), gitMerge(t))
		if c.want == "" && (out.Clashes == nil || textOf(out.Tree) != c.now) {
			t.Errorf("%s: no conflict, but\n%s", c.name, textOf(out.Tree))
		}
		if c.want != "" && textOf(out.Tree) != c.want {
			t.Errorf("%s: %+v\n%s", c.name, out.Clashes, textOf(out.Tree))
		}
	}
}

func TestMerging(t *testing.T) {
	old := numbered("line", 40)
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(old) }
	diff := withBase(t, old, with("line 20\n", "mine\n"))
	for _, c := range []struct {
		name, now, want, why string
		merged               bool
	}{
		{name: "far from the patch", now: with("line 1\n", "new\n"), want: with("line 1\n", "new\n", "line 20\n", "mine\n")},
		{name: "in its context", now: with("line 18\n", "new\n"), want: with("line 18\n", "new\n", "line 20\n", "mine\n"), merged: true},
		{name: "to CRLF", now: with("\n", "\r\n"), want: with("line 20\n", "mine\r\n", "\n", "\r\n")},
		{name: "its own line", now: with("line 20\n", "new\n"), why: changedUpstream},
		{name: "an open conflict", now: with("line 18\n", "<<<<<<< ours\n=======\n>>>>>>> theirs\n"), why: "unresolved"},
		{name: "a NUL", now: with("line 18\n", "\x00\n"), why: "no longer plain text"},
	} {
		out := diff.Apply(one(c.now), gitMerge(t))
		switch {
		case c.why == "" && (textOf(out.Tree) != c.want || out.Merged != c.merged):
			t.Errorf("%s: %+v\n%s", c.name, out, textOf(out.Tree))
		case c.why != "" && (len(out.Clashes) != 1 || !strings.Contains(out.Clashes[0].Why, c.why) || textOf(out.Tree) != c.now):
			t.Errorf("%s: %+v, want %q", c.name, out, c.why)
		}
	}
	out := diff.Apply(one(with("line 20\n", "new\n")), gitMerge(t))
	if want := (Clash{"f", 21, changedUpstream, "new", "mine"}); out.Clashes[0] != want || !out.Marked.Changes()[0].HasConflict() {
		t.Errorf("a conflict gave %+v", out)
	}
}

func TestEachRowOfTheVerdict(t *testing.T) {
	const edition = `{"targets": [{"file": "a", "contains": ["one", "two"]}, {"file": "b", "contains": ["three"]}],
		"upstream": [{"file": "u", "contains": ["theirs"]}, {"file": "u", "contains": ["also"]}]}`
	for _, c := range []struct {
		tree files
		want string
	}{
		{files{"a": "one two", "b": "three"}, "OK"},
		{files{"a": "one two", "b": "three", "u": "theirs"}, "OK"},
		{files{"a": "one two", "b": "three", "u": "theirs also"}, "conflict"},
		{files{"a": "one", "b": "three"}, "partial"},
		{files{"a": "one two", "b": ""}, "partial"},
		{files{"a": "one two"}, "target_gone"},
		{files{"a": "one two", "u": "theirs also"}, "UPSTREAMED"},
		{files{"a": "", "b": "", "u": "theirs also"}, "UPSTREAMED"},
		{files{"a": "", "b": "", "u": "theirs"}, "MISSING"},
	} {
		if got := judge(t, edition, c.tree); got != c.want {
			t.Errorf("%q: %s, want %s", c.tree, got, c.want)
		}
	}
}

// runnable is a tree in which every file is executable.
type runnable struct{ files }

func (runnable) Executable(string) (bool, error) { return true, nil }

func TestModesChangeOnlyWhereTheDiffSaysSo(t *testing.T) {
	const text = "one\ntwo\nfour\n"
	withModes := func(header string) string { return strings.Replace(editsF, "--- a", header+"--- a", 1) }
	for diff, want := range map[string]bool{
		editsF:                           true,
		withModes("index 1..2 100644\n"): true,
		withModes("old mode 100644\nnew mode 100644\n"): true,
		withModes("old mode 100755\nnew mode 100644\n"): false,
	} {
		out := parsed(t, diff).Apply(NewTree(runnable{files{"f": text}}), neverMerge)
		if got, _ := out.Tree.executable("f"); got != want || out.Files == nil {
			t.Errorf("%s: executable is %t, %+v", diff, got, out)
		}
	}
	renamed := parsed(t, renamesF).Apply(NewTree(runnable{files{"f": text}}), neverMerge).Tree.Changes()
	if !renamed[0].Gone || renamed[1].From != "f" || !*renamed[1].Executable {
		t.Errorf("a rename gave %+v", renamed)
	}
	const edition = `{"editions": [{"targets": [{"file": "f", "contains": ["two"], "executable": true}]}]}`
	checks, _ := Parse([]byte(edition))
	with, without := checks.Judge(NewTree(runnable{files{"f": text}})), checks.Judge(one(text))
	if with.Status != OK || without.Reason != Partial {
		t.Errorf("%s with the mode, and %s without", with.Status, without.Status)
	}
}

func TestAnEmptyFileIsNotAFileThatIsGone(t *testing.T) {
	if one("").Same(NewTree(files{}), "f") || NewTree(files{}).Same(one(""), "f") {
		t.Error("they are the same")
	}
	for rule, want := range map[string][3]string{
		`"deleted": true`:                    {"OK", "MISSING", "MISSING"},
		`"empty": true`:                      {"target_gone", "OK", "MISSING"},
		`"created": true, "contains": ["a"]`: {"MISSING", "MISSING", "OK"},
	} {
		for i, tree := range []files{{}, {"f": ""}, {"f": "a\n"}} {
			if got := judge(t, `{"targets": [{"file": "f", `+rule+`}]}`, tree); got != want[i] {
				t.Errorf("%s in %q: %s, want %s", rule, tree, got, want[i])
			}
		}
	}
}

func TestNewLinesGetTheFilesLineEnds(t *testing.T) {
	for _, c := range []struct{ diff, now, want string }{
		{editsF, "one\r\ntwo\r\nfour\r\n", "one\r\nthree\r\nfour\r\n"},
		{editsF, "one\r\ntwo\r\nfour\nfive\r\n", "one\r\nthree\r\nfour\nfive\r\n"},
		{"--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n one\r\n-two\r\n+three\r\n", "one\ntwo\n", "one\nthree\n"},
	} {
		if got := textOf(parsed(t, c.diff).Apply(one(c.now), neverMerge).Tree); got != c.want {
			t.Errorf("%q became %q", c.now, got)
		}
	}
	// A patch to the line ends themselves is in the tree, and is not taken for a tree with other ends.
	const old, patched = "a\nb\n", "a\r\nc\r\n"
	if out := withBase(t, old, patched).Apply(one(old), neverMerge); textOf(out.Tree) != patched {
		t.Errorf("got %q", textOf(out.Tree))
	}
	// Bytes that the diff's context has in another encoding are not rewritten.
	out := parsed(t, "--- a/f\n+++ b/f\n@@ -1 +1 @@\n-café = 1\n+café = 2\n").Apply(one("caf\xe9 = 1\n"), neverMerge)
	if out.Clashes == nil {
		t.Errorf("got %q", textOf(out.Tree))
	}
	out = parsed(t, editsF).Apply(one("one\ntwo\nfour\n\x00"), neverMerge)
	if out.Clashes == nil {
		t.Errorf("a binary file became %q", textOf(out.Tree))
	}
}

func TestABaseIsKeptOnlyForTheFilesThatItLeadsFrom(t *testing.T) {
	diff := parsed(t, editsF+strings.ReplaceAll(addsF, "/f", "/g")+strings.ReplaceAll(deletesF, "/f", "/h"))
	base := diff.Base(NewTree(files{"f": "one\nthree\nfour\n", "g": "the patch's\n", "h": "upstream's\n"}))
	if len(base.Files) != 1 || string(base.Files["f"]) != "one\ntwo\nfour\n" {
		t.Errorf("got %q", base.Files)
	}
	data, _ := jsonio.Marshal(base)
	if _, err := parsed(t, editsF).WithBase(data); !errors.Is(err, ErrOtherDiff) {
		t.Errorf("another diff took it: %v", err)
	}
	// Taken out of the second block, the diff would go back into the first.
	const twins = "one\ntwo\nfour\n\n\n\n\n\none\nthree\nfour\n"
	moved := parsed(t, editsF).assuming(patchedState)
	if base := moved.Base(one(twins)); len(base.Files) != 0 {
		t.Errorf("got %q", base.Files)
	}
}

func TestOnlyAnOKIsHeldAgainstTheDiff(t *testing.T) {
	const before = "open()\nlock()\nread()\nclose()\n"
	diff := parsed(t, string(gitDiff(t, t.TempDir(), before, strings.Replace(before, "read", "wait()\nread", 1))))
	elsewhere := one(before + "a\nb\nc\nd\ne\nf\ng\nwait()\n")
	if got := diff.Confirm(elsewhere, Verdict{Status: Upstreamed}); got.Status != Upstreamed {
		t.Errorf("UPSTREAMED became %s", got.Status)
	}
	if got := diff.Confirm(elsewhere, Verdict{Status: OK}); got.Status == OK {
		t.Error("OK stood")
	}
}

func TestOnlyAWholeConflictCounts(t *testing.T) {
	for text, want := range map[string]bool{"<<<<<<< a\n=======\n>>>>>>> b\n": true, "<<<<<<< a\n": false, ">>>>>>> b\n": false} {
		if (Change{Data: []byte(text)}).HasConflict() != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestADiffAppliesOnlyWhereItFitsExactly(t *testing.T) {
	for _, c := range []struct{ diff, text, objection string }{
		{editsF, "one\ntwo\nfour\n", ""},
		{editsF, "one\nthree\nfour\n", "already has"},
		{editsF, "one\ntwo\nfive\n", "f: "},
		{addsF, "the user's\n", "there already"},
		{deletesF, "upstream's\n", ""},
		{deletesF, "the user's\n", "not the file"},
	} {
		err := parsed(t, c.diff).Applies(one(c.text))
		if (err == nil) != (c.objection == "") || !strings.Contains(fmt.Sprint(err), c.objection) {
			t.Errorf("on %q: got %v, want %q", c.text, err, c.objection)
		}
	}
}
