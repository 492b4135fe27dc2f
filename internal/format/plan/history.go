package plan

import (
	"fmt"
	"slices"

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
	// Boxes are those that it is about. An event with none is about the whole plan.
	Boxes []string `json:"boxes,omitempty"`
	// Anew marks the drawing of a clean plan, whose boxes are not the earlier ones even if their ids are.
	Anew bool `json:"anew,omitempty"`
}

func (a Actor) String() string { return [...]string{"agent", "operator", "work"}[a] }

// record adds an event, which gets its time from Revise.
func (c *Plan) record(by Actor, event Event) {
	event.By, event.Text = by.String(), plain.Shorten(event.Text, longestEvent)
	event.Boxes = slices.DeleteFunc(event.Boxes, func(id string) bool { return id == "" })
	c.History = append(c.History, event)
	c.History = c.History[max(0, len(c.History)-mostEvents):]
}

// recordWork adds what the files or a check have done to a box.
func (c *Plan) recordWork(b *Box, format string, args ...any) {
	c.record(work, Event{Text: fmt.Sprintf(format, args...), Boxes: []string{b.ID}})
}

// HistoryOf returns what has happened to a box, and to the whole plan since it was drawn.
func (c *Plan) HistoryOf(id string) (events []Event) {
	for _, event := range c.History {
		if event.Anew {
			events = nil
		}
		if len(event.Boxes) == 0 || slices.Contains(event.Boxes, id) {
			events = append(events, event)
		}
	}
	return events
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
	if len(paths) == 0 {
		return sums
	}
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
