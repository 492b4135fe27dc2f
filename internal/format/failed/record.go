// Package failed is the format of a kept failure: what a command printed when it failed, how often
// it has, and what mended it. It has the rules for what counts as a remedy, and when one is fit to offer.
package failed

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/text/jsonio"
)

// Version is that of the files that this release writes, and the highest that it reads.
const Version = 2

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
)

// How long a record stays after it was last seen or passed.
const (
	MinorLife = 14 * 24 * time.Hour
	ShortLife = 90 * 24 * time.Hour
	LongLife  = 365 * 24 * time.Hour
)

// longPause is the pause after which a shell or chat counts as another.
const longPause = 12 * time.Hour

// Summary is what a list tells of a failure.
type Summary struct {
	ID      string `json:"id"`
	Command string `json:"command"`
	// Lines name the failure, and Headline is the error among them.
	Lines     []string  `json:"lines"`
	Headline  string    `json:"headline"`
	Count     int       `json:"count"`
	FirstSeen time.Time `json:"first_seen"`
	LastSeen  time.Time `json:"last_seen"`
	State     State     `json:"state"`
	// Steps are those of its best remedy, and stay when it comes back. If that is a correction, they
	// are the command that worked, and Change is what differs.
	Steps  []Step  `json:"steps"`
	Change *Change `json:"change,omitempty"`
	// Tried are the steps after which it failed again.
	Tried []Step `json:"tried"`
	Note  string `json:"note"`
	// Minor marks work in progress and typos.
	Minor bool `json:"minor,omitempty"`
}

// Failure is all that a person is told of a failure. Command, Lines, Excerpt, Folder and Exit are
// those of the latest time that it was seen.
type Failure struct {
	Summary
	Excerpt string `json:"excerpt"`
	Folder  string `json:"folder"`
	// Exit is nil if the status was hidden.
	Exit *int `json:"exit"`
	// Fingerprint is the name under which a note's verdict on it is stored.
	Fingerprint string `json:"fingerprint,omitempty"`
	// PassedAt is when the error last went.
	PassedAt time.Time `json:"passed_at,omitzero"`
	// FixedAt and FixedIn are when and in which folder it passed after Steps.
	FixedAt time.Time `json:"fixed_at,omitzero"`
	FixedIn string    `json:"fixed_in,omitempty"`
	// Remedies are rivals, the best first.
	Remedies []*Remedy `json:"remedies,omitempty"`
}

// Record is a failure's file.
type Record struct {
	Version int `json:"version"`
	Failure
	// Unseen says that something may have changed before it passed, so that having no steps does not make it flaky.
	Unseen bool `json:"unseen,omitempty"`
	// MadeNote is the id of the note that was made of it, and so has its steps.
	MadeNote  string     `json:"made_note,omitempty"`
	Sightings []Sighting `json:"sightings"`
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
	case r.Version < 1 || r.ID != id || r.Lines == nil || r.Steps == nil || r.Tried == nil,
		slices.ContainsFunc(r.Remedies, func(m *Remedy) bool { return m == nil }):
		return nil, errors.New("it is not the record of a failure")
	case r.Version == 1:
		r.upgrade(data)
	}
	return r, nil
}

// upgrade reads version 1, which had one list of steps, and named a record by its fingerprint.
func (r *Record) upgrade(data []byte) {
	var old struct{ Fixers []string }
	_ = json.Unmarshal(data, &old) // without them, no chat is known to have mended it
	r.Version, r.Fingerprint = Version, r.ID
	if len(r.Steps) > 0 {
		vote := Vote{Chat: strings.Join(latest(old.Fixers, 1), ""), At: later(r.FixedAt, r.FirstSeen), Result: Worked}
		r.Remedies = []*Remedy{{Steps: r.Steps, Folder: r.FixedIn, Votes: []Vote{vote}}}
	}
}

// Render returns the record's file.
func (r *Record) Render() ([]byte, error) { return jsonio.MarshalIndent(r, "") }

// Mended returns what is searched of a failure, or nil if it has no remedy. That is a file of its own,
// so that counting a failure does not make every index write.
func (r *Record) Mended() *Record {
	best := r.Best()
	if best == nil || best.Minor {
		return nil
	}
	m := New(r.ID)
	m.State, m.Headline, m.Excerpt, m.FixedAt, m.Change = Fixed, r.Headline, r.Excerpt, best.HelpedAt(), best.Change
	for _, step := range best.Steps {
		if file := step.Edited(); file != "" {
			step = Step{File: file}
		}
		m.Steps = append(m.Steps, step)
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
	r.Count++
	if r.Count == 1 || s.At.Before(r.FirstSeen) {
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

// Passed notes that the error went. changed says that something may have changed since it was seen.
func (r *Record) Passed(at time.Time, changed bool) {
	if !at.Before(r.PassedAt) {
		r.PassedAt, r.Unseen = at, changed
	}
	r.settle()
}

// Cover names the note that covers the failure, or with "" says that none does.
func (r *Record) Cover(note string) {
	r.Note = note
	r.settle()
}

// settle derives the summary from the remedies.
func (r *Record) settle() {
	r.rank()
	r.Steps, r.Change, r.FixedAt, r.FixedIn = []Step{}, nil, time.Time{}, ""
	if len(r.Remedies) > 0 {
		best := r.Remedies[0]
		r.Steps, r.Change, r.FixedAt, r.FixedIn = best.Steps, best.Change, best.HelpedAt(), best.Folder
		// If the error was work in progress once, so most likely is an edit of the file that it points into.
		isEdit := best.Tie == Named && !slices.ContainsFunc(best.Steps, func(step Step) bool { return step.File == "" })
		r.Minor = best.Minor || isEdit && slices.ContainsFunc(r.Remedies, func(m *Remedy) bool { return m.Minor })
	}
	r.Minor = r.Minor && r.Note == ""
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

// Chats counts the chats and shells that have met the failure in the folders that count.
func (r *Record) Chats(counts func(folder string) bool) (n int) {
	seen := map[string]time.Time{}
	for _, s := range r.Sightings {
		if !counts(s.Folder) {
			continue
		}
		if s.At.Sub(seen[s.Chat]) > longPause {
			n++
		}
		seen[s.Chat] = s.At
	}
	return n
}

// Anywhere makes Chats count every folder.
func Anywhere(string) bool { return true }

// Touched returns when it was last seen or passed.
func (r *Record) Touched() time.Time { return later(r.LastSeen, r.PassedAt) }

// Life returns how long the record stays after it was Touched.
func (r *Record) Life() time.Duration {
	switch {
	case r.Minor:
		return MinorLife
	case r.State == Fixed || r.State == Noted || len(r.Steps) > 0:
		return LongLife
	}
	return ShortLife
}

// Expired reports whether the record's time is up.
func (r *Record) Expired(now time.Time) bool { return now.Sub(r.Touched()) > r.Life() }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func latest[T any](items []T, most int) []T { return items[max(0, len(items)-most):] }
