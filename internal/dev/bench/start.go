package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/workspace"
)

const startEvent = `{"hook_event_name":"SessionStart","session_id":"bench","source":"startup"}`

// chatStart times the start of a chat with 20,000 kept failures against one with 200.
func (s setting) chatStart() race {
	hook := func(store string) []string { return []string{s.binary, "hook", "claude", "--store", s.path(store)} }
	r := newRace("a chat's start, with 20,000 kept failures", "the same with 200", hook("many"), hook("few"), hookRounds, nil)
	isFilled := false
	r.before = func() (err error) {
		if !isFilled {
			isFilled, err = true, errors.Join(s.keepFailures("many", 20_000), s.keepFailures("few", 200))
		}
		return err
	}
	return r
}

// keepFailures fills a store with so many failures. Each is mended, and the first 50 come back.
func (s setting) keepFailures(store string, count int) error {
	const returning = 50
	if err := os.Mkdir(s.path(store), 0o755); err != nil {
		return err
	}
	ws, err := workspace.Open(workspace.Options{Dir: s.path(store)})
	if err != nil {
		return err
	}
	var events []failures.Event
	for i := range count + returning {
		name := "tool_" + strings.Map(func(digit rune) rune { return digit - '0' + 'g' }, fmt.Sprint(i%count))
		event := failures.Event{Chat: fmt.Sprint(i), At: time.Now().AddDate(0, 0, -10), Dir: s.path("project")}
		failing, mending := event, event
		failing.Command, failing.Exit, failing.Output = name, new(127), "bash: "+name+": command not found"
		mending.Command, mending.Exit = "apt-get install "+name, new(0)
		events = append(events, failing, mending)
	}
	learnt, err := failures.Learn(context.Background(), ws, events)
	if err == nil && learnt.Fixed != count {
		err = fmt.Errorf("%d failures of %d were kept with a remedy", learnt.Fixed, count)
	}
	return err
}
