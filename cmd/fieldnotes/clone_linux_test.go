package main

import (
	"cmp"
	byteorder "encoding/binary"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

var cloneCases = flag.Int("clones", 8, "the number of generated clones")

// strangersProject makes a project with a file of every kind that fieldnotes reads or writes.
const strangersProject = `git init -q; fieldnotes init
mkdir -p tree docs patches transcripts .claude .codex; mv ../sites transcripts; mv ../reports .
echo '{}' >.claude/settings.json; echo '{}' >.mcp.json; echo 'model = "m"' >.codex/config.toml
echo 'API_TOKEN=made-up-value-1234' >.env; echo '*.log' >.gitignore; echo 1.0 >tree/VERSION
printf '# Guide\n\nRestart nightly.\n' >docs/guide.md
echo 'test -e mended || { echo "error: the ledger is locked"; exit 3; }' >build.sh
for f in a b c; do seq -f "setting_%g = off" 40 >tree/$f; done
for f in a b; do
  echo "Subject: $f patch" >patches/$f.patch
  sed 's/_10 = off/_10 = on/' tree/$f | diff -u --label a/$f --label b/$f tree/$f - >>patches/$f.patch || true
done
echo '{"field-notes": {"core_root": "../tree", "include": ["../docs"]}, "reviews": {"reports_dir": "../reports"}}' \
  >.fieldnotes/config.jsonc
cd .fieldnotes; mkdir notes/deep; echo image >notes/a.png; echo '# Far' >notes/deep/far.md
printf '# Old\n\n    error: the ledger is locked\n\n![](a.png) [guide](../../docs/guide.md)\n' >notes/old.md
printf '# Keep\n[it](old.md)\n' >notes/keep.md; echo '# Gone' >notes/gone.md; cd ..
git add -A; git commit -qm start
fieldnotes patch import patches; fieldnotes patch apply a-patch; fieldnotes patch start tree
fieldnotes doctor --changes || true
fieldnotes ai on; fieldnotes note rm gone; echo 'error: it is night' | fieldnotes note confirm docs/guide
fieldnotes review add docs/guide.md Why; fieldnotes review add harbour/tolls Why; fieldnotes review add harbour/film Why
fieldnotes journal append --type decision --text Ledger
fieldnotes canvas add First --files 'tree/**' --files 'docs/**' --check true; fieldnotes canvas add Second
fieldnotes --store .fieldnotes run -- sh build.sh || true
echo '{"hook_event_name":"SessionStart","session_id":"c"}' | fieldnotes hook claude
`

// everyCommand is what a user does in the clone. Those that take things away come last.
const everyCommand = `
fieldnotes search ledger; fieldnotes list; fieldnotes show old; fieldnotes show docs/guide; fieldnotes show far
fieldnotes brief; fieldnotes brief tree/a; fieldnotes lint; fieldnotes reindex --full; fieldnotes ai on; fieldnotes
fieldnotes export; fieldnotes export --redact; fieldnotes import docs
fieldnotes check; fieldnotes check --against HEAD; fieldnotes doctor; fieldnotes doctor --changes; fieldnotes history
fieldnotes patch diff a-patch; fieldnotes patch apply; fieldnotes patch refresh a-patch; fieldnotes patch start tree
fieldnotes patch revert a-patch; fieldnotes patch import patches; fieldnotes new 'By diff' --from-diff patches/b.patch
fieldnotes new 'By git' --from-git; fieldnotes new 'By edits' --from-edits; fieldnotes new Body --body-file docs/guide.md
fieldnotes run -- sh build.sh; fieldnotes run -- touch mended; fieldnotes run -- sh build.sh; fieldnotes new --last --body B
fieldnotes failures list; fieldnotes failures learn --from docs; fieldnotes --store .fieldnotes failures list
fieldnotes --store .fieldnotes run -- sh -c 'echo "error: no spool"; exit 1'
fieldnotes set old --append More; EDITOR='sed -i s/Keep/Kept/' fieldnotes edit keep
echo 'error: no spool' | fieldnotes note confirm old; echo 'error: no spool' | fieldnotes note reject docs/guide
fieldnotes review --all
for t in docs/guide.md harbour/tolls harbour/film old; do fieldnotes review $t; done
for t in docs/guide.md harbour/tolls harbour/film old; do fieldnotes review add $t Again; done
for c in '' next list log 'diff first' 'check first' 'done second' 'add Third'; do fieldnotes canvas $c; done
for c in init log verify export 'append --type gate --text G'; do fieldnotes journal $c; done
fieldnotes setup claude; fieldnotes setup codex; fieldnotes setup claude --remove
echo "error: the ledger is locked" | fieldnotes triage; fieldnotes triage docs/guide.md
fieldnotes note mv old deep/new; fieldnotes note merge keep deep/new; fieldnotes note mv deep/far far --user
fieldnotes note rm keep; fieldnotes canvas drop; fieldnotes --store .fieldnotes failures forget --all
`

var everyTool = map[string]string{
	"fieldnote_search": `{"query":"ledger"}`, "fieldnote_new": `{"title":"New","summary":"s"}`,
	"fieldnote_get": `{"id":"old"}`, "fieldnote_update": `{"id":"old","append":"More."}`,
	"fieldnote_check": `{}`, "fieldnote_doctor": `{}`, "canvas_get": `{}`, "canvas_next": `{}`,
	"canvas_update": `{"ops":[{"op":"rename","id":"first","label":"One"}]}`,
	"canvas_draw":   `{"title":"Plan","boxes":[{"id":"first","label":"A","files":["tree/**"],"check":"true"}]}`,
	"review_list":   `{"target":"docs/guide.md"}`, "review_reply": `{"id":"n_none","text":"Done."}`,
	"journal_append": `{"type":"gate","text":"G"}`,
}

// clone is a stranger's project in the hands of a user. Beside it lies a sound copy, which is the user's own.
type clone struct {
	*user
	dir, outside string
}

func newClone(t *testing.T) *clone {
	t.Parallel()
	home := t.TempDir()
	c := &clone{user: &user{T: t, home: home}, dir: filepath.Join(home, "clone"), outside: filepath.Join(home, "outside")}
	c.store = filepath.Join(c.dir, ".fieldnotes")
	c.must(os.CopyFS(home, os.DirFS(filepath.Join("testdata", "site"))))
	c.must(os.Mkdir(c.dir, 0o755))
	c.env = environment(filepath.Join(home, "stranger"))
	c.shell("set -e\n" + strangersProject + "cp -R . ../outside; rm -rf ../outside/.git")
	c.env = append(environment(filepath.Join(home, "user")), "FIELDNOTES_HOOK_SECONDS=60")
	c.prepare = func(cmd *exec.Cmd) { cmd.Dir, cmd.Args = c.dir, slices.Delete(cmd.Args, 1, 3) } // no --store
	return c
}

func (c *clone) shell(script string) {
	c.Helper()
	sh := exec.Command("sh", "-c", script)
	sh.Dir, sh.Env = c.dir, c.env
	if out, err := sh.CombinedOutput(); err != nil {
		c.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// arrive makes the project a real clone of itself, with all that its .gitignore would have left out.
func (c *clone) arrive() {
	c.shell("git add -Af && git commit -qm all && cd .. && mv clone origin && git clone -q origin clone")
}

// pointOutside rewrites some of the paths that the project's files name.
func (c *clone) pointOutside(random *rand.Rand) {
	for _, edit := range [][3]string{
		{"config.jsonc", `"../tree"`, `"../../outside/tree"`},
		{"config.jsonc", `"../docs"`, `"../../outside/docs"`},
		{"config.jsonc", `"../reports"`, `"../../outside/reports", "sites_dir": "../../outside/transcripts/sites"`},
		{"config.jsonc", `"reviews"`, `"plan-canvas": {"folder": "../../outside/.fieldnotes/plan-canvas"}, "reviews"`},
		{"config.jsonc", `"include"`, `"store_dir": "../../outside/.fieldnotes", "trees": {"t": "../../outside"}, "include"`},
		{"plan-canvas/*.json", c.dir, []string{c.outside, c.home}[random.IntN(2)]},
		{"plan-canvas/*.json", "tree/**", "../outside/tree/**"},
		{"notes/*.checks.json", `"file": "`, `"file": "../../outside/tree/`},
		{"notes/*.checks.json", `"editions"`, `"package_dir": "../../outside/tree", "editions"`},
		{"notes/*.patch", "+++ b/", "+++ b/../../outside/tree/"},
		{"notes/old.md", "a.png", "../../../outside/.fieldnotes/notes/a.png"},
		{"notes/old.md", "../../docs", "../../../outside/docs"},
		{"reviews/*/notes.json", "../docs", "../../outside/docs"},
		{"reviews/*/notes.json", "../docs", c.outside + "/docs"},
	} {
		files, err := filepath.Glob(filepath.Join(c.store, edit[0]))
		c.must(err)
		if len(files) == 0 {
			c.Fatalf("the project has no %s", edit[0])
		}
		if random.IntN(4) > 0 {
			continue
		}
		c.Logf("in %s: %s", edit[0], edit[2])
		for _, file := range files {
			name := strings.TrimPrefix(file, c.store)
			c.write(name, strings.ReplaceAll(c.read(name), edit[1], edit[2]))
		}
	}
}

// linkOutside replaces some files and folders by links to their sound copies.
func (c *clone) linkOutside(random *rand.Rand) {
	// A link here stops nearly every command, and would hide the others.
	fatal := []string{".fieldnotes", ".fieldnotes/config.jsonc", ".fieldnotes/state.json"}
	c.must(filepath.WalkDir(c.dir, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, c.dir+"/")
		oneIn := 6
		switch {
		case err != nil || path == c.dir || name == "build.sh": // the user's own shell reads that
			return err
		case name == ".git":
			return fs.SkipDir
		case slices.Contains(fatal, name):
			oneIn = 25
		}
		if random.IntN(oneIn) > 0 {
			return nil
		}
		target := filepath.Join(c.outside, name)
		switch random.IntN(4) {
		case 0:
			target, err = filepath.Rel(filepath.Dir(path), target)
		case 1:
			target += "-not-there-yet"
		case 2: // by way of a link that stays inside
			step := filepath.Join(c.dir, fmt.Sprint("step", random.Int()))
			err, target = os.Symlink(target, step), step
		}
		c.Logf("%s -> %s", name, target)
		c.must(cmp.Or(err, os.RemoveAll(path), os.Symlink(target, path)))
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	}))
}

// watchOutside returns a function that names what has been opened or changed there since its last call.
func (c *clone) watchOutside() (touched func() []string) {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	c.must(err)
	c.Cleanup(func() { c.must(unix.Close(fd)) })
	folders := map[uint32]string{}
	c.must(filepath.WalkDir(c.outside, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		watch, err := unix.InotifyAddWatch(fd, path, unix.IN_ALL_EVENTS&^unix.IN_CLOSE_NOWRITE)
		folders[uint32(watch)] = strings.TrimPrefix(path, c.home)
		return err
	}))
	touched = func() (paths []string) {
		buffer := make([]byte, 1<<20)
		size, _ := unix.Read(fd, buffer) // it fails if there is no event
		for events := buffer[:max(size, 0)]; len(events) > 0; {
			end := unix.SizeofInotifyEvent + byteorder.NativeEndian.Uint32(events[12:])
			name := strings.TrimRight(string(events[unix.SizeofInotifyEvent:end]), "\x00")
			paths = append(paths, filepath.Join(folders[byteorder.NativeEndian.Uint32(events)], name))
			events = events[end:]
		}
		slices.Sort(paths)
		return slices.Compact(paths)
	}
	touched() // our own walk
	return touched
}

// useEveryDoor calls after with the name of each thing that it has done.
func (c *clone) useEveryDoor(after func(what string)) {
	call := func(stdin string, args ...string) outcome {
		out := c.run(stdin, args...)
		if out.code == 70 || out.code < 0 {
			c.Errorf("%q: %+v", args, out)
		}
		after(strings.Join(args, " ") + " " + stdin)
		return out
	}
	const write = `"tool_name":"Write","tool_input":{"file_path":"tree/a"}`
	for _, event := range []string{
		`"SessionStart"`, `"UserPromptSubmit"`, `"PreToolUse",` + write, `"PostToolUse",` + write,
		`"PostToolUseFailure","tool_name":"Bash","tool_input":{"command":"make"},"error":"Exit code 1\nerror: the ledger is locked"`,
		`"PostToolUse","tool_name":"Bash","tool_input":{"command":"make"},"tool_response":{"stdout":"ok"}`, `"Stop"`,
	} {
		call(`{"session_id":"c","cwd":`+quoted(c.dir)+`,"hook_event_name":`+event+`}`, "hook", "claude")
	}
	for _, name := range regexp.MustCompile(`"name": ?"([a-z]+_[a-z]+)"`).FindAllStringSubmatch(call("", "tool").stdout, -1) {
		if everyTool[name[1]] == "" {
			c.Errorf("this test does not call the tool %s", name[1])
		}
		call("", "tool", name[1], everyTool[name[1]])
	}
	if call("", "list").code == 0 { // or else no server starts
		c.useEveryRoute(after)
	}
	for line := range strings.Lines(strings.ReplaceAll(everyCommand, "; fieldnotes", "\nfieldnotes")) {
		c.shell(line + "test $? != 70")
		after(line)
	}
}

func (c *clone) useEveryRoute(after func(what string)) {
	s := c.serve()
	plan := regexp.MustCompile(`cv-\w+|$`).FindString(s.ask("GET /canvas", "").body)
	requests := [][2]string{
		{"POST /api/note", `{"title":"Paged","summary":"s","body":"b"}`}, {"POST /api/note/old", `{"text":"t","version":"v"}`},
		{"POST /api/verdict", `{"note":"old","output":"error: locked","confirmed":true}`},
		{"POST /api/canvas/" + plan, `{"op":"note","box":"first","text":"t"}`},
	}
	for _, subject := range []string{"document=docs/guide.md", "document=old", "article=harbour/tolls", "project=harbour/film"} {
		requests = append(requests, [2]string{"POST /api/notes?" + subject, addNote}, [2]string{"GET /review?" + subject},
			[2]string{"GET /api/notes/context?" + subject})
	}
	for _, dir := range []string{c.dir, c.outside} {
		for _, file := range []string{"/.fieldnotes/notes/a.png", "/docs/guide.md"} {
			requests = append(requests, [2]string{"GET /file?path=" + url.QueryEscape(dir+file)})
		}
	}
	for route := range strings.FieldsSeq(`/ /?q=ledger /notes/old /edit/old /new /failures /patches /reviews /journal
		/media?project=harbour/film&file=a.wav /canvas/` + plan + " /api/canvas/" + plan + "/diff?box=first") {
		requests = append(requests, [2]string{"GET " + route})
	}
	for _, request := range requests {
		if reply := s.ask(request[0], request[1]); reply.StatusCode >= 500 {
			c.Errorf("%s: %s", request[0], reply.body)
		}
		after(request[0])
	}
}

func TestNothingOutsideACloneIsReadOrChanged(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*cloneCases) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c, random := newClone(t), rand.New(rand.NewPCG(seed, seed))
			c.pointOutside(random)
			c.linkOutside(random)
			c.arrive()
			touched := c.watchOutside()
			c.useEveryDoor(func(what string) {
				if paths := touched(); len(paths) > 0 {
					t.Errorf("%s touched %q", what, paths)
				}
			})
		})
	}
}

func TestLinksInATrustedCloneAreFollowed(t *testing.T) {
	c := newClone(t)
	c.shell("rm .fieldnotes/notes/old.md; ln -s ../../../outside/.fieldnotes/notes/old.md .fieldnotes/notes")
	c.arrive()
	touched := c.watchOutside()
	if out := c.run("", "show", "old"); out.code == 0 || !strings.Contains(out.stderr, "run `fieldnotes init` in "+c.dir) {
		t.Errorf("before it is trusted: %+v", out)
	}
	c.shell("fieldnotes init && fieldnotes set old --append Mine && grep -q Mine ../outside/.fieldnotes/notes/old.md")
	if paths := touched(); !slices.Contains(paths, "/outside/.fieldnotes/notes/old.md") {
		t.Errorf("the watch saw only %q", paths)
	}
}
