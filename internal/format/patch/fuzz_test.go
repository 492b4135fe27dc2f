package patch

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/text/jsonio"
)

func FuzzChecksNeverCallAnEmptyTreeOK(f *testing.F) {
	f.Add([]byte(`{"editions": [{"when": {"min_version": "2.4"}, "targets": [{"file": "f", "contains": ["retry = 5"], "not_contains": "x"}]}]}`), "# retry = 50\n", "v2.10")
	f.Add([]byte(`{"editions": [{"targets": [{"file": "f", "match": "lines", "at_end": true, "contains": "a\nb"}], "upstream": [{"file": "g", "contains": ["c"]}]}]}`), "a\r\nb", "")
	f.Fuzz(func(t *testing.T, data []byte, text, version string) {
		checks, err := Parse(data)
		if err != nil {
			return
		}
		if v := checks.Judge(NewTree(files{"f": text, "VERSION": version, "Cargo.toml": text})); len(v.Evidence) == 0 || (v.Status == Unknown) != (v.Reason != "") {
			t.Errorf("%s gives %+v", data, v)
		}
		if v := checks.Judge(NewTree(files{})); v.Status == OK && !slices.ContainsFunc(checks.Targets(), func(r Rule) bool { return r.Deleted }) {
			t.Errorf("%s is OK in an empty tree", data)
		}
	})
}

func FuzzVersionsAreOrdered(f *testing.F) {
	f.Add("v2.10", "2.9.1", "release-2.010.0rc1")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		ab, bc := CompareVersions(a, b), CompareVersions(b, c)
		if ab != -CompareVersions(b, a) || (ab <= 0 && bc <= 0 && CompareVersions(a, c) > 0) {
			t.Errorf("%q, %q and %q have no order", a, b, c)
		}
	})
}

func FuzzDiffThatStillAppliesIsNotOK(f *testing.F) {
	f.Add([]byte("Description: Retry\n more\n--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n-retry = 1\n+retry = 5\n b\n"), "a\nretry = 1\nb\n")
	f.Add([]byte("diff --git f f\n--- f\n+++ f\n@@ -1,2 +1 @@\n a\n-b\n\\ No newline at end of file\n"), "a\nb")
	f.Add([]byte("diff --git a/f b/f\nold mode 100644\nnew mode 100755\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n"), "a\n")
	f.Add([]byte("diff --git a/f b/g\nrename from f\nrename to g\ndiff --git a/n b/n\nnew file mode 100644\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\n"), "a\n")
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		diff, err := ParseDiff(data)
		if err != nil {
			return
		}
		diff.Header()
		conflict := diff.Applies(one(text))
		if checks, err := derive(data, one(text)); err == nil && conflict == nil && checks.Judge(one(text)).Status == OK {
			t.Errorf("%q applies to %q, and is OK there: %+v", data, text, checks)
		}
	})
}

func FuzzDerivedSignsTellTheTwoFilesApart(f *testing.F) {
	f.Add("def f():\n", "    retry = 1\n", "    retry = 5\n", "    run()\n")
	f.Add("x\nx\n", "x\n", "", "x\n\n")
	f.Add("", "", " \n", "a\n")
	f.Fuzz(func(t *testing.T, above, removed, added, below string) {
		var hunk, before, after strings.Builder
		for i, part := range []string{above, removed, added, below} {
			for line := range strings.Lines(part) {
				line = strings.TrimSuffix(line, "\n") + "\n"
				mark := " -+ "[i]
				hunk.WriteString(string(mark) + line)
				if mark != '+' {
					before.WriteString(line)
				}
				if mark != '-' {
					after.WriteString(line)
				}
			}
		}
		diff := fmt.Appendf(nil, "--- a/f\n+++ b/f\n@@ -1,%d +1,%d @@\n%s", strings.Count(before.String(), "\n"), strings.Count(after.String(), "\n"), &hunk)
		for _, now := range []string{before.String(), after.String()} {
			checks, err := derive(diff, one(now))
			if err != nil || strings.Contains(after.String(), "<<<<<<< ") {
				continue
			}
			if with, without := confirmed(t, diff, now, after.String()).Status, checks.Judge(one(before.String())).Status; with != OK || without != Missing {
				t.Errorf("%q, derived on %q, is %s with the change and %s without: %+v", diff, now, with, without, checks)
			}
		}
	})
}

const smallDiff = "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n-retry = 1\n+retry = 5\n b\n"

func FuzzMailboxAndSeriesLoseNothing(f *testing.F) {
	message := "From 1a2b Mon Sep 17 00:00:00 2001\nSubject: [PATCH] x\n---\n" + smallDiff + "-- \n2.39\n"
	f.Add([]byte(message + message))
	f.Add([]byte("# first\r\na.patch -p1\n\n b.diff # why"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if joined := bytes.Join(Messages(data), nil); !bytes.Equal(joined, data) {
			t.Errorf("%q has the messages %q", data, joined)
		}
		for _, listed := range ParseSeries(string(data)) {
			if name := listed.Name; name == "" || name[0] == '#' || !bytes.Contains(data, []byte(name)) {
				t.Errorf("%q lists %q", data, name)
			}
		}
		diff, err := ParseDiff(data)
		moved, unmoved := Below("node_modules/x", data)
		if err != nil || unmoved != nil {
			return
		}
		if below, err := ParseDiff(moved); err == nil && len(below.hunks()) != len(diff.hunks()) {
			t.Errorf("%q became %q", data, moved)
		}
	})
}

func FuzzAppliedDiffIsAppliedOnce(f *testing.F) {
	f.Add([]byte(smallDiff), "x\r\na\r\nretry = 1\r\nb\r\n",
		[]byte(`{"schema_version": 1, "files": {"f": {"base64": "/w=="}}}`))
	f.Add([]byte("--- a/f\n+++ b/f\n@@ -1,2 +1 @@\n a\n-b\n\\ No newline at end of file\n"), "a\nb", []byte("{}"))
	f.Fuzz(func(t *testing.T, data []byte, text string, base []byte) {
		diff, err := ParseDiff(data)
		if err != nil {
			return
		}
		tree := one(text)
		_, _ = diff.WithBase(base)
		kept, _ := jsonio.Marshal(diff.Base(tree))
		if _, err := diff.WithBase(kept); err != nil {
			t.Errorf("the base %s cannot be read: %v", kept, err)
		}
		Stages([]*Diff{diff, diff}, tree)
		diff.Revert(tree, neverMerge)
		out := diff.Apply(tree, neverMerge)
		diff.Approach(tree, out.Tree, true)
		if out.Clashes != nil {
			return
		}
		if again := diff.Apply(out.Tree, neverMerge); again.Clashes == nil && !again.Tree.Same(out.Tree, "f") {
			t.Errorf("%q changes %q twice: to %q and %q", data, text, out.Tree.file("f").data, again.Tree.file("f").data)
		}
	})
}

func FuzzDiffBetweenTwoTextsLeadsFromOneToTheOther(f *testing.F) {
	f.Add("a\nb\nc\n", "a\nx\nc")
	f.Add("a\r\n-- b\r\n", "a\r\n++ b\r\n@@\r\n")
	f.Fuzz(func(t *testing.T, old, now string) {
		data, err := Between(one(old), one(now), "f")
		// Added lines take the line end of their file, which leaves a doubled CR no one right form.
		if err != nil || len(data) == 0 || strings.Contains(now, "\r\r") {
			return
		}
		diff, err := ParseDiff(data)
		if err != nil {
			t.Fatalf("%q cannot be read: %v", data, err)
		}
		diff.known = unpatchedState
		out := diff.Apply(one(old), neverMerge)
		if out.Clashes == nil && out.Tree.file("f").text != one(now).file("f").text {
			t.Errorf("%q makes %q of %q, want %q", data, out.Tree.file("f").data, old, now)
		}
	})
}

func FuzzRefreshedChecksCanBeRead(f *testing.F) {
	f.Add([]byte(`{"x": 1, "editions": [{"when": {"min_version": "2"},
		"targets": [{"file": "f", "contains": "a"}]}]}`), "3")
	f.Fuzz(func(t *testing.T, file []byte, version string) {
		tree := NewTree(files{"f": "a\nretry = 5\nb\n", "VERSION": version})
		derived, err := derive([]byte(smallDiff), tree)
		if err != nil {
			t.Fatal(err)
		}
		if refreshed, err := Refreshed(file, derived, []byte(smallDiff), tree); err == nil {
			if checks, err := Parse(refreshed); err != nil || checks.Judge(tree).Status == Missing {
				t.Errorf("%s became %s: %v", file, refreshed, err)
			}
		}
	})
}
