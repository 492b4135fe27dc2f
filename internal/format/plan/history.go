package plan

import (
	"fmt"

	"fieldnotes/internal/text/plain"
)

// The history is bounded, since every hook reads the plan's file.
const mostEvents, longestEvent = 200, 500

// Event is one thing that happened to a plan.
type Event struct {
	At Time `json:"at"`
	// By is "agent", "operator", or "work" for what the files and the checks have done.
	By   string `json:"by"`
	Text string `json:"text"`
}

func (a Actor) String() string { return [...]string{"agent", "operator", "work"}[a] }

// record adds an event, which gets its time from Revise.
func (c *Plan) record(by Actor, format string, args ...any) {
	text := plain.Shorten(fmt.Sprintf(format, args...), longestEvent)
	c.History = append(c.History, Event{By: by.String(), Text: text})
	c.History = c.History[max(0, len(c.History)-mostEvents):]
}

// Base is the state of a git tree when the plan was first drawn.
type Base struct {
	Commit string `json:"commit"`
	// Uncommitted digests the files that differed from the commit then.
	Uncommitted Sums `json:"uncommitted,omitempty"`
}

// Sums holds the digests of files, by path. That of a file that is not there is "0".
type Sums map[string]string

// SumsOf returns the digests of some files of a tree.
func SumsOf(paths []string, tree []File) Sums {
	sums := Sums{}
	for _, path := range paths {
		sums[path] = hexSum(0)
	}
	for _, f := range tree {
		if sums[f.Path] != "" {
			sums[f.Path] = hexSum(f.Sum)
		}
	}
	return sums
}
