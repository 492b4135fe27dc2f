package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// TestRealCommitsAgainstCherryPick moves the commits of the repository that FIELDNOTES_HISTORY names
// back to a tree in which at least one of their files is different.
func TestRealCommitsAgainstCherryPick(t *testing.T) {
	source := os.Getenv("FIELDNOTES_HISTORY")
	if source == "" {
		t.Skip("set FIELDNOTES_HISTORY to a git repository")
	}
	u := newUser(t)
	tree := filepath.Join(u.home, "tree")
	u.must(exec.Command("git", "clone", "-q", source, tree).Run())
	sh := func(line string) (string, bool) {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir, cmd.Env = tree, u.env
		out, err := cmd.Output()
		return strings.TrimSpace(string(out)), err == nil
	}
	const mostCases = 200
	counts := map[string]int{}
	commits, _ := sh("git rev-list --no-merges --min-parents=1 HEAD")
	for commit := range strings.FieldsSeq(commits) {
		names, _ := sh("git diff --name-only " + commit + "~ " + commit)
		files := strings.Fields(names)
		if len(files) > 6 || counts["cases"] == mostCases {
			continue
		}
		// The tree from before the last change to any of the files, and three commits back from there.
		last, _ := sh("git rev-list -1 " + commit + "~ -- " + strings.Join(files, " "))
		target, found := sh("git rev-parse --verify -q " + last + "~3")
		if !found || last == "" {
			continue
		}
		register := "git checkout -qf %s~ && git clean -qfdx && git diff %[1]s~ %[1]s >../diff && rm -rf ../store && " +
			"fieldnotes --store ../store --core-root . new --title t --summary s --allow-secret --from-diff ../diff"
		if _, ok := sh(fmt.Sprintf(register, commit)); !ok {
			counts["not registered"]++
			continue
		}
		outcome := func(line string) (state string, ok bool) {
			out, ok := sh("git reset -q --hard " + target + " && git clean -qfdx && { " + line +
				" >../out 2>&1; code=$?; " +
				"git add -Af && git write-tree; exit $code; }")
			return out, ok
		}
		untouched, _ := sh("git rev-parse " + target + "^{tree}")
		picked, clean := outcome("git cherry-pick -n " + commit)
		kind := map[bool]string{true: "git merges", false: "git conflicts"}[clean]
		counts["cases"]++
		counts[kind]++
		for _, tool := range [][2]string{
			{"git apply", "git apply ../diff"}, {"patch", "patch -p1 -f --no-backup-if-mismatch -r - -i ../diff"},
			{"fieldnotes", "fieldnotes --store ../store --json patch apply t"},
		} {
			state, ok := outcome(tool[1])
			verdict := "other bytes"
			if clean && state == picked {
				verdict = "same bytes"
			} else if state == untouched {
				verdict = "nothing changed"
			}
			counts[kind+", "+tool[0]+": "+verdict]++
			if tool[0] != "fieldnotes" || (verdict == "same bytes" && ok) ||
				(!clean && verdict == "nothing changed" && !ok) {
				continue
			}
			var moves struct{ Patches json.RawMessage }
			u.must(json.Unmarshal([]byte(u.read("../out")), &moves))
			t.Logf("%.8s on %.8s: %s, %s, OK afterwards: %t\n%.300s", commit, target, kind, verdict, ok, moves.Patches)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%4d  %s", counts[name], name)
	}
	if 100*counts["git merges, fieldnotes: same bytes"] < 95*counts["git merges"] ||
		counts["git conflicts, fieldnotes: other bytes"] > 0 {
		t.Error("patch apply is too far from git cherry-pick")
	}
}

// lostPatches registers in home one patch for each of count files. Reset writes the files of a
// later release, without the patches, and want is what each holds once its patch is back.
func lostPatches(tb testing.TB, home string, count int) (diffs []string, reset func(), want string) {
	must := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	var text strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, "setting_%d = %d\n", i, i)
	}
	fill := func(content string) {
		must(os.MkdirAll(filepath.Join(home, "tree"), 0o755))
		for i := range count {
			must(os.WriteFile(filepath.Join(home, "tree", fmt.Sprint("f", i)), []byte(content), 0o644))
		}
	}
	fill(text.String())
	must(os.Mkdir(filepath.Join(home, "patches"), 0o755))
	const diff = "--- a/f%d\n+++ b/f%[1]d\n" +
		"@@ -100,3 +100,3 @@\n setting_99 = 99\n-setting_100 = 100\n+patched = 1\n setting_101 = 101\n"
	for i := range count {
		diffs = append(diffs, filepath.Join(home, "patches", fmt.Sprintf("%02d.patch", i)))
		must(os.WriteFile(diffs[i], fmt.Appendf(nil, diff, i), 0o644))
	}
	cmd := exec.Command(binary, "--store", "store", "--core-root", "tree", "patch", "import", "patches")
	cmd.Dir, cmd.Env = home, environment(home)
	must(cmd.Run())
	later := "# A later release.\n" + text.String()
	return diffs, func() { fill(later) }, strings.Replace(later, "setting_100 = 100", "patched = 1", 1)
}

func BenchmarkApply50Patches(b *testing.B) {
	home := b.TempDir()
	diffs, reset, _ := lostPatches(b, home, 50)
	var gitApply [][]string
	for _, diff := range diffs {
		gitApply = append(gitApply, []string{"git", "apply", diff})
	}
	timed := func(lines ...[]string) time.Duration {
		reset()
		start := time.Now()
		for _, line := range lines {
			cmd := exec.Command(line[0], line[1:]...)
			cmd.Dir, cmd.Env = filepath.Join(home, "tree"), environment(home)
			if out, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%v: %s", err, out)
			}
		}
		return time.Since(start)
	}
	var ours, gits time.Duration
	for b.Loop() { // by turns, since a shared machine's speed drifts
		ours += timed([]string{binary, "--store", "../store", "patch", "apply"})
		gits += timed(gitApply...)
	}
	b.ReportMetric(float64(ours.Milliseconds())/float64(b.N), "apply-ms")
	b.ReportMetric(float64(gits.Milliseconds())/float64(b.N), "git-ms")
	b.ReportMetric(float64(ours)/float64(gits), "ratio")
}
