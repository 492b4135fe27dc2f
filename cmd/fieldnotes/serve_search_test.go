package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// hits returns the ids of the notes on a page of results.
func (r webReply) hits() (ids []string) {
	for _, link := range regexp.MustCompile(`<h2><a href="/notes/([^"]+)"`).FindAllStringSubmatch(r.body, -1) {
		ids = append(ids, link[1])
	}
	return ids
}

// first fails unless text finds this note first, both from an address and as the page's script
// sends it. An empty id stands for no hit.
func (s *server) first(text, id string) (reply webReply) {
	s.tb.Helper()
	query := "q=" + url.QueryEscape(text)
	for _, reply = range []webReply{s.ask("GET /?"+query, ""), s.ask("POST /", query, "Content-Type: application/x-www-form-urlencoded")} {
		if got := append(reply.hits(), "")[0]; reply.StatusCode != 200 || got != id {
			s.tb.Errorf("%s %.80q: status %d, found %q, want %q", reply.Request.Method, text, reply.StatusCode, got, id)
		}
	}
	return reply
}

func TestServeTakesAnyTextAsAQuery(t *testing.T) {
	u := newUser(t)
	texts := []string{"mail-relay refused", "relayd: bind failed", "--dry-run", "4.7.12", "max_spool_bytes", `bad key name="spool`, "C++", "a&b=100%", "<td>"}
	for i, text := range texts {
		u.write(fmt.Sprintf("notes/n%c.md", 'a'+i), "It said "+text+" again.\n")
	}
	u.write("notes/zh.md", "重启nginx后证书过期\n")
	u.write("notes/ru.md", "Очередь: учётная запись, réseau\n")
	s := u.serve()
	for i, text := range texts {
		s.first(text, fmt.Sprintf("n%c", 'a'+i))
	}
	for text, id := range map[string]string{"证书": "zh", "nginx": "zh", "очередь": "ru", "учетная": "ru", "reseau": "ru", "\xff\xfe\xfd": "", "zebra\x00": ""} {
		s.first(text, id)
	}
	s.expect("GET /?q=reseau", "", 200, "<mark>réseau</mark>")
}

func TestServeIsSureOnlyOfTheSameFault(t *testing.T) {
	u := newUser(t)
	const paste, sure = "Mar 03 04:10:22 box2 relayd[9042]: spool lock held by pid 8777", "This looks like it"
	u.write("notes/printer.md", "printer held by customs\n")
	s := u.serve()
	if reply := s.expect("GET /?q="+url.QueryEscape(paste), "", 200); strings.Contains(reply.body, sure) {
		t.Error("sure of the printer")
	}
	u.write("notes/lock.md", "relayd: spool lock held by pid 311\n")
	if reply := s.first("starting up\r\n"+paste+"\r\n", "lock"); !strings.Contains(reply.body, sure) {
		t.Error("not sure of the lock")
	}
}

func TestServeFiltersByTagsHoweverTheyAreWritten(t *testing.T) {
	u := newUser(t)
	for id, tags := range map[string]string{"a": "mail, tls", "b": "[mail, tls]", "c": "\n  - mail\n  - tls", "d": "mail"} {
		u.write("notes/"+id+".md", "---\ntags: "+tags+"\n---\nText.\n")
	}
	s := u.serve()
	for _, filter := range []string{"tag=mail,+tls", "tag=mail&tag=tls"} {
		if got := slices.Sorted(slices.Values(s.ask("GET /?"+filter, "").hits())); !slices.Equal(got, []string{"a", "b", "c"}) {
			t.Errorf("%s found %q", filter, got)
		}
	}
}

func TestServeAgreesWithTheDisk(t *testing.T) {
	u := newUser(t)
	index := filepath.Join(u.home, "index.db")
	u.env = append(u.env, "FIELDNOTES_INDEX="+index)
	file := u.write("notes/a.md", "port 2525\n")
	u.must(os.Symlink(".", filepath.Join(u.store, "notes", "loop")))
	s := u.serve()
	if got := s.first("2525", "a").hits(); len(got) != 1 {
		t.Errorf("through a loop of links, found %q", got)
	}

	before, err := os.Stat(file)
	u.must(err)
	u.write("notes/a.md", "port 2626\n")
	u.must(os.Chtimes(file, before.ModTime(), before.ModTime()))
	s.first("2626", "a")
	s.first("2525", "")

	u.must(os.Rename(u.write("notes/a.tmp", "saved by an editor\n"), file))
	s.first("editor", "a")
	s.expect("GET /notes/a", "", 200, "saved by an editor")

	renamed := filepath.Join(u.store, "notes", "b.md")
	u.must(os.Rename(file, renamed))
	s.first("editor", "b")

	u.must(os.WriteFile(index, []byte(strings.Repeat("junk", 9000)), 0o600))
	s.first("editor", "b")
	u.must(os.Remove(index))
	s.first("editor", "b")

	u.must(os.Remove(renamed))
	s.first("editor", "")
	u.must(os.RemoveAll(u.store))
	s.expect("GET /?q=editor", "", 404, "does not exist")
}

func TestServeSearchesWhileCommandsWrite(t *testing.T) {
	u := newUser(t)
	s := u.serve()
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			if out := u.run("", "new", "--title", fmt.Sprint("Spool fault ", i), "--summary", "It jams"); out.code != 0 {
				t.Errorf("%+v", out)
			}
		})
		writers.Go(func() { s.expect("GET /?q=spool", "", 200) })
	}
	writers.Wait()
	if got := s.ask("GET /?q=spool", "").hits(); len(got) != 8 {
		t.Errorf("found %q", got)
	}
}

func TestServeCapsAPageOfResults(t *testing.T) {
	u := newUser(t)
	for i := range 299 {
		u.write(fmt.Sprintf("notes/n%d.md", i), "the spool jams\n")
	}
	u.write("notes/huge.md", strings.Repeat("spool jams ", 100_000))
	s := u.serve()
	if reply := s.expect("GET /?q=spool", "", 200, "Show more", "10 of 300"); len(reply.hits()) != 10 {
		t.Errorf("found %q", reply.hits())
	}
	if reply := s.expect("GET /?q=spool&limit=1000", "", 200); len(reply.hits()) != 300 || len(reply.body) > 300_000 {
		t.Errorf("%d hits in %d bytes", len(reply.hits()), len(reply.body))
	}
	s.expect("GET /?q=spool&limit=1001", "", 400, "1 to 1000")
}
