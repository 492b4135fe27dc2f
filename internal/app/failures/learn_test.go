package failures

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/workspace"
)

const day = 24 * time.Hour

func newStore(t testing.TB) *workspace.Workspace {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	ws, err := workspace.Open(workspace.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return ws
}

// session fails, is mended and passes.
func session(chat, fault string, at time.Time) (events []Event) {
	for i, command := range []string{"make", "rm cache", "make"} {
		events = append(events, Event{
			Chat: chat, Call: fmt.Sprint(chat, i), At: at.Add(time.Duration(i) * time.Second),
			Dir: "/srv/shop", Command: command, Exit: new(0),
		})
	}
	events[0].Exit, events[0].Output = new(2), "zorbd: error: cannot open "+fault
	return events
}

func learn(t testing.TB, ws *workspace.Workspace, events []Event, want Learnt) {
	t.Helper()
	if got, err := Learn(t.Context(), ws, events); got != want || err != nil {
		t.Fatalf("learnt %+v, %v; want %+v", got, err, want)
	}
}

func TestNothingIsLearntTwiceOrAfterItWasForgotten(t *testing.T) {
	for name, hasCalls := range map[string]bool{"with call ids": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			ws := newStore(t)
			past := session("a", "ledger", time.Now().Add(-time.Minute))
			seen := past[0]
			if seen.At = seen.At.Add(time.Second / 2); !hasCalls {
				seen.Call = ""
			}
			kept, err := Observe(t.Context(), ws, Read(ws, seen))
			if err != nil {
				t.Fatal(err)
			}
			learn(t, ws, past, Learnt{Fixed: 1})
			learn(t, ws, past, Learnt{})
			learn(t, ws, session("older", "ledger", time.Now().Add(-30*day))[:1], Learnt{Failures: 1})
			if r, err := Get(ws, kept.ID); err != nil || r.State != failed.Fixed || r.Count != 2 {
				t.Errorf("it is %+v, %v", r, err)
			}
			if _, err := Forget(t.Context(), ws, kept.ID); err != nil {
				t.Fatal(err)
			}
			learn(t, ws, past, Learnt{})
		})
	}
}

func TestRecordsExpire(t *testing.T) {
	ws, now := newStore(t), time.Now()
	learn(t, ws, append(session("a", "ledger", now), session("b", "socket", now)[0]), Learnt{2, 2, 1})
	for _, c := range []struct{ days, left int }{{89, 2}, {91, 1}, {364, 1}, {366, 0}} {
		ws.Now = func() time.Time { return now.Add(time.Duration(c.days) * day) }
		err := Sweep(t.Context(), ws)
		files, _ := filepath.Glob(filepath.Join(ws.FailuresDir(), "*.json"))
		trails, _ := os.ReadDir(filepath.Join(ws.FailuresDir(), chatsFolder))
		if err != nil || len(files) != c.left || len(trails) > 0 {
			t.Errorf("after %d days: %q, %v, %v", c.days, files, trails, err)
		}
	}
}

func TestTheOldestGoBeyondTheSizeLimit(t *testing.T) {
	ws := newStore(t)
	learn(t, ws, session("a", "ledger", time.Now()), Learnt{1, 1, 1})
	old, yesterday := recordPath(ws.FailuresDir(), "000000000000"), time.Now().Add(-day)
	for _, err := range []error{os.WriteFile(old, nil, 0o600), os.Truncate(old, mostBytes), os.Chtimes(old, yesterday, yesterday)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	learn(t, ws, session("b", "socket", time.Now()), Learnt{1, 1, 1})
	if left, err := ids(ws); len(left) != 2 || left[0] == "000000000000" {
		t.Errorf("left are %q, %v", left, err)
	}
}

func BenchmarkLearn(b *testing.B) {
	var events []Event
	for i := range 3000 {
		events = append(events, session(fmt.Sprint(i/10), fmt.Sprint("ledger_x", i), time.Now().Add(-day))...)
	}
	for b.Loop() {
		learn(b, newStore(b), events, Learnt{3000, 3000, 3000})
	}
}
