package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

type planBox struct {
	ID, Status, Note string
	CheckExit        *int `json:"check_exit"`
}

type planView struct {
	Revision   int
	Boxes      []planBox
	UserEdits  []string `json:"user_edits"`
	NextOffset int      `json:"next_offset"`
}

func (u *user) draw(boxes ...string) {
	u.Helper()
	result[struct{}](u, `{"title":"Plan","boxes":[`+strings.Join(boxes, ",")+`]}`, "tool", "canvas_draw", "-")
}

func TestFaultOperatorAndTwoAgentsLoseNoEdit(t *testing.T) {
	const rounds = 12
	u := newUser(t)
	u.draw(`{"id":"a","label":"A"}`)
	var mu sync.Mutex
	var heard, said []string
	run := func(args ...string) {
		out := u.run("", append(args, "--json")...)
		var view planView
		if err := json.Unmarshal([]byte(out.stdout), &view); err != nil || out.code != 0 {
			t.Errorf("%q: %v", args, out)
		}
		mu.Lock()
		defer mu.Unlock()
		heard = append(heard, view.UserEdits...)
	}
	var all sync.WaitGroup
	for agent := range 2 {
		all.Go(func() {
			for i := range rounds {
				run("tool", "canvas_update", fmt.Sprintf(`{"ops":[{"op":"add","box":{"id":"b%d-%d","label":"B"}}]}`, agent, i))
				run("tool", "canvas_get")
			}
		})
	}
	for i := range rounds {
		run("canvas", "note", "a", fmt.Sprintf("%02d", i))
		said = append(said, fmt.Sprintf("Note on box a: %02d", i))
	}
	all.Wait()
	run("tool", "canvas_get")
	view := result[planView](u, "", "canvas")
	if slices.Sort(heard); !slices.Equal(heard, said) || len(view.Boxes) != 1+2*rounds || view.Revision != 1+3*rounds {
		t.Errorf("%d boxes at revision %d; the agents heard %q", len(view.Boxes), view.Revision, heard)
	}
}

func TestFaultLargePlanComesInRepliesThatFit(t *testing.T) {
	const count, notes = 400, 8
	u := newUser(t)
	var boxes []string
	for i := range count {
		boxes = append(boxes, fmt.Sprintf(`{"id":"%060d","label":"%0200d","files":["f%[1]d"],"check":"true"}`, i, i))
	}
	call := func(tool, input string, into any) {
		t.Helper()
		out := u.run(input, "tool", tool, "-")
		if out.code != 0 || len(out.stdout) > 16_000 {
			t.Fatalf("%s: exit %d with %d bytes: %.200s", tool, out.code, len(out.stdout), out.stdout)
		}
		u.must(json.Unmarshal([]byte(out.stdout), into))
	}
	call("canvas_draw", `{"title":"Plan","boxes":[`+strings.Join(boxes, ",")+`]}`, &struct{}{})
	call("canvas_update", fmt.Sprintf(`{"ops":[{"op":"rename","id":"%060d","label":"x"}]}`, 0), &struct{}{})
	for i := range notes {
		result[struct{}](u, "", "canvas", "note", fmt.Sprintf("%060d", i), strings.Repeat("n", 2900))
	}
	for _, tool := range []string{"canvas_get", "canvas_next"} {
		seen, edits := 0, 0
		for offset := 0; seen == 0 || offset > 0; {
			var page struct {
				planView
				Ready []json.RawMessage
			}
			call(tool, fmt.Sprintf(`{"offset":%d}`, offset), &page)
			if seen += len(page.Boxes); tool == "canvas_next" {
				seen += len(page.Ready)
			}
			offset, edits = page.NextOffset, edits+len(page.UserEdits)
		}
		if seen != count || tool == "canvas_get" && edits != notes {
			t.Errorf("%s gave %d boxes and %d edits", tool, seen, edits)
		}
	}
}

func TestCanvasToolsAreBrief(t *testing.T) {
	size, count := 0, 0
	for _, tool := range result[struct{ Tools []json.RawMessage }](newUser(t), "", "tool").Tools {
		if strings.HasPrefix(string(tool), `{"name":"canvas_`) {
			size, count = size+len(tool), count+1
		}
	}
	if count != 4 || size >= 4000 {
		t.Errorf("%d tools take %d bytes", count, size)
	}
}

// BenchmarkCanvasAgainstGitStatus runs both programs by turns on one unchanged tree of 50,000
// files, all of them in boxes that have passed, and reports the medians.
func BenchmarkCanvasAgainstGitStatus(b *testing.B) {
	home, root := b.TempDir(), b.TempDir()
	run := func(program string, args ...string) time.Duration {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = root, environment(home)
		start := time.Now()
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%s %q: %v\n%s", program, args, err, out)
		}
		return time.Since(start)
	}
	write := func(name, content string) {
		path := filepath.Join(root, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // the write reports it
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	for i := range 50_000 {
		write(fmt.Sprintf("part%d/pkg%d/file%d.go", i/5000, i/25, i), strings.Repeat(fmt.Sprintln("// line", i%100), 50))
	}
	write(".gitignore", "*.o\n*.log\n*.tmp\n.env\n/bin/\n/dist/\nnode_modules/\n__pycache__/\n*.py[cod]\ndocs/**/*.html\n")
	time.Sleep(time.Second) // git rereads the files that are as new as its index
	run("git", "init", "-q")
	run("git", "add", ".")
	run("git", "-c", "gc.auto=0", "commit", "-qm", "all")
	var boxes []string
	for i := range 10 {
		boxes = append(boxes, fmt.Sprintf(`{"id":"b%d","label":"B","files":["part%[1]d/%s"],"check":"true"}`, i, []string{"**", "**/*.go"}[i%2]))
	}
	drawing := run(binary, "tool", "canvas_draw", `{"title":"Plan","boxes":[`+strings.Join(boxes, ",")+`]}`)
	for i := range boxes {
		run(binary, "canvas", "check", fmt.Sprint("b", i))
	}
	var ours, gits []time.Duration
	for b.Loop() {
		ours, gits = append(ours, run(binary, "canvas", "--json")), append(gits, run("git", "status"))
	}
	median := func(times []time.Duration) float64 { slices.Sort(times); return times[len(times)/2].Seconds() * 1000 }
	b.ReportMetric(median(ours), "canvas-ms")
	b.ReportMetric(median(gits), "git-ms")
	b.ReportMetric(median(ours)/median(gits), "ratio")
	b.ReportMetric(drawing.Seconds()*1000, "draw-ms")
}
