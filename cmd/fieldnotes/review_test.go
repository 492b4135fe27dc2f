package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

type reviewed struct {
	ID, File string
	Notes    []struct {
		ID      string
		Replies []struct{ Text string }
	}
	NextOffset int `json:"next_offset"`
}

func TestFaultSixteenReviewersAndJournalistsLoseNothing(t *testing.T) {
	u := newUser(t)
	document := u.write("draft.md", "Some text.\n")
	added := result[reviewed](u, "", "review", "add", document, "Discuss.")
	dead := time.Now().Add(-31 * time.Second)
	u.must(os.WriteFile(added.File+".lock", nil, 0o644))
	u.must(os.Chtimes(added.File+".lock", dead, dead))

	const writers, rounds = 16, 3
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			for round := range rounds {
				text := fmt.Sprintf("writer %d, round %d", writer, round)
				for _, args := range [][]string{{"review", "reply", added.ID, text}, {"journal", "append", "--type", "gate", "--text", text}} {
					if out := u.run("", args...); out.code != 0 {
						u.Errorf("%q: %+v", args, out)
					}
				}
			}
		})
	}
	group.Wait()

	said := map[string]int{}
	for _, reply := range result[reviewed](u, "", "review", document).Notes[0].Replies {
		said[reply.Text]++
	}
	for _, record := range result[struct{ Records []struct{ Text string } }](u, "", "journal", "tail", "--limit", "100").Records {
		said[record.Text]++
	}
	for text, count := range said {
		if count != 2 {
			u.Errorf("%q is there %d times, want once in each file", text, count)
		}
	}
	if verified := result[struct{ Total int }](u, "", "journal", "verify"); len(said) != writers*rounds || verified.Total != len(said) {
		u.Errorf("%d texts and %d records, want %d", len(said), verified.Total, writers*rounds)
	}
	if left, _ := os.ReadDir(filepath.Dir(added.File)); len(left) != 1 {
		u.Errorf("left beside the notes: %v", left)
	}
}

func TestReviewListPagesWithinTheReplyLimit(t *testing.T) {
	u := newUser(t)
	document := u.write("draft.md", "Some text.\n")
	want := map[string]bool{}
	for _, size := range []int{5000, 40_000, 5000, 5000, 5000, 5000} {
		want[result[reviewed](u, "", "review", "add", document, strings.Repeat("x", size)).ID] = true
	}
	for offset, more := 0, true; more; more = offset > 0 {
		args := []string{"tool", "review_list", fmt.Sprintf(`{"target":%q,"offset":%d}`, document, offset)}
		if size := len(u.run("", args...).stdout); size > 16_000 {
			u.Errorf("the page at %d has %d bytes", offset, size)
		}
		page := result[reviewed](u, "", args...)
		for _, note := range page.Notes {
			delete(want, note.ID)
		}
		offset = page.NextOffset
	}
	if len(want) > 0 {
		u.Errorf("on no page: %v", want)
	}
}
