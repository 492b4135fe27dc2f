package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestServeShowsEverySubject(t *testing.T) {
	u := newUser(t)
	pages := sitePages(u.furnish())
	s := u.serve()
	for name, parts := range map[string][]string{
		"home":     {"Newest first", `href="/notes/retry"`, "This fix is not in the tree now"},
		"search":   {"This looks like it", "<mark>", "<code>df -i</code>", "Less likely"},
		"note":     {"<strong>queue.py</strong>", "MISSING", "applies cleanly", `<td align="right">212</td>`},
		"patches":  {"2 patches: 1 OK, 1 MISSING", "sign absent", "queue.py:1", "not that the patch works"},
		"reviews":  {"2 open", "harbour/quays", "no notes yet"},
		"article":  {">never paid</mark>", "is-agent", "Orphaned · 1", "a secret rebate", "Reopen", "Copy agent brief", "the harbour master"},
		"project":  {"The promise", "Short cut", `data-file="takes/t1.wav" data-take="t1"`},
		"document": {">was disabled</mark>", `class="frontmatter">`, "the inodes ran out</span></h1>"},
		"plans":    {"1 of 6 done", "1 failed", "1 drift"},
		"canvas":   {"tile is-done", "tile is-doing", "tile is-failed", "tile is-drift", "A week"},
		"journal":  {"Scan uploads from a queue", "A file is hidden"},
	} {
		s.expect("GET "+pages[name], "", 200, parts...)
	}
	var history []string
	for _, stop := range regexp.MustCompile(`<b>([\d.]+)</b><span>(\w+)`).FindAllStringSubmatch(s.ask("GET /patches", "").body, 5) {
		history = append(history, stop[1]+" "+stop[2])
	}
	if want := []string{"2.4.0 OK", "2.5.0 MISSING", "2.5.1 OK", "2.6.0 OK", "2.7.0 MISSING"}; !slices.Equal(history, want) {
		t.Errorf("the history is %q", history)
	}
	if part := s.ask("GET /media?project=harbour/film&file=takes/t1.wav", "", "Range: bytes=0-3"); part.StatusCode != 206 || part.body != "RIFF" {
		t.Errorf("a range of a cut: %d %q", part.StatusCode, part.body)
	}
	s.expect("GET /?q=spool&type=observation", "", 200, "without the filters")
	s.expect("GET /?type=rumour", "", 400, "pitfall")
	u.must(os.RemoveAll(filepath.Join(u.home, "tree")))
	if page := s.expect("GET /patches", "", 200, "UNKNOWN (no_tree)").body; strings.Contains(page, "badge is-OK") {
		t.Errorf("a patch is OK in a tree that is not there\n%s", page)
	}
}

func TestServeLeadsFromEveryHitToItsPage(t *testing.T) {
	u := newUser(t)
	u.furnish()
	u.write("notes/sub/why? 100% #1.md", "# Quokka\n\nSee [the patch](../retry.md).\n")
	s := u.serve()
	for query, shown := range map[string]string{
		"quokka": "the patch", "rebate&kind=review": "Where is this from?", "quarantine&kind=plan": "Sweep the quarantine", "council&kind=journal": "accounts for 2023",
	} {
		link := regexp.MustCompile(`<h2><a href="([^"]+)"`).FindStringSubmatch(s.expect("GET /?q="+query, "", 200).body)
		if link == nil {
			t.Fatalf("%s has no hit", query)
		}
		path := html.UnescapeString(link[1])
		page := s.expect("GET "+cmp.Or(s.ask("GET "+path, "").Header.Get("Location"), path), "", 200, shown).body
		if count := strings.Count(page, "<h1"); count != 1 {
			t.Errorf("%s has %d titles", path, count)
		}
	}
	s.expect("GET /notes/retry.md", "", 200, "The spool gives up")
}

func TestServeNeverHighlightsALookalike(t *testing.T) {
	u := newUser(t)
	u.write("notes/runbook.md", "East: restart nightly.\n\nWest: restart nightly.\n")
	s := u.serve()
	const page = "GET /review?document=runbook"
	version := regexp.MustCompile(`data-version="([^"]+)"`).FindStringSubmatch(s.expect(page, "", 200).body)[1]
	var selected struct{ Anchor json.RawMessage }
	u.must(json.Unmarshal([]byte(s.expect("GET /api/notes/anchor?document=runbook&start=30&end=45&version="+version, "", 200).body), &selected))
	s.expect("POST /api/notes?document=runbook", `{"op":"add","text":"When?","anchor":`+string(selected.Anchor)+`}`, 200)
	s.expect(page, "", 200, `<mark data-at="30"`)
	u.write("notes/runbook.md", "East: restart nightly.\n")
	if body := s.expect(page, "", 200, "Orphaned · 1", "When?").body; strings.Contains(body, "<mark") {
		t.Errorf("the note has moved\n%s", body)
	}
}

func TestServeLeavesDamagedNotesAlone(t *testing.T) {
	u := newUser(t)
	u.furnish()
	const file, torn = "../sites/harbour/reports/tolls/notes.json", `{"format": "umtool-notes", "notes": [`
	u.write(file, torn)
	s := u.serve()
	s.expect("GET /reviews", "", 200, "mend the file", "harbour/film")
	s.expect("GET /review?article=harbour/tolls", "", 400, "mend the file")
	s.expect("POST /api/notes?article=harbour/tolls", addNote, 400, `"ok":false`)
	if now := u.read(file); now != torn {
		t.Errorf("the file is now %s", now)
	}
}

func TestServeSaysWhatToDoWithAnEmptyStore(t *testing.T) {
	u := newUser(t)
	s := u.serve()
	for path, next := range map[string]string{"/": "fieldnotes new", "/patches": "--from-git", "/reviews": "SITES_DIR", "/canvas": "canvas_draw", "/journal": "journal append"} {
		s.expect("GET "+path, "", 200, next)
	}
	if files := u.contents(); len(files) > 0 {
		t.Errorf("looking wrote %q", files)
	}
}

func TestNotesOverHTTPAreThoseOfTheCommandLine(t *testing.T) {
	u := newUser(t)
	u.furnish()
	s := u.serve()
	const notes = "/api/notes?article=harbour/tolls"
	read := s.expect("GET "+notes, "", 200).body
	if printed := u.run("", "review", "harbour/tolls", "--json").stdout; read+"\n" != printed {
		t.Errorf("served %s\nprinted %s", read, printed)
	}
	if digest := s.expect("GET /api/notes/context?article=harbour/tolls", "", 200).body; digest != u.run("", "review", "harbour/tolls").stdout {
		t.Errorf("the digest differs:\n%s", digest)
	}
	var state struct{ ID, Token string }
	u.must(json.Unmarshal([]byte(read), &state))
	add := `{"op":"add","text":"Mine.","quote":"Dredging","author":"agent","token":"` + state.Token + `"}`
	u.must(json.Unmarshal([]byte(s.expect("POST "+notes, add, 200).body), &state))
	s.expect("POST "+notes, add, 409, `"ok":false`)
	s.expect("GET "+notes, "", 200, `"author":"operator","text":"Mine."`)
	s.expect("POST /api/notes", `{"op":"status","status":"resolved","id":"`+state.ID+`"}`, 200)
	s.expect("GET "+notes, "", 200, `"resolvedBy":"operator"`)
	s.expect("POST "+notes, `{"op":"delete","id":"n_none"}`, 404)
	s.expect("POST "+notes, `{"op":"add","text":"Mine.","qoute":"Dredging"}`, 400, "qoute")
	s.expect("PUT "+notes, "", 404, `"ok":false`, "no route PUT /api/notes")
	s.expect("GET /api/notes", "", 400, "?article=")
	s.expect("GET /api/notes/anchor?article=harbour/tolls&start=0&end=3&version=old", "", 409, "select the words again")
}

func TestServePagesThroughAJournal(t *testing.T) {
	u := newUser(t)
	var log strings.Builder
	for seq := 1; seq <= 150; seq++ {
		fmt.Fprintf(&log, `{"id":"n%05d","ts":"2026-03-03T09:00:00Z","seq":%[1]d,"type":"gate","text":"record %[1]d."}`+"\n", seq)
	}
	u.write("journal/shop/session_notes.jsonl", log.String()+`{"id":"n001`)
	s := u.serve()
	s.expect("GET /journal", "", 200, "record 150.", "record 51.", "from=n00050", "line 151 is torn")
	if older := s.expect("GET /journal?project=shop&from=n00050", "", 200, "record 50.", "record 1."); strings.Contains(older.body, "record 51.") {
		t.Error("the pages overlap")
	}
	s.expect("GET /journal?project=shop&from=n00999", "", 404)

	// Torn lines between two pages are on one of them, and an address outlasts their mending.
	lines := strings.SplitAfter(log.String(), "\n")
	u.write("journal/shop/session_notes.jsonl", strings.Join(slices.Insert(slices.Clone(lines), 50, "{\n", "{\n"), ""))
	s.expect("GET /journal", "", 200, "lines 51 to 52 are torn", "from=n00050&amp;line=50")
	if older := s.expect("GET /journal?from=n00050&line=50", "", 200, "from=n00150&amp;line=152"); strings.Contains(older.body, "torn") {
		t.Error("the torn lines are on two pages")
	}
	u.write("journal/shop/session_notes.jsonl", strings.Join(slices.Delete(lines, 119, 120), ""))
	s.expect("GET /journal?from=n00130&line=132", "", 200, "record 130.")
	s.expect("GET /journal?from=n00120&line=119", "", 200, "record 119.")
}
