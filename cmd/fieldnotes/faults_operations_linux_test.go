package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// trial is an operation that is started again and again from the same files.
type trial struct {
	*user
	operation
	// pristine is a copy of the home folder. before and after are its files around an undisturbed run.
	pristine      string
	before, after map[string]string
}

func eachOperation(t *testing.T, test func(*trial)) {
	t.Parallel()
	for _, op := range operations() {
		t.Run(op.name, func(t *testing.T) {
			tr := &trial{user: newUser(t).patient(), operation: op, pristine: filepath.Join(t.TempDir(), "home")}
			if out, err := tr.sh("set -e\n" + project + op.setup); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			tr.must(os.CopyFS(tr.pristine, os.DirFS(tr.home)))
			if tr.isDone() {
				t.Fatal("the proof passes from the start")
			}
			tr.reset()
			tr.before = tr.lasting()
			tr.finish("undisturbed")
			tr.after = tr.lasting()
			test(tr)
		})
	}
}

func (u *user) sh(script string) ([]byte, error) {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = u.home, u.env
	return cmd.CombinedOutput()
}

func (tr *trial) isDone() bool {
	_, err := tr.sh("cd project; " + tr.proof)
	return err == nil
}

// inProject lets each command find its store, so that the user's is joined, and then applies any strain.
func (tr *trial) inProject(strain func(*exec.Cmd)) {
	tr.prepare = func(cmd *exec.Cmd) {
		if cmd.Args, cmd.Dir = append(cmd.Args[:1], cmd.Args[3:]...), filepath.Join(tr.home, "project"); strain != nil {
			strain(cmd)
		}
	}
}

func (tr *trial) reset() {
	tr.must(os.RemoveAll(tr.home))
	tr.must(os.CopyFS(tr.home, os.DirFS(tr.pristine)))
}

func (tr *trial) args() []string { return strings.Fields(tr.operation.command) }

var (
	// fleeting files are the cache, and those that stand only for work in progress.
	fleeting = regexp.MustCompile(`^/\.cache/|\.tmp$|lock$|/local/(snapshots/|reports/|applying)`)
	// chance is what differs from run to run.
	chance = regexp.MustCompile(`\d{4}-\d\d-\d\d(T[^"]+|-\d{6}(\.\d{3})?)?|: 4\d{9}|cv-\w+|"chat": ?"\w+"|\.chats/\w+`)
)

func (tr *trial) lasting() map[string]string {
	files := map[string]string{}
	for name, text := range tr.files() {
		if !fleeting.MatchString(name) {
			files[chance.ReplaceAllString(name, "")] = chance.ReplaceAllString(text, "")
		}
	}
	return files
}

func (tr *trial) finish(when string) {
	tr.Helper()
	tr.inProject(nil)
	if out := tr.run(tr.input, tr.args()...); out.code != tr.exit || !tr.isDone() {
		tr.Fatalf("%s, the command does not finish the work: %+v", when, out)
	}
}

// recovers fails unless each file is old or new, and the same command finishes what is left to do.
func (tr *trial) recovers(when string, acknowledged bool) {
	tr.Helper()
	now := tr.lasting()
	every := maps.Clone(tr.before)
	maps.Copy(every, now)
	for name := range every {
		text, isThere := now[name]
		isAsIn := func(files map[string]string) bool {
			other, there := files[name]
			return there == isThere && other == text
		}
		// These follow each step of the work.
		isBetween := strings.HasSuffix(name, "/INDEX.md") && strings.HasSuffix(text, "|\n") ||
			strings.HasSuffix(name, "/history.json") && json.Valid([]byte(text)) ||
			tr.writesTwice != "" && strings.HasSuffix(name, tr.writesTwice) && len(text) > len(tr.before[name])
		if !isAsIn(tr.before) && !isAsIn(tr.after) && !isBetween {
			tr.Fatalf("%s, %s is neither old nor new: %.2000q\nnew: %.2000q", when, name, text, tr.after[name])
		}
	}
	if tr.isDone() {
		return
	}
	if acknowledged {
		tr.Fatalf("%s, work that was acknowledged is lost", when)
	}
	tr.finish(when)
}

func TestFaultKilledOperationLeavesWholeFilesAndIsFinishedByTheNext(t *testing.T) {
	eachOperation(t, func(tr *trial) {
		const kills = 10
		k := newKiller(tr.user)
		k.input, k.exit, k.mayTalk = tr.input, tr.exit, true
		for k.kills < kills {
			tr.reset()
			tr.inProject(nil)
			tr.recovers("after a kill", k.survives(tr.args()...))
		}
	})
}

// squeeze gives the operation ever more room, until it has enough.
func (tr *trial) squeeze(cause string, limit func(step int)) {
	for step := 0; ; step++ {
		tr.reset()
		limit(step)
		tr.inProject(tr.prepare)
		out := tr.run(tr.input, tr.args()...)
		when := fmt.Sprintf("at step %d (%+v)", step, out)
		// SQLite has only these words for a file that may not grow.
		named := strings.Contains(out.stdout+out.stderr, cause) || strings.Contains(out.stderr, "still holds it") && strings.Contains(out.stderr, "disk I/O error")
		if out.code != tr.exit && (tr.neverFails || !named) {
			tr.Fatalf("%s, the exit code is wrong or the cause is not named", when)
		}
		if strings.Contains(out.stdout, "lead nowhere") && named {
			tr.Fatalf("%s, links were broken for lack of room", when)
		}
		hadRoom := out.code == tr.exit && !named
		if tr.recovers(when, hadRoom); out.code == tr.exit && (hadRoom || step >= 8) {
			return
		}
	}
}

func TestFaultOperationThatIsCutShortSaysWhyAndIsFinishedByTheNext(t *testing.T) {
	eachOperation(t, func(tr *trial) {
		tr.squeeze("file too large", func(step int) { tr.under(fmt.Sprintf(`ulimit -f %d; exec "$@"`, step*step)) })
	})
}

func TestFaultOperationOnAFullDiskSaysWhyAndIsFinishedByTheNext(t *testing.T) {
	eachOperation(t, func(tr *trial) {
		tr.squeeze("no space left", func(step int) { tr.onDiskWithRoom(step * os.Getpagesize()) })
	})
}
