package main

import (
	"bytes"
	"errors"
	"fmt"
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
	// before, if set, runs before each round, untimed.
	before func() error
}

type figures struct {
	times  []time.Duration
	cpu    time.Duration // of all runs
	peak   int64         // bytes
	output string        // of the last run
}

// run works in dir, and gives each side its standard input. Any of the three may be empty.
func (r race) run(dir, ourInput, theirInput string) (ours, theirs figures, err error) {
	for range r.rounds {
		if r.before != nil {
			if err := r.before(); err != nil {
				return ours, theirs, err
			}
		}
		err := errors.Join(ours.measure(dir, r.ours, ourInput), theirs.measure(dir, r.theirs, theirInput))
		if err != nil {
			return ours, theirs, err
		}
	}
	return ours, theirs, nil
}

// measure runs a command once more.
func (f *figures) measure(dir string, command []string, input string) error {
	var output bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	start := time.Now()
	err := cmd.Run()
	f.times = append(f.times, time.Since(start))
	if noMatch := command[0] == "rg" && cmd.ProcessState.ExitCode() == 1; err != nil && !noMatch {
		return fmt.Errorf("%q: %w\n%s", command, err, &output)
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
