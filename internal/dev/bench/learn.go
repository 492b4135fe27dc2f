package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"fieldnotes/internal/dev/labelled"
	"fieldnotes/internal/dev/transcripts"
)

// runLearn times `failures learn` on generated transcripts of so many megabytes.
func runLearn(binary string, megabytes int) error {
	dir, err := os.MkdirTemp("", "fieldnotes-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s := setting{binary, dir}
	// In a process of its own: a child's peak memory is never reported below its parent's.
	generate := []string{os.Args[0], "-transcripts", fmt.Sprint(megabytes), "-dir", s.path("home")}
	if err := runAll("", generate); err != nil {
		return err
	}
	learn := s.fieldnotes("failures", "learn", "--from", s.path("home"))
	rg := []string{"rg", "-c", "--hidden", "Exit code", s.path("home")}
	fmt.Println("| Transcripts | fieldnotes | Peak memory | `rg -c` | Ratio | In processor time |")
	fmt.Println("|---|---:|---:|---:|---:|---:|")
	emptyStore := func() error { return errors.Join(os.RemoveAll(s.path("store")), os.Mkdir(s.path("store"), 0o755)) }
	var report string
	for _, trial := range []race{
		{task: "all new", ours: learn, theirs: rg, rounds: 3, before: emptyStore},
		{task: "nothing new", ours: learn, theirs: rg, rounds: 3},
	} {
		ours, theirs, err := trial.run("", "", "")
		if err != nil {
			return err
		}
		report += ours.output
		fmt.Printf("| %d MB, %s | %s | %d MB | %s | %.1f | %.1f |\n", megabytes, trial.task, readable(ours.median()),
			ours.peak/1e6, readable(theirs.median()), ours.median().Seconds()/theirs.median().Seconds(),
			ours.cpu.Seconds()/theirs.cpu.Seconds())
	}
	fmt.Print("\n", report)
	if !strings.Contains(report, "failures list") || strings.Contains(report, "Skipped") {
		return errors.New("learn found no failure or skipped records, so its time means nothing")
	}
	return nil
}

// writeTranscripts gives the agents chats of about 0.7 MB in turn. Each mends three labelled faults,
// and between the steps reads files of Go's source, talks and runs commands that pass.
func writeTranscripts(home string, megabytes int) error {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	sources, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src/*/*.go"))
	var sessions [][]labelled.Step
	for _, f := range labelled.Faults() {
		if f.Session != nil {
			sessions = append(sessions, f.Session)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	text := func(most int) string {
		data, _ := os.ReadFile(sources[random.IntN(len(sources))]) // one that cannot be read is only shorter
		return string(data[:min(len(data), most)])
	}
	for n, written := 0, 0; written < megabytes*1e6; n++ {
		chat := transcripts.Chat{
			Agent: transcripts.Agents[n%len(transcripts.Agents)], ID: fmt.Sprintf("chat%05d", n),
			Dir: fmt.Sprint("/srv/project", n%20),
			At:  time.Now().AddDate(0, -2, 0).Add(time.Duration(n) * 30 * time.Minute),
		}
		lines := []string{chat.Start()}
		for range 3 {
			for _, step := range sessions[random.IntN(len(sessions))] {
				look := labelled.Step{Sh: fmt.Sprintf("grep -rn name%d . | head -50", n), Output: text(3000)}
				lines = append(lines, chat.Say(text(1500)), chat.Read("a.go", text(30_000)),
					chat.Read("b.go", text(30_000)), chat.Step(look), chat.Step(step))
			}
		}
		size, err := writeLines(filepath.Join(home, chat.Path()), lines, chat.At)
		if err != nil {
			return err
		}
		written += size
	}
	return nil
}

func writeLines(path string, lines []string, modified time.Time) (size int, err error) {
	data := []byte(strings.Join(lines, ""))
	err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
	return len(data), errors.Join(err, os.Chtimes(path, modified, modified))
}
