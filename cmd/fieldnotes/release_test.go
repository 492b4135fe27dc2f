package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var released = flag.String("released", "",
	"a release's `checkout`, with its program in bin: write the newest release's lists from it")

// eachRelease tests the list of this name that each release has left in testdata/releases.
func eachRelease(t *testing.T, name string, test func(u *user, path string, lines []string)) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join("testdata", "releases", "*", name))
	if paths == nil {
		t.Fatalf("no release has a %s", name)
	}
	if *released != "" {
		paths = paths[len(paths)-1:]
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			u := newUser(t)
			text, err := os.ReadFile(path)
			u.must(err)
			test(u, path, strings.Split(strings.TrimSpace(string(text)), "\n"))
		})
	}
}

// offered returns the commands and flags that the help lists for a command such as "fieldnotes review add".
func (u *user) offered(command string) (names []string) {
	help := u.run("", append(strings.Fields(command)[1:], "--help")...).stdout
	_, lists, _ := strings.Cut(strings.Replace(help, "OPTIONS:\n", "COMMANDS:\n", 1), "COMMANDS:\n")
	for _, entry := range regexp.MustCompile(`(?m)^ +(\S.*?)  +\S`).FindAllStringSubmatch(lists, -1) {
		for spelling := range strings.SplitSeq(entry[1], ", ") {
			names = append(names, command+" "+strings.Fields(spelling)[0])
		}
	}
	return names
}

// isOtherName reports whether a name such as "fieldnotes index" leads to the help of a command that is offered.
func (u *user) isOtherName(name string, offered []string) bool {
	if len(strings.Fields(name)) != 2 {
		return false
	}
	_, help, _ := strings.Cut(u.run("", strings.Fields(name)[1], "--help").stdout, "NAME:\n   ")
	command, _, _ := strings.Cut(help, " - ")
	return command != "fieldnotes search" && slices.Contains(offered, command) // any other word is a search
}

// toolNames returns every tool, and every argument of each.
func (u *user) toolNames() (names []string) {
	type tool struct {
		Name   string
		Schema struct{ Properties map[string]json.RawMessage } `json:"input_schema"`
	}
	for _, tool := range result[struct{ Tools []tool }](u, "", "tool").Tools {
		names = append(names, "tool "+tool.Name)
		for argument := range tool.Schema.Properties {
			names = append(names, "tool "+tool.Name+" "+argument)
		}
	}
	return names
}

// withdrawn are names that a release's help listed and no manual showed. The changelog says what to use.
var withdrawn = []string{"fieldnotes new --tag"}

func TestReleasedNamesAreKept(t *testing.T) {
	eachRelease(t, "names.txt", func(u *user, path string, names []string) {
		now, asked := u.toolNames(), map[string]bool{}
		for _, name := range names {
			command := name[:strings.LastIndexByte(name, ' ')]
			if strings.HasPrefix(command, "fieldnotes") && !asked[command] {
				now, asked[command] = append(now, u.offered(command)...), true
			}
			if !slices.Contains(now, name) && !slices.Contains(withdrawn, name) && !u.isOtherName(name, now) {
				u.Errorf("%s has %q, which is gone", path, name)
			}
		}
	})
}

func TestReleasedKeysAreKept(t *testing.T) { eachRelease(t, "keys.txt", replay) }

func TestReleasedRoutesAreKept(t *testing.T) { eachRelease(t, "routes.txt", replay) }

// upgraded takes the changelog's upgrade steps in a release's calls.
var upgraded = strings.NewReplacer(`fieldnote_search '{"query"`, `fieldnote_search '{"limit":10,"query"`)

// replay makes the calls of a transcript in a copy of the release's project. A call is "$ SHELL LINE"
// or "> METHOD PATH BODY". The indented lines below it are what the release answered, all of which
// must still be in the answer.
func replay(u *user, path string, lines []string) {
	c := caller{user: u, program: binary, dir: filepath.Join(u.home, "project")}
	if *released != "" {
		c.program = filepath.Join(*released, "bin", "fieldnotes")
	}
	u.must(os.CopyFS(c.dir, os.DirFS(filepath.Join(filepath.Dir(path), "project"))))
	var call string
	var facts, transcript []string
	for i, line := range lines {
		if fact, ok := strings.CutPrefix(line, "\t"); ok {
			isWording := strings.Contains(fact, ".input_schema.") && strings.HasSuffix(fact, ".description string")
			if *released == "" && !isWording && !slices.Contains(facts, fact) {
				u.Errorf("%s:%d: the answer to %q has lost %q", path, i+1, call, fact)
			}
			continue
		}
		call, facts, transcript = line, c.answer(upgraded.Replace(line)), append(transcript, line)
		for _, fact := range facts {
			transcript = append(transcript, "\t"+fact)
		}
	}
	if *released != "" {
		u.must(os.WriteFile(path, []byte(strings.Join(transcript, "\n")+"\n"), 0o644))
	}
}

// caller is a script that was written against a release.
type caller struct {
	*user
	program, dir string
	server       *server
	// version is the data-version of the last page that had one. It stands for VERSION in a request.
	version string
}

func (c *caller) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	path := "PATH=" + filepath.Dir(c.program) + string(os.PathListSeparator) + os.Getenv("PATH")
	cmd.Dir, cmd.Env = c.dir, append(slices.Clip(c.env), path, "FIELDNOTES_HOOK_SECONDS=60")
	return cmd
}

// answer returns what a script can rely on: the exit code or status, and the keys. Other lines are comments.
func (c *caller) answer(line string) []string {
	if script, ok := strings.CutPrefix(line, "$ "); ok {
		cmd := c.command("sh", "-c", script)
		out, _ := cmd.Output() // the exit code is part of the answer
		return append([]string{fmt.Sprint("exit ", cmd.ProcessState.ExitCode())}, keysOf(out)...)
	}
	request, ok := strings.CutPrefix(line, "> ")
	if !ok {
		return nil
	}
	if c.server == nil {
		c.server = startServer(c.T, c.command(c.program, "serve", "--addr", "127.0.0.1:0"))
	}
	parts := append(strings.SplitN(strings.ReplaceAll(request, "VERSION", c.version), " ", 3), "")
	reply := c.server.ask(parts[0]+" "+parts[1], parts[2])
	if found := regexp.MustCompile(`data-version="([^"]+)"`).FindStringSubmatch(reply.body); found != nil {
		c.version = found[1]
	}
	kind, _, _ := strings.Cut(reply.Header.Get("Content-Type"), ";")
	return append([]string{fmt.Sprint("status ", reply.StatusCode, " ", kind)}, keysOf([]byte(reply.body))...)
}

// keysOf returns the path and type of each value in a JSON object, such as ".notes[].id string".
func keysOf(data []byte) []string {
	keys := map[string]bool{}
	var add func(path string, value any)
	add = func(path string, value any) {
		kind := "null"
		switch value := value.(type) {
		case map[string]any:
			kind = "object"
			for key, member := range value {
				add(path+"."+key, member)
			}
		case []any:
			kind = "list"
			for _, element := range value {
				add(path+"[]", element)
			}
		case float64:
			kind = "number"
		case string, bool:
			kind = fmt.Sprintf("%T", value)
		}
		keys[path+" "+kind] = true
	}
	var object map[string]any
	_ = json.Unmarshal(data, &object) // other output has no keys
	for key, value := range object {
		add("."+key, value)
	}
	return slices.Sorted(maps.Keys(keys))
}

func TestReleasedDraftIsOffered(t *testing.T) {
	u := newUser(t)
	files, err := contents("testdata/releases/3/home/shop/_fieldnotes/local/drafts")
	u.must(err)
	for name, text := range files {
		u.write("local/drafts"+name, text)
	}
	if page := u.serve().ask("GET /", "").body; !strings.Contains(page, ">The printer jams on Mondays<") {
		t.Errorf("the page does not offer it: %s", page)
	}
}
