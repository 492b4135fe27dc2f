package main

import (
	"bytes"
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
	median time.Duration
	peak   int64 // bytes
}

func (r race) run() (ours, theirs figures, err error) { return r.runOn("", "") }

// runOn gives each side its standard input.
func (r race) runOn(ourInput, theirInput string) (ours, theirs figures, err error) {
	var times [2][]time.Duration
	for range r.rounds {
		if r.before != nil {
			if err := r.before(); err != nil {
				return ours, theirs, err
			}
		}
		for side, result := range []*figures{&ours, &theirs} {
			took, peak, err := timedOn([]string{ourInput, theirInput}[side], [][]string{r.ours, r.theirs}[side])
			if err != nil {
				return ours, theirs, err
			}
			times[side] = append(times[side], took)
			slices.Sort(times[side])
			*result = figures{times[side][len(times[side])/2], max(result.peak, peak)}
		}
	}
	return ours, theirs, nil
}

func timed(command []string) (took time.Duration, peak int64, err error) { return timedOn("", command) }

func timedOn(input string, command []string) (took time.Duration, peak int64, err error) {
	var output bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	start := time.Now()
	err = cmd.Run()
	took = time.Since(start)
	if noMatch := command[0] == "rg" && cmd.ProcessState.ExitCode() == 1; err != nil && !noMatch {
		return 0, 0, fmt.Errorf("%q: %w\n%s", command, err, &output)
	}
	return took, peakMemory(cmd.ProcessState), nil
}
