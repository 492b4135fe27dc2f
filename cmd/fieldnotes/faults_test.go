//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const killsPerKind = 30

// killer ends commands at random points. It learns how long they take, so that the points stay
// within a run on a machine of any speed.
type killer struct {
	*user
	random *rand.Rand
	reach  time.Duration
	kills  int
	// input is each command's standard input.
	input string
	// exit is that of a command that succeeds, and mayTalk lets it write to standard error.
	exit    int
	mayTalk bool
}

func newKiller(u *user) *killer {
	return &killer{user: u, random: rand.New(rand.NewPCG(1, 2)), reach: 20 * time.Millisecond}
}

// survives reports whether the command finished before its SIGKILL.
func (k *killer) survives(args ...string) bool {
	var stderr strings.Builder
	cmd := k.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(k.input), &stderr
	k.must(cmd.Start())
	kill := time.AfterFunc(time.Duration(k.random.Int64N(int64(k.reach))), func() { _ = cmd.Process.Kill() })
	defer kill.Stop()
	err := cmd.Wait()
	switch {
	case !cmd.ProcessState.Exited():
		k.kills, k.reach = k.kills+1, k.reach*11/10
	case cmd.ProcessState.ExitCode() != k.exit || stderr.Len() > 0 && !k.mayTalk:
		k.Fatalf("%.60q after %d kills: %v: %s", args, k.kills, err, &stderr)
	default:
		k.reach = k.reach * 3 / 4
	}
	return cmd.ProcessState.Exited()
}

func TestFaultKilledWriterLosesNothingAndBlocksNobody(t *testing.T) {
	for _, kind := range writeKinds {
		t.Run(kind.name, func(t *testing.T) {
			k := newKiller(newUser(t).atWork())
			var acknowledged []string
			for i := 0; k.kills < killsPerKind; i++ {
				if word := fmt.Sprintf("w%dw", i); k.survives(kind.command(k.user, word)...) {
					acknowledged = append(acknowledged, word)
				}
				k.hasOnlyWholeFiles()
			}
			if out := k.run("", kind.command(k.user, "lastword")...); out.code != 0 {
				t.Fatalf("%+v", out)
			}
			k.proves(kind, append(acknowledged, "lastword")...)
			if left, _ := filepath.Glob(filepath.Join(k.store, "notes/.*.tmp")); left != nil {
				t.Errorf("the next write left %q", left)
			}
		})
	}
}

func TestFaultKilledSwitchIsOnOrOff(t *testing.T) {
	k := newKiller(newUser(t))
	for i := 0; k.kills < killsPerKind; i++ {
		acknowledged := k.survives("ai", []string{"on", "off"}[i%2])
		if on := result[struct{ AI bool }](k.user, "", "ai").AI; acknowledged && on != (i%2 == 0) {
			t.Fatalf("write %d is lost", i)
		}
		k.hasOnlyWholeFiles()
	}
}

func TestFaultKilledHookLeavesNoHalfRecord(t *testing.T) {
	k := newKiller(newUser(t).patient())
	c, acknowledged := k.chat("a"), 0
	for i := 0; k.kills < killsPerKind; i++ {
		k.input = c.shellEvent("make", 2, ledgerError)
		if k.survives("hook", "claude") {
			acknowledged++
		}
		out := k.run("", "failures", "list")
		if kept := k.failures(); out.stderr != "" || acknowledged > 0 && (len(kept) != 1 || kept[0].Count < acknowledged) {
			t.Fatalf("after %d calls: %+v %s", acknowledged, kept, out.stderr)
		}
	}
	if c.mends(ledgerError, "rm a"); k.onlyFailure().State != "fixed" {
		t.Errorf("afterwards it is %+v", k.onlyFailure())
	}
}

func TestFaultKilledImportLeavesAnIndexThatAnswers(t *testing.T) {
	for _, start := range []string{"cold", "warm"} {
		t.Run(start, func(t *testing.T) {
			k := newKiller(newUser(t))
			index := filepath.Join(k.home, "cache", "index.db")
			k.env = append(k.env, "FIELDNOTES_INDEX="+index)
			for round := 0; k.kills < killsPerKind; round++ {
				for i := range 30 {
					k.write(fmt.Sprintf("notes/%d.md", i), fmt.Sprintf("round%dx note %d\n%s", round, i, filler[:2000]))
				}
				if start == "cold" {
					k.must(os.RemoveAll(filepath.Dir(index)))
				}
				k.survives("reindex", "--full")
				out := k.run("", "search", "--json", fmt.Sprintf("round%dx", round))
				if !strings.Contains(out.stdout, `"total":30,`) || out.stderr != "" {
					t.Fatalf("round %d: %.300v", round, out)
				}
			}
		})
	}
}

// under makes every command start below a shell line, which ends by running "$@".
func (u *user) under(script string, wrapper ...string) {
	u.prepare = func(cmd *exec.Cmd) {
		cmd.Args = slices.Concat(wrapper, []string{"sh", "-c", script, "sh"}, cmd.Args)
		cmd.Path, cmd.Err = exec.LookPath(cmd.Args[0])
	}
}

// refuses fails unless the kind's write is refused for the cause, and leaves the store as it was.
func (u *user) refuses(kind writeKind, cause string) {
	u.Helper()
	args := kind.command(u, "refused")
	before, err := contents(u.store)
	u.must(err)
	out := u.run("", args...)
	said := out.stdout + out.stderr
	// A lost patch must be reported even if the history cannot be kept.
	if failed := out.code == 1 || out.code == 2; failed == (kind.name == "history") || !regexp.MustCompile(cause).MatchString(said) || !strings.Contains(said, u.store) {
		u.Errorf("exit %d: %.500s", out.code, said)
	}
	after, err := contents(u.store)
	u.must(err)
	for name, text := range after {
		if before[name] != text {
			u.Errorf("%s has changed", name)
		}
	}
	if len(after) < len(before) {
		u.Errorf("%d of %d files are left", len(after), len(before))
	}
}

func TestFaultWriteThatIsCutShortChangesNothing(t *testing.T) {
	for _, kind := range writeKinds {
		t.Run(kind.name, func(t *testing.T) {
			u := newUser(t).atWork()
			for _, word := range []string{"earlier", "later"} {
				result[struct{}](u, "", kind.command(u, word)...)
			}
			u.under(`ulimit -f 1; exec "$@"`)
			u.refuses(kind, "file too large")
			u.proves(kind, "earlier", "later")
		})
	}
}

func TestFaultReadOnlyStoreIsReadAndNeverHalfWritten(t *testing.T) {
	for _, kind := range writeKinds {
		t.Run(kind.name, func(t *testing.T) {
			u := newUser(t).atWork()
			result[struct{}](u, "", kind.command(u, "earlier")...)
			u.unprivileged()
			u.chmodAll(u.home, 0o777, 0)
			u.chmodAll(u.store, 0, 0o222)
			t.Cleanup(func() { u.chmodAll(u.store, 0o200, 0) })
			u.refuses(kind, "permission denied|is read-only")
			u.proves(kind, "earlier")
		})
	}
}

func TestFaultUnwritableCacheCostsOnlyANotice(t *testing.T) {
	u, index := indexedUser(t)
	u.write("notes/new.md", "zebra\n")
	u.unprivileged()
	u.chmodAll(u.home, 0o444, 0o222)
	t.Cleanup(func() { u.chmodAll(u.home, 0o200, 0) })
	if out := u.run("", "search", "zebra"); !strings.Contains(out.stdout, "new.md") || strings.Count(out.stderr, "\n") != 1 || !strings.Contains(out.stderr, index) {
		t.Errorf("%+v", out)
	}
}

func TestFaultCrowdOfEveryKindOfReaderAndWriter(t *testing.T) {
	const rounds = 3
	u := newUser(t).atWork()
	var crowd sync.WaitGroup
	work := func(commands ...[]string) {
		crowd.Go(func() {
			for _, args := range commands {
				if out := u.run("", args...); out.code != 0 || strings.Contains(out.stderr, "fieldnotes:") {
					t.Errorf("%.60q: exit %d: %s", args, out.code, out.stderr)
				}
			}
		})
	}
	words := map[string][]string{}
	for _, kind := range writeKinds {
		for writer := range 2 {
			var commands [][]string
			for round := range rounds {
				word := fmt.Sprintf("%c%dw%dw", kind.name[len(kind.name)-1], writer, round)
				commands, words[kind.name] = append(commands, kind.command(u, word)), append(words[kind.name], word)
			}
			work(commands...)
		}
	}
	u.run("", "journal", "init") // a reader creates none
	for _, reader := range [][]string{{"search", "spool"}, {"reindex", "--full"}, {"export"}, {"doctor"}, {"canvas"}, {"review", "--all"}, {"journal", "verify"}} {
		work(slices.Repeat([][]string{reader}, rounds)...)
	}
	crowd.Wait()
	u.hasOnlyWholeFiles()
	for _, kind := range writeKinds {
		if kind.name != "history" { // it records only the versions that it saw
			u.proves(kind, words[kind.name]...)
		}
	}
}
