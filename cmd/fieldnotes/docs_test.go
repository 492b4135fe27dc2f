//go:build unix

package main

import (
	"bufio"
	"cmp"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"fieldnotes/internal/text/plain"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	// A command goes on over the indented lines below it; in a console block, its output follows.
	shellCommand   = regexp.MustCompile(`(?m)^(\S.*\n(?: +.*\n)*)()`)
	consoleCommand = regexp.MustCompile(`(?m)^\$ (.*\n(?:    [^ ].*\n)*)((?:[^$\n].*\n|\n)*)`)
	relativeLink   = regexp.MustCompile(`\]\(([^):#]*)#?([\w-]*)\)`)
	// What differs from run to run.
	reviewID, canvasID = regexp.MustCompile(`\bn_\w{10}\b`), regexp.MustCompile(`\bcv-\w{10}\b`)
)

// reader follows a page of the manual in a project that has all that the examples mention.
type reader struct {
	*user
	project, lastReview string
	server              *url.URL
}

func newReader(t *testing.T) *reader {
	r := &reader{user: newUser(t)}
	r.project = filepath.Join(r.home, "src/relayd")
	r.store = filepath.Join(r.project, ".fieldnotes")
	r.write("../Makefile", "all test deploy:\n\t@echo 'relayd[1]: spool lock held by pid 2'\n")
	r.write("../docs/runbook.md", "We restart nightly.\n")
	r.write("../spool/queue.py", "retry = 1\n")
	r.write("../../relayd-ui/VERSION", "1.0\n")
	for _, standIn := range []string{"crontab", "systemctl", "launchctl", "backup"} {
		r.must(os.Chmod(r.write("../../../bin/"+standIn, "#!/bin/sh\n"), 0o755))
	}
	r.env = append(r.env, "PATH="+strings.Join([]string{filepath.Join(r.home, "bin"), filepath.Dir(binary), os.Getenv("PATH")}, ":"))
	r.follow("git init -q && git add . && git commit -qm start && echo 'retry = 5' >spool/queue.py && fieldnotes init")
	r.write("config.jsonc", `{"field-notes": {"core_root": ".."}}`)
	return r
}

func (r *reader) shell(line string) *exec.Cmd {
	cmd := exec.Command("bash", "-o", "pipefail", "-c", line)
	cmd.Dir, cmd.Env = r.project, r.env
	return cmd
}

func (r *reader) follow(line string) string {
	r.Helper()
	if line = reviewID.ReplaceAllString(line, r.lastReview); r.server != nil {
		line = strings.NewReplacer("127.0.0.1:7777", r.server.Host, "$TOKEN", r.server.Query().Get("token"), "curl ", "curl --fail --noproxy '*' ").Replace(line)
	}
	out, err := r.shell(line).CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", line, err, out)
	}
	if id := reviewID.Find(out); id != nil {
		r.lastReview = string(id)
	}
	return strings.ReplaceAll(canvasID.ReplaceAllString(string(out), "cv-00a1b2c3d4"), r.project, "/srv/shop")
}

// serve takes a free port, whichever the example names. The first server gets the later requests.
func (r *reader) serve(line string) {
	cmd := r.shell("exec " + strings.ReplaceAll(line, ":7777", ":0"))
	stdout, err := cmd.StdoutPipe()
	r.must(err)
	r.must(cmd.Start())
	r.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	r.must(err)
	if r.server == nil {
		r.server, err = url.Parse(strings.TrimSpace(address))
		r.must(err)
	}
}

func (r *reader) tryBlock(language, text, makefile string) {
	switch language {
	case "jsonc":
		r.write("config.jsonc", text)
		if out := r.follow("fieldnotes list"); strings.Contains(out, "fieldnotes:") {
			r.Errorf("%s%s", text, out)
		}
	case "markdown":
		r.write("notes/2026-03-03-spool-lock.md", text)
		r.follow("fieldnotes lint")
	case "sh", "console":
		for _, command := range map[string]*regexp.Regexp{"sh": shellCommand, "console": consoleCommand}[language].FindAllStringSubmatch(text, -1) {
			line, want := command[1], command[2]
			switch words := strings.Fields(line); {
			case strings.Contains(line, "go test "):
			case words[0] == "make" && !strings.Contains(line, "|"):
				if !strings.Contains(makefile, "\n"+words[1]+":") {
					r.Errorf("there is no target for %s", line)
				}
			case words[1] == "serve":
				r.serve(line)
			default:
				if got := r.follow(line); want != "" && got != want {
					r.Errorf("%sprints\n%snot\n%s", line, got, want)
				}
			}
		}
	}
}

func TestManualsExamplesRunAndItsLinksLead(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			r := newReader(t)
			text, err := os.ReadFile(page)
			r.must(err)
			makefile, err := os.ReadFile("../../Makefile")
			r.must(err)
			if _, err := exec.LookPath("curl"); err != nil && strings.Contains(string(text), "\ncurl ") {
				t.Skip("this page's examples need curl")
			}
			if filepath.Base(page) == "triage.md" {
				example := plain.ShellWord(absolute(t, "../../docs/example"))
				r.follow("cp " + example + "/night.log . && cp " + example + "/notes/* .fieldnotes/notes")
			}
			if filepath.Base(page) == "tutorial.md" {
				r.follow(plain.ShellWord(absolute(t, "../../.ci/tutorial")) + " " + plain.ShellWord(absolute(t, page)))
			} else {
				for _, block := range fencedBlock.FindAllStringSubmatch(string(text), -1) {
					r.tryBlock(block[1], block[2], string(makefile))
				}
			}
			for _, link := range relativeLink.FindAllStringSubmatch(string(text), -1) {
				followLink(t, filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page))), link[2])
			}
		})
	}
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func followLink(t *testing.T, file, anchor string) {
	text, err := os.ReadFile(file)
	heading := "# " + strings.ReplaceAll(anchor, "-", " ") + "\n"
	if err != nil {
		t.Error(err)
	} else if anchor != "" && !strings.Contains(strings.ToLower(strings.ReplaceAll(string(text), ",", "")), heading) {
		t.Errorf("%s has no heading for #%s", file, anchor)
	}
}

func TestDemoIsWhatTheReadmeShows(t *testing.T) {
	u := newUser(t)
	demo := exec.Command("sh", "../../docs/demo.sh")
	demo.Env = u.env
	out, err := demo.CombinedOutput()
	u.must(err)
	readme, err := os.ReadFile("../../README.md")
	u.must(err)
	undated := func(text []byte) string {
		return regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllString(string(text), "")
	}
	// The README shows the demo's main lines, in their order.
	shown, rest := fencedBlock.FindAllStringSubmatch(undated(readme), 2)[1][2], undated(out)
	for line := range strings.Lines(shown) {
		var printed bool
		if _, rest, printed = strings.Cut(rest, line); !printed {
			t.Fatalf("the README shows %q, but the demo prints\n%s", line, out)
		}
	}
}
