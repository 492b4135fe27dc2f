//go:build unix

package main

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func TestEverySearchAgreesWithTheDisk(t *testing.T) {
	u := newUser(t)
	path := u.write("notes/a.md", "port 2525\n")
	u.finds("2525", "a")

	info, err := os.Stat(path)
	u.must(err)
	u.write("notes/a.md", "port 2626\n")
	u.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
	if stale := result[answer](u, "", "search", "--no-refresh", "2525"); stale.Total != 1 {
		t.Error("--no-refresh refreshed")
	}
	u.finds("2525")
	u.finds("2626", "a")

	u.must(os.Rename(u.write("notes/a.tmp", "port 2727\n"), path))
	u.finds("2727", "a")
	u.must(os.Rename(path, filepath.Join(u.store, "notes/b.md")))
	u.finds("2727", "b")

	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", u.store}, args...)...)
		cmd.Env = u.env
		u.must(cmd.Run())
	}
	git("init", "-b", "without")
	git("commit", "--allow-empty", "-m", "empty")
	git("checkout", "-b", "with")
	git("add", ".")
	git("commit", "-m", "note")
	git("checkout", "without")
	u.finds("2727")
	git("checkout", "with")
	u.finds("2727", "b")

	u.write("notes/b.checks.json", `{"editions": [{"targets": [{"file": "spool/queue.py", "contains": ["LOCAL_RETRY"]}]}]}`)
	u.finds("LOCAL_RETRY", "b")
	u.finds("editions")
	u.must(os.Remove(filepath.Join(u.store, "notes/b.checks.json")))
	u.finds("queue.py")
}

func TestLinksLoopsAndPipes(t *testing.T) {
	u := newUser(t)
	u.write("notes/real/a.md", "relayd\n")
	elsewhere := u.write("../elsewhere/b.md", "relayd\n")
	for link, target := range map[string]string{"loop": ".", "notes/loop": ".", "notes/alias": "real", "notes/far": filepath.Dir(elsewhere), "../link": u.store} {
		u.must(os.Symlink(target, filepath.Join(u.store, link)))
	}
	u.must(syscall.Mkfifo(filepath.Join(u.store, "notes/pipe.md"), 0o644))
	u.must(os.Symlink("/dev/zero", filepath.Join(u.store, "notes/device.md")))
	u.store = filepath.Join(u.home, "link")
	u.finds("relayd", "far/b", "real/a")
	if out := u.run("", "export", "--format", "jsonl"); strings.Count(out.stdout, "\n") != 2 || out.code != 0 {
		t.Errorf("%+v", out)
	}
}

func TestFaultCrowdOnAnEmptyStore(t *testing.T) {
	u := newUser(t)
	var crowd sync.WaitGroup
	record := []string{"new", "--title", "Spool lock", "--summary", "held", "--body", "B"}
	for range 8 {
		for _, args := range [][]string{record, {"search", "spool"}} {
			crowd.Go(func() {
				if out := u.run("", args...); out.code != 0 || out.stderr != "" {
					t.Errorf("%q: %+v", args, out)
				}
			})
		}
	}
	crowd.Wait()
	if total, rows := u.search("spool").Total, strings.Count(u.read("INDEX.md"), "[Spool lock]"); total != 8 || rows != 8 {
		t.Errorf("%d notes, and %d rows in INDEX.md", total, rows)
	}
}

// indexedUser has fifty notes in an index whose path is awkward for a connection string.
func indexedUser(t *testing.T) (u *user, index string) {
	u = newUser(t)
	index = filepath.Join(u.home, "a?b#c %41.db")
	u.env = append(u.env, "FIELDNOTES_INDEX="+index)
	for i := range 50 {
		u.write(fmt.Sprintf("notes/%02d.md", i), fmt.Sprintf("spool lock %d\n", 1000+i))
	}
	u.finds("1007", "07")
	return u, index
}

func (u *user) sql(path, statements string) {
	database, err := sql.Open("sqlite", "file:"+strings.NewReplacer("%", "%25", "?", "%3f", "#", "%23").Replace(path))
	u.must(err)
	_, err = database.Exec(statements)
	u.must(err)
	u.must(database.Close())
}

func TestFaultDamagedIndexIsRebuilt(t *testing.T) {
	run := func(statements string) func(*user, string) {
		return func(u *user, index string) { u.sql(index, statements) }
	}
	for name, damage := range map[string]func(*user, string){
		"deleted":       func(u *user, index string) { u.must(os.Remove(index)) },
		"emptied":       func(u *user, index string) { u.must(os.Truncate(index, 0)) },
		"truncated":     func(u *user, index string) { u.must(os.Truncate(index, 20_000)) },
		"garbage":       func(u *user, index string) { u.must(os.WriteFile(index, []byte(strings.Repeat("junk", 9000)), 0o600)) },
		"block zeroed":  run(`UPDATE postings_data SET block = zeroblob(length(block)) WHERE id > 10`),
		"block garbage": run(`UPDATE postings_data SET block = unhex(replace(hex(zeroblob(length(block))), '00', 'A7')) WHERE id > 10`),
		"blocks lost":   run(`DELETE FROM postings_data WHERE id > 10`),
		"table dropped": run(`DROP TABLE texts`),
		"rows lost":     run(`DELETE FROM docs`),
		"terms lost":    run(`DELETE FROM terms`),
		"text changed":  run(`UPDATE texts SET text = 'other'`),
	} {
		t.Run(name, func(t *testing.T) {
			u, index := indexedUser(t)
			damage(u, index)
			if got := result[answer](u, "", "search", "--no-refresh", "spool", "1007"); got.Total != 50 || got.Notes[0].ID != "07" {
				t.Errorf("found %q of %d", got.ids(), got.Total)
			}
			if out := u.run("", "reindex", "--full"); out.stderr != "" || !strings.Contains(out.stdout, "50 unchanged") {
				t.Errorf("after the rebuild: %+v", out)
			}
		})
	}
}

func TestIndexThatIsNotOursIsLeftAlone(t *testing.T) {
	for name, statements := range map[string]string{
		"newer header":    `PRAGMA user_version = 99`,
		"newer migration": `INSERT INTO goose_db_version (version_id, is_applied) VALUES (99, 1)`,
		"another program": `PRAGMA application_id = 0`,
	} {
		t.Run(name, func(t *testing.T) {
			u, index := indexedUser(t)
			u.sql(index, statements)
			u.write("notes/new.md", "zebra\n")
			before := u.read("../" + filepath.Base(index))
			out := u.run("", "search", "zebra")
			if !strings.Contains(out.stdout, "new.md") || strings.Count(out.stderr, "temporary index") != 1 || u.read("../"+filepath.Base(index)) != before {
				t.Errorf("%+v", out)
			}
		})
	}
}

func TestIndexIsPrivateAndOptional(t *testing.T) {
	u, index := indexedUser(t)
	if info, err := os.Stat(index); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the index is %v, %v", info, err)
	}
	u.env = append(u.env, "FIELDNOTES_INDEX="+filepath.Join(index, "below-a-file"))
	u.finds("1007", "07")
	if out := u.run("", "new", "--title", "T", "--summary", "S"); out.code != 0 {
		t.Errorf("a write depends on the index: %+v", out)
	}
}

// unprivileged makes file modes count even when the tests run as root.
func (u *user) unprivileged() {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return
	}
	u.must(os.Chmod(filepath.Dir(u.home), 0o755))
	u.must(os.Chmod(u.home, 0o777))
	u.must(os.Chmod(u.store, 0o777))
	u.prepare = func(cmd *exec.Cmd) {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
}

func TestWhatCannotBeReadIsAProblemNotADeletion(t *testing.T) {
	u := newUser(t)
	u.unprivileged()
	folder := filepath.Dir(u.write("notes/hosts/a.md", "relayd\n"))
	u.write("notes/b.md", "relayd\n")
	u.finds("relayd", "b", "hosts/a")

	u.must(os.Chmod(folder, 0))
	t.Cleanup(func() { _ = os.Chmod(folder, 0o755) })
	locked := u.write("notes/locked.md", "relayd\n")
	u.must(os.Chmod(locked, 0))
	u.must(os.Truncate(u.write("notes/vast.md", ""), 16<<20+1))
	got := u.search("relayd")
	if got.Total != 2 || len(got.Problems) != 3 || got.Problems[0].Path != folder || !strings.Contains(got.Problems[2].Message, "16 MiB") {
		t.Errorf("%+v", got)
	}
	if out := u.run("", "export", "--format", "jsonl"); out.code != 1 || !strings.Contains(out.stdout, `"id":"b"`) || !strings.Contains(out.stderr, "locked.md") {
		t.Errorf("%+v", out)
	}
	u.must(os.Chmod(locked, 0o644))
	u.finds("relayd", "b", "hosts/a", "locked")
}

func TestEditKeepsBytesModeAndLink(t *testing.T) {
	u := newUser(t)
	const before = "---\r\n# reviewed\r\ntitle: Fans\r\nupdated: 2020-01-01\r\nStatus: active # for now\r\nrack: b4\r\n---\r\nBody  \r\n"
	target := u.write("kept/a.md", before)
	u.must(os.Chmod(target, 0o640))
	u.must(os.Mkdir(filepath.Join(u.store, "notes"), 0o755))
	u.must(os.Symlink(target, filepath.Join(u.store, "notes/a.md")))
	if u.run("", "reindex"); u.read("kept/a.md") != before {
		t.Fatal("indexing changed the note")
	}
	shown := result[struct{ Extra struct{ Updated string } }](u, "", "set", "a", "status=obsolete")
	want := strings.NewReplacer("active", "obsolete", "2020-01-01", shown.Extra.Updated).Replace(before)
	info, err := os.Stat(target)
	if got := u.read("kept/a.md"); got != want || shown.Extra.Updated == "2020-01-01" || err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("the note is %q, %v", got, info.Mode())
	}
}
