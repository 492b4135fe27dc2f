package main

import (
	"compress/gzip"
	"database/sql"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const twoFaults = "# Depot\n\n## Mail is late\nrelayd: queue stalled\n\nFix: Flush it.\n\n" +
	"## Disk <b> is full\nstored: quota reached\n\nFix: Empty it.\n"

func TestReleasedIndexIsRefilledEvenWithoutARefresh(t *testing.T) {
	u := newUser(t)
	u.write("notes/depot.md", twoFaults)
	current, released := filepath.Join(u.home, "current.db"), filepath.Join(u.home, "released.db")
	u.env = append(u.env, "FIELDNOTES_INDEX="+current)
	u.finds("quota", "depot")

	packed, err := os.Open("testdata/releases/1/index.db.gz")
	u.must(err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	u.must(err)
	data, err := io.ReadAll(unpacked)
	u.must(err)
	u.must(os.WriteFile(released, data, 0o600))
	// The old index is made to claim this store's very files, so that only the migration can tell that it is stale.
	conn, err := sql.Open("sqlite", released)
	u.must(err)
	_, err = conn.Exec(`ATTACH ? AS current;
		INSERT OR REPLACE INTO meta SELECT * FROM current.meta WHERE key != 'totals';
		CREATE TABLE witness (x)`, current)
	u.must(err)
	u.must(conn.Close())

	u.env = append(u.env, "FIELDNOTES_INDEX="+released)
	out := u.run("", "search", "--json", "--no-refresh", "quota")
	if !strings.Contains(out.stdout, `"fix":"Empty it."`) || out.stderr != "" {
		t.Errorf("%+v", out)
	}
	u.finds("spool")
	if out := u.run("", "reindex", "--full"); out.code != 0 || out.stderr != "" {
		t.Errorf("the migrated index is not sound: %+v", out)
	}
	conn, err = sql.Open("sqlite", released)
	u.must(err)
	if _, err := conn.Exec(`DROP TABLE witness`); err != nil {
		t.Errorf("the index was replaced, not migrated: %v", err)
	}
	u.must(conn.Close())
}

func TestServeLeadsToTheSection(t *testing.T) {
	u := newUser(t)
	u.write("notes/depot.md", twoFaults)
	u.write("../docs/faq.org", "* Tape is stuck\nPull.\n* Fan <i> is loud\nbearing worn\n")
	u.write("config.jsonc", `{"field-notes": {"include": ["../docs"]}}`)
	s := u.serve()
	for query, want := range map[string][2]string{
		"quota":   {"Disk &lt;b&gt; is full</a>", `<h2 id="section">Disk &lt;b&gt; is full`},
		"stalled": {"<span>in Depot</span>", `<h2 id="section">Mail is late`},
		"bearing": {"Fan &lt;i&gt; is loud</a>", `<span id="section"></span>* Fan &lt;i&gt; is loud`},
	} {
		results := s.expect("GET /?q="+query, "", 200, want[0]).body
		link := regexp.MustCompile(`<h2><a href="([^"]+)#section"`).FindStringSubmatch(results)
		if link == nil {
			t.Fatalf("%s has no link to a section\n%s", query, results)
		}
		s.expect("GET "+html.UnescapeString(link[1]), "", 200, want[1])
	}
}
