package journals

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"fieldnotes/internal/format/journal"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// filled returns the working project's journal in a new store, with count records.
func filled(t testing.TB, count int) Journal {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	ws, err := workspace.Open(workspace.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	j, err := At(ws, "")
	if err != nil {
		t.Fatal(err)
	}
	started, err := j.Init(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var log []byte
	for seq := 1; seq <= count; seq++ {
		_, line := journal.NewRecord(journal.Entry{Type: "decision", Text: fmt.Sprint("choice ", seq)}, started.SessionID, seq, time.Now())
		log = append(append(log, line...), '\n')
	}
	if err := safefile.Replace(j.logPath(), log); err != nil {
		t.Fatal(err)
	}
	return j
}

func TestRecentAndLint(t *testing.T) {
	j := filled(t, 4)
	if recent, err := Recent(t.Context(), j.ws, 2); err != nil || len(recent) != 2 || recent[1].Text != "choice 4" {
		t.Errorf("Recent gave %+v, %v", recent, err)
	}
	log, _ := os.ReadFile(j.logPath())
	if err := os.WriteFile(j.logPath(), []byte(strings.Replace(string(log), "choice 3", "altered", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	if found := Lint(j.ws); len(found) != 1 || found[0].Line != 3 || found[0].Path != j.logPath() {
		t.Errorf("Lint gave %+v", found)
	}
}

func BenchmarkAppend(b *testing.B) {
	for _, count := range []int{10, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			j := filled(b, count)
			for b.Loop() {
				if _, err := j.Append(b.Context(), journal.Entry{Type: "gate", Text: "one more"}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
