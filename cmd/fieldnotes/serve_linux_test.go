package main

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const servedQuery = "worker 77 cannot open spool77: permission denied"

// manyNotes fills a store, and returns the way to make a command on it.
func manyNotes(b *testing.B, count int) func(args ...string) *exec.Cmd {
	home := b.TempDir()
	notes := filepath.Join(home, "store", "notes")
	if err := os.MkdirAll(notes, 0o755); err != nil {
		b.Fatal(err)
	}
	settled := time.Now().Add(-time.Hour) // a file that has only just changed is read again
	for i := range count {
		file := filepath.Join(notes, fmt.Sprint("n", i, ".md"))
		text := fmt.Sprintf("# Worker %d stalls\n\nworker %[1]d cannot open spool%[1]d: error %d\n\n## Fix\n%s", i, i%97, strings.Repeat(fmt.Sprintf("Restart unit%d. ", i%500), 40))
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil || os.Chtimes(file, settled, settled) != nil {
			b.Fatal("cannot write ", file, err)
		}
	}
	return func(args ...string) *exec.Cmd {
		cmd := exec.Command(binary, append([]string{"--store", filepath.Dir(notes)}, args...)...)
		cmd.Dir, cmd.Env = home, environment(home)
		return cmd
	}
}

// The two doors take turns, so that other work on the machine slows both alike.
func BenchmarkServeSearchAgainstCLI(b *testing.B) {
	command := manyNotes(b, 10_000)
	s := startServer(b, command("serve"))
	request := func() { s.expect("GET /?q="+url.QueryEscape(servedQuery), "", 200, "Worker 77 stalls") }
	request()
	request()
	var served, printed time.Duration
	for b.Loop() {
		start := time.Now()
		request()
		between := time.Now()
		if out, err := command("search", servedQuery).Output(); err != nil || !strings.Contains(string(out), "Worker 77 stalls") {
			b.Fatalf("%s%v", out, err)
		}
		served, printed = served+between.Sub(start), printed+time.Since(between)
	}
	b.ReportMetric(served.Seconds()*1000/float64(b.N), "http-ms")
	b.ReportMetric(printed.Seconds()*1000/float64(b.N), "cli-ms")
}

func BenchmarkServeMemory(b *testing.B) {
	s := startServer(b, manyNotes(b, 1000)("serve"))
	routes := []string{"GET /?q=cannot+open+spool%d", "GET /notes/n%d", "GET /?q=unit%d", "GET /review?document=n%d"}
	for b.Loop() {
		for done := 1; done <= 10_000; done++ {
			s.expect(fmt.Sprintf(routes[done%len(routes)], done%997), "", 200)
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
