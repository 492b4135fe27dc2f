package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// server is a running `fieldnotes serve`.
type server struct {
	tb            testing.TB
	cmd           *exec.Cmd
	origin, token string
}

func startServer(tb testing.TB, cmd *exec.Cmd) *server {
	tb.Helper()
	cmd.Stderr = tb.Output()
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		_ = cmd.Process.Kill() // a test may have stopped it
		_ = cmd.Wait()
	})
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	printed := regexp.MustCompile(`^(http://127\.0\.0\.1:\d+)/\?token=(\w{26})\n$`).FindStringSubmatch(line)
	if printed == nil {
		tb.Fatalf("serve printed %q", line)
	}
	return &server{tb, cmd, printed[1], printed[2]}
}

func (u *user) serve(flags ...string) *server {
	u.Helper()
	return startServer(u.T, u.command(append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...)...))
}

type webReply struct {
	*http.Response
	body string
}

// ask sends "METHOD /path" with the token, unless the headers, as "Name: value", replace it.
func (s *server) ask(line, body string, headers ...string) webReply {
	s.tb.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, s.origin+path, strings.NewReader(body))
	if err != nil {
		s.tb.Fatal(err)
	}
	for _, header := range append([]string{"Authorization: Bearer " + s.token}, headers...) {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.tb.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		s.tb.Fatal(err)
	}
	return webReply{response, string(data)}
}

// expect fails unless the answer has this status and holds every part.
func (s *server) expect(line, body string, status int, parts ...string) webReply {
	s.tb.Helper()
	reply := s.ask(line, body)
	if reply.StatusCode != status {
		s.tb.Fatalf("%s: status %d, want %d\n%.3000s", line, reply.StatusCode, status, reply.body)
	}
	for _, part := range parts {
		if !strings.Contains(reply.body, part) {
			s.tb.Errorf("%s lacks %q\n%.6000s", line, part, reply.body)
		}
	}
	return reply
}

// sitePages has one address for each kind of page of a furnished store.
func sitePages(plan string) map[string]string {
	return map[string]string{
		"home": "/", "search": "/?q=cannot+create+/var/spool/upload/tmp.90c2:+No+space+left+on+device", "note": "/notes/retry",
		"patches": "/patches", "reviews": "/reviews", "article": "/review?article=harbour/tolls", "project": "/review?project=harbour/film",
		"document": "/review?document=2026-02-11-disk-full-with-space-left", "plans": "/canvas", "canvas": "/canvas/" + plan, "journal": "/journal",
	}
}

// furnish gives the store something of every kind, and returns the id of its plan.
func (u *user) furnish() (plan string) {
	u.Helper()
	u.must(os.CopyFS(u.home, os.DirFS(filepath.Join("testdata", "site"))))
	u.must(os.CopyFS(filepath.Join(u.store, "notes"), os.DirFS(filepath.Join("..", "..", "docs", "example", "notes"))))
	for _, release := range [][2]string{{"2.4.0", "retry = 5"}, {"2.5.0", "retry = 1"}, {"2.5.1", "retry = 5"}, {"2.6.0", "retry = 5"}, {"2.7.0", "retry = 1"}} {
		u.write("../tree/VERSION", release[0])
		u.write("../tree/queue.py", release[1]+"\ntimeout = 90\n")
		u.run("", "doctor", "--changes")
	}
	u.write("../reports/harbour/film/takes/t1.wav", silence())
	note := func(target, text string, flags ...string) string {
		return result[reviewed](u, "", append([]string{"review", "add", target, text}, flags...)...).ID
	}
	answered := note("harbour/tolls", "Too strong; we only know of three years.", "--quote", "never paid")
	result[struct{}](u, "", "review", "reply", answered, "The accounts cover 2023 to 2025. Shall I name those years?")
	note("harbour/tolls", "Where is this from?", "--anchor", `{"kind":"text","section":"costs","quote":"a secret rebate","prefix":"They found ","suffix":" for two clubs."}`)
	result[struct{}](u, "", "review", "resolve", note("harbour/tolls", "Needs a map.", "--section", "plans"))
	note("harbour/film", "The sound drops here.", "--anchor", `{"kind":"moment","file":"takes/t1.wav","t":1.5,"take":"t1"}`)
	note("2026-02-11-disk-full-with-space-left", "Say who disabled it.", "--quote", "was disabled")
	for _, record := range [][]string{
		{"source", "The council's accounts for 2023 to 2025"}, {"tension", "Uploads must be quick, but every file has to be scanned"},
		{"discard", "Scanning in the request: it times out above 40 MB"}, {"decision", "Scan uploads from a queue", "--effect", "A file is hidden until it has passed"},
	} {
		result[struct{}](u, "", append([]string{"journal", "append", "--type", record[0], "--text"}, record[1:]...)...)
	}
	return u.drawUploadPlan()
}

func (u *user) drawUploadPlan() string {
	u.Helper()
	root, _ := json.Marshal(filepath.Dir(u.write("../uploader/README.md", "Uploads.\n")))
	drawn := result[struct {
		ID string `json:"canvas_id"`
	}](u, `{"title":"Scan uploads from a queue","root":`+string(root)+`,"boxes":[
		{"id":"schema","label":"Add the jobs table","files":["schema.sql"],"check":"test -s schema.sql"},
		{"id":"queue","label":"Queue each upload","files":["queue.go"],"check":"test -s queue.go","after":["schema"]},
		{"id":"worker","label":"Scan files in a worker, with retries","files":["worker.go"],"check":"ls worker.go","after":["schema"]},
		{"id":"keep","label":"How long are infected files kept?","options":["A week","Not at all"]},
		{"id":"sweep","label":"Sweep the quarantine","files":["sweep.go"],"check":"test -s sweep.go","after":["worker","keep"]},
		{"id":"docs","label":"Document the new states","files":["README.md"],"after":["queue","sweep"]}]}`, "tool", "canvas_draw", "-")
	for _, file := range []string{"schema.sql", "queue.go", "config.yaml"} {
		u.write("../uploader/"+file, "text\n")
	}
	u.run("", "canvas", "check", "schema")
	u.run("", "canvas", "check", "worker")
	return drawn.ID
}

// silence is three seconds of WAV, which every browser plays and no encoder is needed for.
func silence() string {
	const header = "RIFF\xe4\x5d\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00data\xc0\x5d\x00\x00"
	return header + strings.Repeat("\x80", 24000)
}
