// Package plan is a plan of boxes whose status follows the work: its file and its rules.
//
// Whatever the two sides do, in whatever order, three things hold:
//
//   - Every changed file is in sight: a box names it, or a drift has it.
//   - Each of the operator's edits reaches the agent, and only once. Both are told if too many wait.
//   - Taking back an adoption restores what it changed, and undoes nothing that came after it.
//
// A method that returns an error may leave the plan half changed; the caller then discards it.
package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/plain"
)

// Kind says what a box stands for.
type Kind string

// The kinds of box.
const (
	Component Kind = "component"
	Question  Kind = "question"
	Note      Kind = "note"
	Drift     Kind = "drift"
)

// Status is how far a box has come.
type Status string

// The statuses.
const (
	Todo   Status = "todo"
	Doing  Status = "doing"
	Done   Status = "done"
	Failed Status = "failed"
)

func (s Status) valid() bool { return s == Todo || s == Doing || s == Done || s == Failed }

// Plan is one chat's plan.
type Plan struct {
	ID       string `json:"id"`
	Session  string `json:"session"`
	Title    string `json:"title"`
	Root     string `json:"root"`
	Boxes    []*Box `json:"boxes"`
	Revision int    `json:"revision"`
	Created  Time   `json:"created"`
	Updated  Time   `json:"updated"`
	// Edits are the operator's edits that the agent has not read, oldest first.
	Edits []string `json:"edits"`
	// Drift is the number in the id of the last drift box.
	Drift int `json:"drift"`
	// DroppedChecks holds, by box, the checks that redraws left out before they had passed. It is our addition.
	DroppedChecks map[string]string `json:"dropped_checks,omitempty"`
	// HomeRoot is where the plan goes back to from a git worktree into which it has followed a chat. It is ours too.
	HomeRoot string `json:"home_root,omitempty"`
	// DroppedEdits counts the unread edits for which Edits had no room. It and the keys below are ours too.
	DroppedEdits int `json:"dropped_edits,omitempty"`
	// Drifted is where version 2 kept what the files of each drift held before. It is read into Changed.
	Drifted map[string]Sums `json:"drifted,omitempty"`
	// Adoptions are the drifts that were adopted.
	Adoptions map[string]Adoption `json:"adoptions,omitempty"`
	Base      *Base               `json:"base,omitempty"`
	History   []Event             `json:"history,omitempty"`
	// Changed is kept apart from the file. It is nil until the first look, unless the caller has set it.
	Changed Changed `json:"-"`

	unknown map[string]json.RawMessage
}

// Box is one step of a plan. The keys after "y" are our additions to Nodecode's.
type Box struct {
	ID          string   `json:"id"`
	Label       string   `json:"label"`
	Kind        Kind     `json:"kind"`
	Files       []string `json:"files"`
	Check       string   `json:"check"`
	After       []string `json:"after"`
	Status      Status   `json:"status"`
	Removed     bool     `json:"removed"`
	Writes      int      `json:"writes"`
	Written     []string `json:"written"`
	CheckExit   *int     `json:"check_exit"`
	CheckOutput string   `json:"check_output"`
	Options     []string `json:"options"`
	Answer      string   `json:"answer"`
	Note        string   `json:"note"`
	RevertAsked bool     `json:"revert_asked"`
	X           *float64 `json:"x"`
	Y           *float64 `json:"y"`

	// Pass digests the root, the check and the content of the files on which the check passed.
	Pass string `json:"pass,omitempty"`
	// Flag says how the agent got round a failing check or the operator's word, until the operator accepts it.
	Flag string `json:"flag,omitempty"`
	// RemovedByAgent marks the only removals that the agent may take back.
	RemovedByAgent bool `json:"removed_by_agent,omitempty"`
	// AnsweredByAgent marks the only answers that the agent may change.
	AnsweredByAgent bool `json:"answered_by_agent,omitempty"`
	// AddedByOperator marks a box that a redraw does not drop.
	AddedByOperator bool `json:"added_by_operator,omitempty"`
	// LabelByOperator marks a label that a redraw does not change.
	LabelByOperator bool `json:"label_by_operator,omitempty"`
	// Trespass names the removed box into whose files this drift went.
	Trespass string `json:"trespass,omitempty"`
	// Overflow marks the drift box that takes all that the others have no room for.
	Overflow bool `json:"overflow,omitempty"`
	// Before digests what a drifted file held, so that taking the drift back can be seen.
	Before string `json:"before,omitempty"`

	unknown map[string]json.RawMessage
}

// Time counts seconds since 1900, as Common Lisp does.
type Time int64

const unixEpoch = 2_208_988_800

// Time converts t.
func (t Time) Time() time.Time { return time.Unix(int64(t)-unixEpoch, 0) }

// TimeOf converts a time.
func TimeOf(t time.Time) Time { return Time(t.Unix() + unixEpoch) }

// New returns an empty plan at revision 0.
func New(random [5]byte, session string, now time.Time) *Plan {
	return &Plan{ID: fmt.Sprintf("cv-%x", random), Session: session, Created: TimeOf(now), Edits: []string{}}
}

// Revise starts the next revision.
func (c *Plan) Revise(now time.Time) {
	c.Revision++
	c.Updated = TimeOf(now)
	for i, event := range c.History {
		c.History[i].At = cmp.Or(event.At, c.Updated)
	}
}

// Card is the text that shows the plan in a chat.
func (c *Plan) Card() string { return fmt.Sprintf("::plan-canvas{id=%q}", c.ID) }

// Box returns the box with this id, or nil.
func (c *Plan) Box(id string) *Box {
	if at := slices.IndexFunc(c.Boxes, func(b *Box) bool { return b.ID == id }); at >= 0 {
		return c.Boxes[at]
	}
	return nil
}

// Find is Box for an id that the operator gave. An unknown one is a record not found.
func (c *Plan) Find(id string) (*Box, error) {
	if b := c.Box(id); b != nil {
		return b, nil
	}
	return nil, fault.NotFound("%s", c.noBox(id))
}

func (c *Plan) noBox(id string) string {
	return fmt.Sprintf("there is no box %q; use one of %s", plain.Shorten(id, maxID), list(IDs(c.Boxes)))
}

// Where returns the boxes that satisfy keep, in order.
func (c *Plan) Where(keep func(*Box) bool) []*Box {
	return slices.DeleteFunc(slices.Clone(c.Boxes), func(b *Box) bool { return !keep(b) })
}

// IDs returns the ids of boxes, never nil.
func IDs(boxes []*Box) []string {
	ids := make([]string, len(boxes))
	for i, b := range boxes {
		ids[i] = b.ID
	}
	return ids
}

// IsStep reports whether the box is work or a decision that the plan still holds.
func (b *Box) IsStep() bool { return !b.Removed && (b.Kind == Component || b.Kind == Question) }

// IsDrift reports whether the box is drift that nobody has adopted or removed.
func (b *Box) IsDrift() bool { return !b.Removed && b.Kind == Drift }

// IsOpenQuestion reports whether the box waits for an answer.
func (b *Box) IsOpenQuestion() bool { return !b.Removed && b.Kind == Question && b.Status != Done }

// IsFlagged reports whether the box waits for the operator to accept what the agent did to it.
func (b *Box) IsFlagged() bool { return b.Flag != "" }

// failing outlasts the status: a write after a failure does not make the check a passing one.
func (b *Box) failing() bool {
	return b.Check != "" && (b.Status == Failed || b.CheckExit != nil && *b.CheckExit != 0)
}

// list names a few things in a message.
func list(names []string) string {
	const most = 30
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
