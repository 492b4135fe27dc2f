package main

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const addNote = `{"op":"add","text":"Shorter."}`

func TestServeAdmitsOnlyItsOperator(t *testing.T) {
	u := newUser(t)
	u.write("notes/draft.md", "Private words.\n")
	s, other := u.serve(), u.serve()
	cookie := s.ask("GET /?token="+s.token, "", "Authorization: ").Cookies()[0]
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode {
		t.Errorf("the cookie is %v", cookie)
	}
	if theirs := other.ask("GET /?token="+other.token, "").Cookies()[0]; theirs.Path == cookie.Path {
		t.Errorf("two servers get each other's cookies, at %s", cookie.Path)
	}
	withCookie := "Cookie: " + cookie.Name + "=" + cookie.Value
	const write = "POST /api/notes?document=draft"
	for _, test := range []struct {
		line    string
		headers []string
		status  int
	}{
		{"GET /notes/draft", []string{"Authorization: "}, 401},
		{"GET " + cookie.Path + "notes/draft", []string{"Authorization: "}, 401},
		{"GET /assets/../notes/draft", []string{"Authorization: "}, 401},
		{"GET /assets/draft", []string{"Authorization: "}, 404},
		{"GET /?token=", []string{"Authorization: Bearer "}, 401},
		{"GET /?token=" + other.token, []string{"Authorization: Bearer " + other.token}, 401},
		{"GET /", []string{"Authorization: ", "Cookie: " + cookie.Name + "=" + other.token}, 401},
		{write, []string{"Authorization: "}, 401},
		{"GET /notes/draft", []string{"Host: rebound.example"}, 403},
		{"GET /notes/draft", []string{"Host: 127.0.0.1.rebound.example"}, 403},
		{write, []string{"Origin: " + other.origin}, 403},
		{write, []string{"Origin: null"}, 403},
		{write, []string{"Authorization: ", withCookie, "Sec-Fetch-Site: same-site"}, 403},
		{"GET " + cookie.Path + "notes/draft", []string{"Authorization: ", withCookie}, 200},
		{"GET /notes/draft", []string{"Host: localhost:7777"}, 200},
	} {
		reply := s.ask(test.line, addNote, test.headers...)
		policy := reply.Header.Get("Content-Security-Policy")
		if reply.StatusCode != test.status || strings.Contains(reply.body, "Private") != (test.status == 200) ||
			!strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s with %q: status %d, policy %q\n%s", test.line, test.headers, reply.StatusCode, policy, reply.body)
		}
	}
	s.expect("GET /api/notes?document=draft", "", 200, `"notes":[]`)
}

func TestServeListensOnLoopbackOnlyAndStopsCleanly(t *testing.T) {
	u := newUser(t)
	s := u.serve()
	for addr, want := range map[string]string{
		"0.0.0.0:0": "not a loopback", ":0": "not a loopback", "7777": "not HOST:PORT", strings.TrimPrefix(s.origin, "http://"): "another port",
	} {
		if out := u.run("", "serve", "--addr", addr); out.code != 1 || !strings.Contains(out.stderr, want) {
			t.Errorf("--addr %s: %+v", addr, out)
		}
	}
	s.expect("GET /", "", 200, "No notes yet")
	u.must(s.cmd.Process.Signal(os.Interrupt))
	u.must(s.cmd.Wait())
}

func TestServeReadsOnlyTheConfiguredFolders(t *testing.T) {
	u := newUser(t)
	u.furnish()
	outside := u.write("../private/diary.md", `{"title": "Hidden words"}`)
	id := result[reviewed](u, "", "review", "add", outside, "Left from the command line.").ID
	for _, link := range []string{"store/link.md", "reports/harbour/film/link.mp4", "sites/harbour/reports/quays/report.json"} {
		_ = os.Remove(filepath.Join(u.home, link))
		u.must(os.Symlink(outside, filepath.Join(u.home, link)))
	}
	s := u.serve()
	for _, subject := range []string{"document=" + url.QueryEscape(outside), "document=private/diary.md", "document=store/../private/diary.md", "document=store/link.md", "article=harbour/quays"} {
		for _, route := range []string{"GET /review?", "GET /api/notes?", "GET /api/notes/context?", "GET /api/notes/anchor?start=0&end=9&", "POST /api/notes?"} {
			s.expect(route+subject, addNote, 403, "outside the configured folders")
		}
	}
	inBody, _ := json.Marshal(outside)
	s.expect("POST /api/notes", `{"op":"add","text":"x","target":`+string(inBody)+`}`, 403)
	for _, path := range []string{
		"/notes/..%2f..%2fprivate%2fdiary", "/notes/" + url.PathEscape(outside), "/assets/..%2ftemplates%2flayout.html", "/journal?project=../../private",
		"/media?project=harbour/film&file=link.mp4", "/media?project=harbour/film&file=notes.json", "/media?project=harbour/film&file=../film/../../../x.mp4",
		"/review?project=../private", "/review?article=../private",
	} {
		s.expect("GET "+path, "", 404)
	}
	included := u.serve("--include", filepath.Dir(outside))
	included.expect("GET "+included.ask("GET /reviews/"+id, "").Header.Get("Location"), "", 200, "Hidden words")
}

func TestServeRunsNoCheckAndBoundsBodies(t *testing.T) {
	u := newUser(t)
	u.draw(`{"id":"a","label":"A","check":"touch ran"}`)
	plan := result[struct {
		ID string `json:"canvas_id"`
	}](u, "", "canvas").ID
	s := u.serve()
	s.expect("GET /canvas/"+plan, "", 200, "touch ran")
	for _, op := range []string{"check", "set_status", "set_check"} {
		s.expect("POST /api/canvas/"+plan, `{"op":"`+op+`","box":"a"}`, 400, "allowed: note")
	}
	if _, err := os.Stat(filepath.Join(u.home, "ran")); err == nil {
		t.Error("the check ran")
	}
	s.expect("POST /api/notes", strings.Repeat(" ", 4<<20+1), 413, "4 MiB")
	s.expect("POST /api/notes", strings.Repeat("[", 200), 400, "nested deeper")
}

func TestServeReadOnlyWritesNothing(t *testing.T) {
	u := newUser(t)
	plan := u.furnish()
	u.write("../uploader/unseen.txt", "drift that a writable store would record")
	before := u.contents()
	s := u.serve("--read-only")
	for _, path := range sitePages(plan) {
		if reply := s.expect("GET "+path, "", 200, "read-only"); strings.Contains(reply.body, "Save note") {
			t.Errorf("%s offers to write", path)
		}
	}
	s.expect("POST /api/notes?article=harbour/tolls", addNote, 403, "--read-only")
	s.expect("POST /api/canvas/"+plan, `{"op":"remove","box":"docs"}`, 403, "--read-only")
	if !maps.Equal(before, u.contents()) {
		t.Error("the store changed")
	}
}

func TestServeKeepsUsersTextAsText(t *testing.T) {
	u := newUser(t)
	const markup = `<script>alert(1)</script><img src=x onerror=alert(1)>`
	elsewhere := u.serve().origin
	u.write("notes/odd.md", "---\ntitle: "+markup+"\n---\n"+markup+"\n\nInline "+markup+"\n\n![chart]("+elsewhere+"/x.png) "+
		"[a](javascript:alert(1)) [b](JaVa&#x53;cript&colon;alert(1)) <javascript:alert(1)> [c](data:text/html,x) [d](java&Tab;script:x)\n\n```\"><script>\n"+markup+"\n```\n")
	u.draw(`{"id":"a","label":"` + markup + `"}`)
	result[struct{}](u, "", "journal", "append", "--type", "gate", "--text", markup)
	result[struct{}](u, "", "review", "add", "odd", markup, "--quote", "Inline <script>")
	plan := result[struct {
		ID string `json:"canvas_id"`
	}](u, "", "canvas").ID
	s := u.serve()
	for _, path := range []string{"/notes/odd", "/review?document=odd", "/?q=" + url.QueryEscape("</textarea>"+markup), "/canvas/" + plan, "/journal"} {
		_, page, _ := strings.Cut(strings.ToLower(s.expect("GET "+path, "", 200, "&lt;script&gt;").body), "<main")
		for _, active := range []string{"<script", "<img", `href="java`, `href="data`} {
			if strings.Contains(page, active) {
				t.Errorf("%s holds %s\n%s", path, active, page)
			}
		}
	}
	s.expect("GET /notes/"+url.PathEscape("`<b>`<i>"), "", 404, "<code>&lt;b&gt;</code>&lt;i&gt;")
}

func TestServeSendsOnlyImagesFromTheConfiguredFolders(t *testing.T) {
	u := newUser(t)
	own, outside := u.write("notes/own.png", "Own."), u.write("../private/scan.png", "Hidden.")
	link := filepath.Join(u.store, "notes", "link.png")
	u.must(os.Symlink(outside, link))
	s := u.serve()
	file := func(path string) string { return "GET /file?path=" + url.QueryEscape(path) }
	if policies := s.expect(file(own), "", 200, "Own.").Header["Content-Security-Policy"]; policies[1] != "sandbox" {
		t.Errorf("the policies are %q", policies)
	}
	for _, path := range []string{outside, link, filepath.Dir(own) + "/../../private/scan.png"} {
		s.expect(file(path), "", 403, "outside the configured folders")
	}
	s.expect(file(filepath.Dir(own)+"/gone.md"), "", 404, "gone.md, which is not there")
	s.expect("GET "+s.ask(file(u.write("../private/diary.md", "Hidden.")), "").Header.Get("Location"), "", 403)
}

func TestServeEditsOnlyTheNoteThatWasRead(t *testing.T) {
	u := newUser(t)
	u.write("notes/lock-2.md", "Kept.\n")
	s := u.serve("--include", filepath.Dir(u.write("../docs/guide.md", "Kept.\n")))
	const edit = `{"text":"Changed.","version":"old"}`
	s.expect("POST /api/note/lock", edit, 404)
	s.expect("POST /api/note/lock-2", edit, 409)
	s.expect("POST /api/note/lock-2", `{"text":"Changed."}`, 400, "version")
	s.expect("POST /api/note/docs/guide", edit, 400, "included folder")
	readOnly := u.serve("--read-only")
	for _, line := range []string{"POST /api/note/lock-2", "POST /api/note", "GET /new", "GET /edit/lock-2"} {
		readOnly.expect(line, edit, 403, "--read-only")
	}
	const verdict = `{"note":"lock-2","confirmed":true,"output":`
	readOnly.expect("POST /api/verdict", verdict+`"error: locked"}`, 403, "--read-only")
	s.expect("POST /api/verdict", verdict+`"\u001b[0m"}`, 400, `needs the failure's`)
	if now := u.read("notes/lock-2.md") + u.read("../docs/guide.md"); now != "Kept.\nKept.\n" {
		t.Errorf("the files hold %q", now)
	}
}
