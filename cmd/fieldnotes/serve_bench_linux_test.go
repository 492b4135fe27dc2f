package main

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// generatedStore writes the store of `make bench`, and returns the way to make a command on it.
func generatedStore(b *testing.B, notes int) func(args ...string) *exec.Cmd {
	home, store := b.TempDir(), b.TempDir()
	if out, err := exec.Command("go", "run", "fieldnotes/internal/dev/bench", "-generate", strconv.Itoa(notes), "-dir", store).CombinedOutput(); err != nil {
		b.Fatalf("%s%v", out, err)
	}
	return func(args ...string) *exec.Cmd {
		cmd := exec.Command(binary, append([]string{"--store", store}, args...)...)
		cmd.Dir, cmd.Env = home, environment(home)
		return cmd
	}
}

// The two doors take turns, so that other work on the machine slows both alike.
func BenchmarkServeSearchAgainstCLI(b *testing.B) {
	command := generatedStore(b, 10_000)
	s := startServer(b, command("serve"))
	for _, query := range [][2]string{
		{"words", "deadlock timeout"},
		{"paste", "04:10:22 worker[9042]: fatal error: concurrent map writes while closing idle connections\n04:10:22 worker[9042]: failed to read response header: context deadline exceeded"},
	} {
		b.Run(query[0], func(b *testing.B) {
			s := &server{b, s.cmd, s.origin, s.token}
			request := "GET /?q=" + url.QueryEscape(query[1])
			best := s.expect(request, "", 200, "<mark>").hits()[0]
			var served, printed []time.Duration
			for b.Loop() {
				start := time.Now()
				s.expect(request, "", 200, best)
				between := time.Now()
				if out, err := command("search", query[1]).Output(); err != nil || !strings.Contains(string(out), best) {
					b.Fatalf("%s%v", out, err)
				}
				served, printed = append(served, between.Sub(start)), append(printed, time.Since(between))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianMS(served), "http-ms")
			b.ReportMetric(medianMS(printed), "cli-ms")
		})
	}
}

func medianMS(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

// Half of the requests are searches, each for other words.
func BenchmarkServeMemory(b *testing.B) {
	s := startServer(b, generatedStore(b, 1000)("serve"))
	ids := s.expect("GET /?limit=1000", "", 200).hits()
	for b.Loop() {
		for done := 1; done <= 10_000; done++ {
			id := ids[done/4%len(ids)]
			paths := []string{fmt.Sprint("/?q=worker+cannot+open+file+", done), "/notes/" + id, "/?q=" + id, "/review?document=" + id}
			s.expect("GET "+paths[done%len(paths)], "", 200)
			if done == 1000 || done%5000 == 0 {
				b.ReportMetric(residentMiB(b, s.cmd.Process.Pid), fmt.Sprint("MiB-after-", done))
			}
		}
	}
}

func residentMiB(b *testing.B, pid int) float64 {
	var size, resident int
	pages, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err == nil {
		_, err = fmt.Sscan(string(pages), &size, &resident)
	}
	if err != nil {
		b.Fatal(err)
	}
	return float64(resident*os.Getpagesize()) / (1 << 20)
}
