//go:build agents

package agenttest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"fieldnotes/internal/dev/standin"
)

// The prompts tell the stand-in who is asking.
const (
	mainPrompt     = "Mend the relay, please."
	subagentPrompt = "Look into the spool, please."
)

// world is one user's machine: a home folder, a project, a client and the stand-in that it talks to.
type world struct {
	*testing.T
	client
	root, home, project string
	// env is the whole environment of whatever runs here.
	env   []string
	model *standin.Model
	url   string
	// staysOpen asks opencode to outlive its turn, as it does for a person at the terminal.
	staysOpen bool
}

// newWorld has the project of testdata in a git repository, and no store yet.
func newWorld(t *testing.T, c client) *world {
	root := t.ArtifactDir()
	w := &world{T: t, client: c, root: root, home: root + "/home", project: root + "/shop"}
	w.model = standin.New(mainPrompt, subagentPrompt)
	server := httptest.NewServer(w.model)
	t.Cleanup(server.Close)
	w.url = server.URL
	for _, dir := range []string{w.home, root + "/tmp", root + "/bin"} {
		w.must(os.Mkdir(dir, 0o755))
	}
	path := root + "/bin:/usr/bin:/bin"
	w.env = []string{
		"HOME=" + w.home, "PATH=" + path, "TMPDIR=" + root + "/tmp", "SHELL=/bin/bash", "LANG=C.UTF-8",
		"GIT_CONFIG_NOSYSTEM=1",
		"FIELDNOTES_HOOK_SECONDS=9", // so that a busy machine does not make a hook give up
	}
	w.write(w.home+"/.profile", "PATH="+path+"\n") // for a login shell
	w.write(w.home+"/.gitconfig", "[user]\nname = test\nemail = test@example.com\n")
	w.must(os.Symlink(*program, root+"/bin/fieldnotes"))
	w.must(os.CopyFS(w.project, os.DirFS("testdata/shop")))
	w.operator("git init -q && git add . && git commit -qm start")
	c.configure(w)
	return w
}

// connected returns a world whose project has a store with the notes of testdata, and has been set up.
func connected(t *testing.T, c client) *world {
	w := newWorld(t, c)
	w.must(os.CopyFS(w.project+"/.fieldnotes", os.DirFS("testdata/store")))
	w.operator("fieldnotes init && fieldnotes reindex && fieldnotes setup " + c.name)
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(path, content string) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(content), 0o644))
}

func (w *world) has(name string) bool {
	_, err := os.Stat(filepath.Join(w.project, name))
	return err == nil
}

// operator runs a script in the project as the user would, and returns what it prints.
func (w *world) operator(script string) string {
	w.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("/bin/sh", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stderr = w.project, w.env, &stderr
	out, err := cmd.Output()
	if err != nil {
		w.Fatalf("%s: %v\n%s%s", script, err, out, &stderr)
	}
	return string(out)
}

// boxes returns the status of each box of the plan.
func (w *world) boxes() map[string]string {
	w.Helper()
	var plan struct{ Boxes []struct{ ID, Status string } }
	w.must(json.Unmarshal([]byte(w.operator(*program+" canvas --json")), &plan))
	statuses := map[string]string{}
	for _, box := range plan.Boxes {
		statuses[box.ID] = box.Status
	}
	return statuses
}

func (w *world) hears(heard string, wanted ...string) {
	w.Helper()
	for _, want := range wanted {
		if !strings.Contains(heard, want) {
			w.Errorf("%q is not in: %s", want, lastOf(heard))
		}
	}
}

func lastOf(text string) string { return text[max(0, len(text)-1200):] }

// call is a reply that calls a tool. Each argument is put into the format as JSON.
func call(tool, format string, args ...string) standin.Reply {
	encoded := make([]any, len(args))
	for i, arg := range args {
		encoded[i], _ = json.Marshal(arg) // a string always encodes
	}
	return standin.Reply{Tool: tool, Input: fmt.Sprintf(format, encoded...)}
}
