package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestFaultKilledPatchApplyIsFinishedByTheNext(t *testing.T) {
	k := newKiller(newUser(t))
	const count = 20
	_, reset, want := lostPatches(t, k.home, count)
	tree := filepath.Join(k.home, "tree")
	for k.kills < killsPerKind {
		reset()
		before, err := contents(tree)
		k.must(err)
		k.survives("patch", "apply")
		between, err := contents(tree)
		k.must(err)
		for name, old := range before {
			if between[name] != old && between[name] != want {
				t.Fatalf("%s is neither old nor new: %q", name, between[name])
			}
		}
		result[struct{}](k.user, "", "patch", "apply")
		after, err := contents(tree)
		k.must(err)
		for name, text := range after {
			if text != want || len(after) != count {
				t.Fatalf("%s, one of %d files, holds %.40q", name, len(after), text)
			}
		}
	}
}

// The tree alone is on the full disk, with room for some of the files but not for all.
func TestFaultFullDiskLeavesEveryPatchedFileOld(t *testing.T) {
	u := newUser(t)
	_, reset, _ := lostPatches(t, u.home, 10)
	reset()
	tree := filepath.Join(u.home, "tree")
	if exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", tree).Run() != nil {
		t.Skip("this needs a mount namespace of its own")
	}
	before, err := contents(tree)
	u.must(err)
	u.under(`set -e; cp -a tree copy; mount -t tmpfs -o size=100k none tree; cp -a copy/. tree
"$@" && code=0 || code=$?
cp -a tree after; exit $code`, "unshare", "-rm")
	if out := u.run("", "patch", "apply"); out.code != 1 || !strings.Contains(out.stderr, "no space left") {
		t.Errorf("%+v", out)
	}
	u.must(os.RemoveAll(tree))
	u.must(os.Rename(filepath.Join(u.home, "after"), tree))
	if after, _ := contents(tree); !maps.Equal(before, after) {
		t.Errorf("the tree has changed, and has %d files", len(after))
	}
	u.prepare = nil
	result[struct{}](u, "", "patch", "apply")
}
