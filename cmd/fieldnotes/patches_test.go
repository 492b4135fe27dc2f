package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const livePatch = "---\ntitle: A patch\ndate: 2026-03-05\ntype: patch\npatch_kind: bugfix\nsummary: s\n%s---\n"

type checkReport struct {
	Checked int
	More    string
	Patches []struct {
		ID, Status, Reason string
		Evidence           []struct{ Role, File string }
	}
}

func TestVerdictTable(t *testing.T) {
	const checks = `{"editions": [{"when": {"min_version": "2"},
		"targets": [{"file": "a", "contains": ["one", "two"], "not_contains": ["old"]}, {"file": "b", "contains": ["three"]}],
		"upstream": [{"file": "up", "contains": ["fixed"]}]}]}`
	const gone, outside = "<gone>", "<outside>"
	type changes = map[string]string
	for _, c := range []struct {
		name, checks, header string
		tree                 changes
		status, reason       string
		code                 int
	}{
		{"no checks", gone, "", nil, "UNKNOWN", "bad_checks", 3},
		{"broken checks", "{", "tree: nonesuch\n", nil, "UNKNOWN", "bad_checks", 3},
		{"a refused path", strings.Replace(checks, `"a"`, `"../tree/a"`, 1), "", nil, "UNKNOWN", "bad_checks", 3},
		{"an unknown tree", checks, "tree: nonesuch\n", nil, "UNKNOWN", "no_tree", 3},
		{"an old version", checks, "", changes{"VERSION": "1.9"}, "UNKNOWN", "no_edition", 3},
		{"no version", checks, "", changes{"VERSION": gone}, "UNKNOWN", "version_unknown", 3},
		{"a folder", checks, "", changes{"a": gone, "a/x": "", "b": gone}, "UNKNOWN", "unreadable", 3},
		{"a link out", checks, "", changes{"a": outside}, "UNKNOWN", "unreadable", 3},
		{"gone and fixed", checks, "", changes{"a": gone, "up": "fixed"}, "UPSTREAMED", "", 0},
		{"gone", checks, "", changes{"a": gone, "moved/a": "one two"}, "UNKNOWN", "target_gone", 3},
		{"half the signs", checks, "", changes{"a": "one"}, "UNKNOWN", "partial", 3},
		{"old text", checks, "", changes{"a": "one two old"}, "UNKNOWN", "partial", 3},
		{"half the files", checks, "", changes{"b": "", "up": "fixed"}, "UNKNOWN", "partial", 3},
		{"both fixes", checks, "", changes{"up": "fixed"}, "UNKNOWN", "conflict", 3},
		{"whole", checks, "", nil, "OK", "", 0},
		{"wiped and fixed", checks, "", changes{"a": "", "b": "", "up": "fixed"}, "UPSTREAMED", "", 0},
		{"wiped", checks, "", changes{"a": "old", "b": ""}, "MISSING", "", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t)
			u.write("notes/p.md", fmt.Sprintf(livePatch, c.header))
			if c.checks != gone {
				u.write("notes/p.checks.json", c.checks)
			}
			tree, files := filepath.Join(u.home, "tree"), changes{"VERSION": "2.0", "a": "one two", "b": "three"}
			maps.Copy(files, c.tree)
			u.must(os.Mkdir(tree, 0o755))
			for name, text := range files {
				if text == outside {
					u.must(os.Symlink(u.write("../elsewhere", "one two"), filepath.Join(tree, name)))
				} else if text != gone {
					u.write("../tree/"+name, text)
				}
			}
			before, _ := contents(tree)
			for _, command := range []string{"check", "doctor"} {
				out := u.run("", command, "--core-root", tree, "--json")
				var report checkReport
				u.must(json.Unmarshal([]byte(out.stdout), &report))
				if out.code != c.code || report.Checked != 1 || report.Patches[0].Status != c.status || report.Patches[0].Reason != c.reason {
					t.Fatalf("%s: exit %d\n%s", command, out.code, out.stdout)
				}
				if c.reason == "target_gone" && !strings.Contains(out.stdout, `{"role":"moved","file":"moved/a","line":1`) {
					t.Errorf("the moved signs are not named: %s", out.stdout)
				}
			}
			if after, _ := contents(tree); !maps.Equal(before, after) {
				t.Errorf("the tree was %q and is %q", before, after)
			}
		})
	}
}

func TestAnUnmountedTreeIsNeverHealthy(t *testing.T) {
	u := newUser(t)
	u.write("notes/p.md", fmt.Sprintf(livePatch, ""))
	u.write("notes/p.checks.json", `{"editions": [{"targets": [{"file": "a", "deleted": true}]}]}`)
	if out := u.run("", "check"); out.code != 3 || !strings.Contains(out.stdout, "no_tree") {
		t.Errorf("with no tree configured: %+v", out)
	}
	u.write("config.jsonc", `{"field-notes": {"core_root": "../mnt"}}`)
	for _, command := range []string{"check", "check p", "check --against HEAD", "doctor", "doctor --changes"} {
		if out := u.run("", strings.Fields(command)...); out.code != 4 || out.stdout != "" {
			t.Errorf("%s: %+v", command, out)
		}
	}
	if out := u.run("", "search", "patch"); out.code != 0 || !strings.Contains(out.stdout, "UNKNOWN (no_tree)") {
		t.Errorf("search: %+v", out)
	}
	u.must(os.Mkdir(filepath.Join(u.home, "mnt"), 0o755))
	if out := u.run("", "check"); out.code != 3 {
		t.Errorf("an empty mount point: %+v", out)
	}
}

func TestDoctorReportsADamagedIndex(t *testing.T) {
	u := newUser(t)
	index := filepath.Join(u.home, "index.db")
	u.env = append(u.env, "FIELDNOTES_INDEX="+index)
	u.write("notes/n.md", "---\ntitle: A note\ndate: 2026-03-05\nsummary: s\n---\n")
	healthy := func() bool { return result[struct{ Index struct{ Healthy bool } }](u, "", "doctor").Index.Healthy }
	if !healthy() {
		t.Fatal("a new index is not healthy")
	}
	data, err := os.ReadFile(index)
	u.must(err)
	clear(data[len(data)/2:])
	u.must(os.WriteFile(index, data, 0o600))
	if first, second := healthy(), healthy(); first || !second {
		t.Errorf("healthy: %t when damaged, then %t", first, second)
	}
}

// manyPatches makes a store and a tree in home, and returns the targets. The last patch is MISSING.
func manyPatches(tb testing.TB, home string, patches, otherFiles int) (targets []string) {
	write := func(name, text string) string {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			tb.Fatal(err)
		}
		return path
	}
	write("store/config.jsonc", `{"field-notes": {"core_root": "../tree"}}`)
	for i := range patches {
		write(fmt.Sprintf("store/notes/p%03d.md", i), fmt.Sprintf(livePatch, ""))
		write(fmt.Sprintf("store/notes/p%03d.checks.json", i), fmt.Sprintf(`{"editions": [{"targets": [{"file": "f%d", "match": "lines", "contains": ["retry = 5"]}]}]}`, i))
		targets = append(targets, write(fmt.Sprintf("tree/f%d", i), strings.Repeat("    some_other(line, of_code)\n", 300)+strings.Repeat("retry = 5\n", min(1, patches-1-i))))
	}
	for i := range otherFiles {
		write(fmt.Sprintf("tree/d%d/%d", i%100, i), "text\n")
	}
	return targets
}

func TestPatchToolsFitAReply(t *testing.T) {
	u := newUser(t)
	manyPatches(t, u.home, 200, 0)
	for _, tool := range []string{"fieldnote_check", "fieldnote_doctor"} {
		out := u.run("", "tool", tool, "{}")
		var report checkReport
		u.must(json.Unmarshal([]byte(out.stdout), &report))
		if len(out.stdout) > 16_000 || report.Checked != 200 || report.More == "" || report.Patches[0].Status != "MISSING" {
			t.Errorf("%s: %d bytes: %.500s", tool, len(out.stdout), out.stdout)
		}
	}
}

func BenchmarkCheck200Patches(b *testing.B) {
	for _, otherFiles := range []int{0, 20_000} {
		home := b.TempDir()
		targets := manyPatches(b, home, 200, otherFiles)
		b.Run(fmt.Sprintf("check/%d-other-files", otherFiles), func(b *testing.B) {
			for b.Loop() {
				cmd := exec.Command(binary, "--store", filepath.Join(home, "store"), "check")
				cmd.Env = environment(home)
				if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 {
					b.Fatal(err)
				}
			}
		})
		b.Run(fmt.Sprintf("grep/%d-other-files", otherFiles), func(b *testing.B) {
			for b.Loop() {
				for _, target := range targets {
					_ = exec.Command("grep", "-qF", "retry = 5", target).Run() // one target lacks it
				}
			}
		})
	}
}
