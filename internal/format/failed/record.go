// Package failed is the format of a kept failure: what a command printed when it failed, how often
// it has, and what was done before it passed.
package failed

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/text/jsonio"
)

// Version is that of the files that this release writes, and the highest that it reads.
const Version = 1

// Suffix follows the id in the name of a record's file.
const Suffix = ".json"

// State says what has become of a failure.
type State string

// The states.
const (
	Open  State = "open"
	Fixed State = "fixed"
	Flaky State = "flaky"
	Noted State = "noted"
)

// The bounds of one record.
const (
	MostSteps     = 20
	mostSightings = 200
	mostFixers    = 10
)

// How long a record stays after it was last seen or passed.
const (
	ShortLife = 90 * 24 * time.Hour
	LongLife  = 365 * 24 * time.Hour
)

// Summary is what a list tells of a failure.
type Summary struct {
	ID      string `json:"id"`
	Command string `json:"command"`
	// Lines name the failure, and Headline is the most telling of them.
	Lines     []string  `json:"lines"`
	Headline  string    `json:"headline"`
	Count     int       `json:"count"`
	FirstSeen time.Time `json:"first_seen"`
	LastSeen  time.Time `json:"last_seen"`
	State     State     `json:"state"`
	// Steps were taken before it last passed. They stay when it comes back.
	Steps []Step `json:"steps"`
	// Tried are the steps after which it failed again.
	Tried []Step `json:"tried"`
	Note  string `json:"note"`
}

// Failure is all that a person is told of a failure. Command, Lines, Excerpt, Folder and Exit are
// those of the latest time that it was seen.
type Failure struct {
	Summary
	Excerpt string `json:"excerpt"`
	Folder  string `json:"folder"`
	// Exit is nil if the status was hidden.
	Exit *int `json:"exit"`
	// PassedAt is when the command last passed after it.
	PassedAt time.Time `json:"passed_at,omitzero"`
	// FixedAt and FixedIn are when and in which folder it passed after Steps.
	FixedAt time.Time `json:"fixed_at,omitzero"`
	FixedIn string    `json:"fixed_in,omitempty"`
}

// Record is a failure's file.
type Record struct {
	Version int `json:"version"`
	Failure
	// Unseen says that it passed where edits could not be seen, so that having no steps proves nothing.
	Unseen bool `json:"unseen,omitempty"`
	// MadeNote is the id of the note that was made of it, and so has its steps.
	MadeNote string `json:"made_note,omitempty"`
	// Fixers are the latest chats in which it passed.
	Fixers    []string   `json:"fixers,omitempty"`
	Sightings []Sighting `json:"sightings"`
}

// Step is a command, or an edit of a file. The diff of a private or binary file is left out.
type Step struct {
	Command string `json:"command,omitempty"`
	File    string `json:"file,omitempty"`
	Diff    string `json:"diff,omitempty"`
}

// Sighting is one time that a failure was seen. Chat and Call are digests of the ids.
type Sighting struct {
	At     time.Time `json:"at"`
	Folder string    `json:"folder"`
	Chat   string    `json:"chat"`
	Call   string    `json:"call,omitempty"`
	// Learnt says that it was read in a transcript, and Matched that a hook saw it as well.
	Learnt  bool `json:"learnt,omitempty"`
	Matched bool `json:"matched,omitempty"`
}

// ErrNewer matches the error for a record that a later release wrote, which must be left alone.
var ErrNewer = errors.New("a newer fieldnotes wrote it; upgrade to read it")

// IDOf returns the id of the record in a file of this name, if that is a record's name.
func IDOf(name string) (id string, ok bool) {
	const idLength = 12
	id, ok = strings.CutSuffix(name, Suffix)
	return id, ok && len(id) == idLength && strings.Trim(id, "0123456789abcdef") == ""
}

// New returns the record of a failure that has not been seen yet.
func New(id string) *Record {
	summary := Summary{ID: id, State: Open, Lines: []string{}, Steps: []Step{}, Tried: []Step{}}
	return &Record{Version: Version, Failure: Failure{Summary: summary}}
}

// Parse reads the file of the record with that id.
func Parse(id string, data []byte) (*Record, error) {
	r := New(id)
	r.Version = 0
	err := jsonio.Decode(data, r)
	switch {
	case r.Version > Version:
		return nil, fmt.Errorf("its format is version %d: %w", r.Version, ErrNewer)
	case err != nil:
		return nil, err
	case r.Version < 1 || r.ID != id || r.Lines == nil || r.Steps == nil || r.Tried == nil:
		return nil, errors.New("it is not the record of a failure")
	}
	return r, nil
}

// Render returns the record's file.
func (r *Record) Render() ([]byte, error) { return jsonio.MarshalIndent(r, "") }

// Mended returns what is searched of a failure, or nil if it has no remedy. That is a file of its own,
// so that counting a failure does not make every index write.
func (r *Record) Mended() *Record {
	if len(r.Steps) == 0 || len(r.Lines) == 0 {
		return nil
	}
	m := New(r.ID)
	m.State, m.Headline, m.Excerpt, m.FixedAt = Fixed, r.Headline, r.Excerpt, r.FixedAt
	for _, step := range r.Steps {
		m.Steps = append(m.Steps, Step{Command: FirstLine(step.Command), File: step.File})
	}
	return m
}

// See counts a sighting, unless the record has it already.
func (r *Record) See(s Sighting) (isNew bool) {
	if at := slices.IndexFunc(r.Sightings, s.repeats); at >= 0 {
		known := &r.Sightings[at]
		if known.Learnt != s.Learnt {
			known.Matched = true
		}
		if known.Call == "" {
			known.Call = s.Call
		}
		return false
	}
	// The sightings of that time have been dropped, so it may be one of them.
	if s.Learnt && len(r.Sightings) == mostSightings && s.At.Before(r.Sightings[0].At) && !s.At.Before(r.FirstSeen) {
		return false
	}
	if r.Count++; r.Count == 1 || s.At.Before(r.FirstSeen) {
		r.FirstSeen = s.At
	}
	r.LastSeen = later(r.LastSeen, s.At)
	r.Sightings = append(r.Sightings, s)
	slices.SortStableFunc(r.Sightings, func(a, b Sighting) int { return a.At.Compare(b.At) })
	r.Sightings = latest(r.Sightings, mostSightings)
	r.settle()
	return true
}

// repeats goes by the call's id. Some agents give their hooks none, and then the time has to tell.
func (s Sighting) repeats(known Sighting) bool {
	const sameMoment = 2 * time.Minute
	switch {
	case s.Call != "" && known.Call != "":
		return s.Call == known.Call && (s.Chat == known.Chat || s.Learnt || known.Learnt)
	case s.Chat != known.Chat:
		return false
	case s.Learnt && s.At.Equal(known.At):
		return true
	}
	return s.Learnt != known.Learnt && !known.Matched && s.At.Sub(known.At).Abs() < sameMoment
}

// Try adds steps after which it failed again.
func (r *Record) Try(steps []Step) {
	for _, step := range steps {
		if !slices.Contains(r.Tried, step) {
			r.Tried = append(r.Tried, step)
		}
	}
	r.Tried = latest(r.Tried, MostSteps)
}

// Pass is a run of the failed command that passed.
type Pass struct {
	At           time.Time
	Folder, Chat string
	Steps        []Step
	// Unseen says that edits could not be seen.
	Unseen bool
}

// Passed takes the steps of a pass for the remedy, unless it has none or a later one is known.
func (r *Record) Passed(p Pass) {
	if len(p.Steps) > 0 && !p.At.Before(r.FixedAt) {
		r.Steps, r.FixedAt, r.FixedIn = latest(p.Steps, MostSteps), p.At, p.Folder
	}
	if !p.At.Before(r.PassedAt) {
		r.PassedAt, r.Unseen = p.At, p.Unseen
	}
	if !slices.Contains(r.Fixers, p.Chat) {
		r.Fixers = latest(append(r.Fixers, p.Chat), mostFixers)
	}
	r.settle()
}

// Cover names the note that covers the failure, or with "" says that none does.
func (r *Record) Cover(note string) {
	r.Note = note
	r.settle()
}

func (r *Record) settle() {
	switch {
	case r.Note != "":
		r.State = Noted
	case r.PassedAt.Before(r.LastSeen):
		r.State = Open
	case len(r.Steps) > 0 || r.Unseen:
		r.State = Fixed
	default:
		r.State = Flaky
	}
}

// Chats counts the chats and shells that have met the failure.
func (r *Record) Chats() int {
	chats := map[string]bool{}
	for _, s := range r.Sightings {
		chats[s.Chat] = true
	}
	return len(chats)
}

// Cost estimates the effort that has gone into the failure. Meeting it afresh counts most.
func (r *Record) Cost() int {
	const perChat = 5
	return perChat*r.Chats() + r.Count + len(r.Tried)
}

// Touched returns when it was last seen or passed.
func (r *Record) Touched() time.Time { return later(r.LastSeen, r.PassedAt) }

// Expired reports whether the record's time is up.
func (r *Record) Expired(now time.Time) bool {
	if r.State == Fixed || r.State == Noted || len(r.Steps) > 0 {
		return now.Sub(r.Touched()) > LongLife
	}
	return now.Sub(r.Touched()) > ShortLife
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func latest[T any](items []T, most int) []T { return items[max(0, len(items)-most):] }
