package tree

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"
)

// wantedBelow wants the files below one folder.
type wantedBelow string

func (w wantedBelow) Cover(path, _ string) bool   { return strings.HasPrefix(path, string(w)+"/") }
func (w wantedBelow) Enter(folder, _ string) bool { return w.Cover(folder+"/", "") }

type project struct {
	*testing.T
	root string
	last *Snapshot
}

func newProject(t *testing.T) *project {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return &project{T: t, root: t.TempDir()}
}

func (t *project) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t *project) write(name, content string) string {
	path := filepath.Join(t.root, name)
	t.must(os.MkdirAll(filepath.Dir(path), 0o755))
	t.must(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (t *project) git(args ...string) string {
	cmd := exec.Command("git", args...)
	cmd.Dir = t.root
	out, err := cmd.Output()
	t.must(err)
	return string(out)
}

// changed fails unless the writes since the last call, as seen through the file, are these.
func (t *project) changed(want ...string) {
	t.Helper()
	now, err := Take(t.Context(), Options{Root: t.root, Wanted: wantedBelow("mine")}, t.last)
	t.must(err)
	var got []string
	for _, change := range now.Changes {
		got = append(got, change.Path)
	}
	if t.last = Decode(now.Encode()); !slices.Equal(got, want) {
		t.Errorf("changed %q, want %q", got, want)
	}
}

func TestWritesAreChangesOfContent(t *testing.T) {
	tr := newProject(t)
	past := time.Unix(1e9, 0)
	a := tr.write("d/a", "one")
	tr.must(os.Chtimes(a, past, past))
	tr.write(".gitignore", "*.log\nmine/\n")
	tr.changed()

	tr.write("d/a", "two")
	tr.must(os.Chtimes(a, past, past))
	tr.changed("d/a")

	tr.write("d/a", "two")
	tr.write("x.log", "ignored")
	tr.changed()

	tr.must(os.Chmod(a, 0o755))
	tr.changed("d/a")

	tr.must(os.Rename(filepath.Dir(a), filepath.Join(tr.root, "e")))
	tr.changed("d/a", "e/a")

	tr.write(".gitignore", "*.log\ne\n")
	large := strings.Repeat("x", largeFile+1)
	tr.write("mine/large", large)
	tr.changed(".gitignore", "mine/large")

	tr.write("mine/large", large)
	tr.changed()
}

func TestLinksAreFollowedOnlyInsideTheRoot(t *testing.T) {
	tr, outside := newProject(t), &project{T: t, root: t.TempDir()}
	tr.write("mine/plain", "")
	for name, target := range map[string]string{
		"mine/in": tr.write("real", "1"), "other": "real", "mine/loop": "..",
		"mine/out": outside.write("secret", "1"), "mine/folder": outside.root,
	} {
		tr.must(os.Symlink(target, filepath.Join(tr.root, name)))
	}
	tr.changed()
	tr.write("real", "2")
	outside.write("secret", "2")
	tr.changed("mine/in", "real")
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	tr := newProject(t)
	tr.git("init", "-q")
	tr.git("config", "core.excludesFile", tr.write(".git/global", "*.bak\n"))
	tr.write(".git/info/exclude", "private\n")
	for _, dir := range []string{"", "a/", "a/b/", "a/b/a/", "b/", "b/build/"} {
		for _, name := range []string{"x.log", "y.c", "z", "#n", "v.bak", "private"} {
			tr.write(dir+name, "")
		}
	}
	tr.git("add", "-f", "b/build/y.c", "a/x.log")
	rules := []string{"*.log", "!x.log", "/z", "z/", "b/", "!b/", "a/b", "a/**", "**/a/z", "a/**/y.c", "!a/b/", "[x-y].*", "[!x].c", `\#n`, "#n", "build  ", "?", "/*", "!/a", "!*.bak", "z\r", "*/y.c", "{z,y.c}", "a/**/", "**/b/**", "**.c", "/**/z", "[z"}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 60 {
		var files []string
		for _, dir := range []string{"", "a/"} {
			lines := ""
			for range random.IntN(5) {
				lines += rules[random.IntN(len(rules))] + "\n"
			}
			tr.write(dir+".gitignore", lines)
			files = append(files, lines)
		}
		want := strings.Fields(tr.git("ls-files", "--cached", "--others", "--exclude-standard"))
		now, err := Take(t.Context(), Options{Root: tr.root, Wanted: wantedBelow("none")}, tr.last)
		tr.must(err)
		tr.last = now
		var got []string
		for file := range now.Files() {
			got = append(got, file.Path)
		}
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("round %d, rules %q:\n got %q\nwant %q", round, files, got, want)
		}
	}
}

func TestRulesAboveTheRootHoldWithoutGit(t *testing.T) {
	tr := newProject(t)
	tr.git("init", "-q")
	t.Setenv("PATH", "")
	tr.write(".gitignore", "/sub/out\n*.o\n")
	tr.root = filepath.Dir(tr.write("sub/a", ""))
	tr.changed()
	for _, name := range []string{"out/x", "b.o", "b.c"} {
		tr.write(name, "")
	}
	tr.changed("b.c")
}

func TestDamagedFileIsNoSnapshot(t *testing.T) {
	tr := newProject(t)
	tr.write("a", "")
	tr.changed()
	data := tr.last.Encode()
	for size := range data {
		withDigest := binary.LittleEndian.AppendUint64(slices.Clone(data[:size]), xxhash.Sum64(data[:size]))
		if Decode(data[:size]) != nil || len(withDigest) != len(data) && Decode(withDigest) != nil {
			t.Errorf("%d of %d bytes were read as a snapshot", size, len(data))
		}
	}
}
