package main

import (
	"fmt"
	"html"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"fieldnotes/internal/format/journal"
)

// journalLines returns the lines of records numbered first to last, whose texts name the branch.
func journalLines(branch string, first, last int) (lines []string) {
	for seq := first; seq <= last; seq++ {
		entry := journal.Entry{Type: "decision", Text: fmt.Sprintf("%s%dx", branch, seq)}
		_, line := journal.NewRecord(entry, "session", seq, time.Unix(1_800_000_000, 0))
		lines = append(lines, string(line)+"\n")
	}
	return lines
}

func (u *user) writeJournal(lines []string) {
	path := result[struct{ Path string }](u, "", "journal", "init").Path
	u.must(os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644))
}

func TestMergedJournalShowsEachRecordOnce(t *testing.T) {
	u := newUser(t)
	ours, theirs := journalLines("ours", 11, 70), journalLines("theirs", 11, 80)
	u.writeJournal(slices.Concat(journalLines("base", 1, 10), ours, theirs))
	s := u.serve()
	shown := map[string]int{}
	for path, pages := "/journal", 0; path != "" && pages < 5; pages++ {
		page := s.expect("GET "+path, "", 200).body
		for _, text := range regexp.MustCompile(`"said">(\w+)<`).FindAllStringSubmatch(page, -1) {
			if shown[text[1]]++; shown[text[1]] > 1 {
				t.Fatalf("%s is shown twice", text[1])
			}
		}
		path = ""
		if older := regexp.MustCompile(`href="([^"]+)">Older`).FindStringSubmatch(page); older != nil {
			path = html.UnescapeString(older[1])
		}
	}
	if len(shown) != 140 {
		t.Errorf("%d of 140 records are shown", len(shown))
	}
	for _, text := range []string{"ours20x", "theirs20x"} {
		link := regexp.MustCompile(`<h2><a href="([^"]+)"`).FindStringSubmatch(s.expect("GET /?q="+text, "", 200).body)
		page := s.expect("GET "+html.UnescapeString(link[1]), "", 200).body
		chosen := regexp.MustCompile(`(?s)chosen">.*?"said">(\w+)<`).FindAllStringSubmatch(page, -1)
		if len(chosen) != 1 || chosen[0][1] != text {
			t.Errorf("the hit for %s opens %q", text, chosen)
		}
	}
	s.expect("GET /journal", "", 200, "as they do after a merge")
}

func TestChangedAndMissingRecordsShowEverywhere(t *testing.T) {
	u := newUser(t)
	lines := slices.Delete(journalLines("text", 1, 6), 1, 3)
	lines[2] = strings.Replace(lines[2], "text5x", "forged", 1)
	u.writeJournal(lines)
	const changed, missing = "changed after it was written", "n00002 to n00003 are missing before it"
	for _, command := range []string{
		"journal tail", "journal summary", "journal export", "journal log", "journal log --json", "brief",
	} {
		out := u.run("", strings.Fields(command)...)
		if out.code != 0 || !strings.Contains(out.stdout, changed) || !strings.Contains(out.stdout, missing) {
			t.Errorf("%s: %+v", command, out)
		}
	}
	if out := u.run("", "journal", "tail", "--limit", "1"); strings.Contains(out.stdout+out.stderr, "verify") {
		t.Errorf("the sound last record has a warning: %+v", out)
	}
	for text, status := range map[string]string{"forged": "changed", "text6x": ""} {
		if hits := result[struct{ Notes []struct{ Status string } }](u, "", "search", text).Notes; hits[0].Status != status {
			t.Errorf("the hit for %s has the status %q", text, hits[0].Status)
		}
	}
	u.serve().expect("GET /journal", "", 200, changed, missing)
}
