package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// race times one of our commands against a peer's, turn by turn, so that both meet the same machine.
type race struct {
	task, against string
	ours, theirs  []string
	rounds        int
	// before, if set, runs before each round, untimed, and between before the peer's turn.
	before, between func() error
	// request, if set, is timed in place of ours. The first does not count, since it starts a server.
	request func() error
}

func newRace(task, against string, ours, theirs []string, rounds int, before func() error) race {
	return race{task: task, against: against, ours: ours, theirs: theirs, rounds: rounds, before: before}
}

type figures struct {
	times  []time.Duration
	cpu    time.Duration // of all runs
	peak   int64         // bytes
	output string        // of the last run
}

// run works in dir, and gives each side its standard input. Any of the three may be empty.
func (r race) run(dir, ourInput, theirInput string) (ours, theirs figures, err error) {
	steps := []func() error{
		r.before, func() error { return ours.measure(dir, r.ours, ourInput) },
		r.between, func() error { return theirs.measure(dir, r.theirs, theirInput) },
	}
	if r.request != nil {
		steps[1] = func() error { return ours.time(r.request) }
		_ = r.request() // if it fails for good, the next one says so
	}
	for _, step := range slices.Repeat(steps, r.rounds) {
		if step != nil && err == nil {
			err = step()
		}
	}
	return ours, theirs, err
}

func (f *figures) time(work func() error) error {
	start := time.Now()
	err := work()
	f.times = append(f.times, time.Since(start))
	return err
}

// home is an empty folder, so that the user's own settings and notes are neither timed nor touched.
var home string

func command(words []string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	if needsGo := words[0] == "go" || words[0] == os.Args[0]; !needsGo {
		cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "XDG_CACHE_HOME=")
	}
	return cmd
}

// measure runs a command once more.
func (f *figures) measure(dir string, words []string, input string) error {
	var output bytes.Buffer
	cmd := command(words)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	err := f.time(cmd.Run)
	if noMatch := words[0] == "rg" && cmd.ProcessState.ExitCode() == 1; err != nil && !noMatch {
		return fmt.Errorf("%q: %w\n%s", words, err, &output)
	}
	f.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	f.peak, f.output = max(f.peak, peakMemory(cmd.ProcessState)), output.String()
	return nil
}

func (f figures) median() time.Duration { return slices.Sorted(slices.Values(f.times))[len(f.times)/2] }

func runAll(dir string, commands ...[]string) error {
	for _, command := range commands {
		if err := new(figures).measure(dir, command, ""); err != nil {
			return err
		}
	}
	return nil
}
