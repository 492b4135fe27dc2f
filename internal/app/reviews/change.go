package reviews

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/anchor"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// The operations of a Change.
const (
	Add       = "add"
	Reply     = "reply"
	SetStatus = "status"
	Delete    = "delete"
	SetSource = "source"
)

// ErrConflict matches the refusal of a Change whose token is outdated.
var ErrConflict = errors.New("the notes have changed since that token was read; read them again")

// Change is one operation on one notes file.
type Change struct {
	Op string `json:"op"`
	// Target is needed by Add and SetSource. The others take an ID, and find its file if need be.
	Target string `json:"target,omitempty"`
	ID     string `json:"id,omitempty"`
	// Text is the note of Add, or the answer of Reply.
	Text string `json:"text,omitempty"`
	// Status is that of SetStatus; Reply may set one too.
	Status string `json:"status,omitempty"`
	// Quote, Section and Anchor say what Add's note is about; with none, it is the whole subject.
	Quote   string          `json:"quote,omitempty"`
	Section string          `json:"section,omitempty"`
	Anchor  jsonio.Embedded `json:"anchor,omitempty"`
	Source  review.Source   `json:"source,omitzero"`
	// Token, if set, must be that of the file's present content.
	Token string `json:"token,omitempty"`
	// Author comes from the door, never from the input.
	Author string `json:"-"`
}

// Changed is the outcome of a Change.
type Changed struct {
	ID     string `json:"id,omitempty"`
	Status string `json:"status,omitempty"`
	Target string `json:"target"`
	File   string `json:"file"`
	Token  string `json:"token"`
	// Warning says that a secret was masked.
	Warning string `json:"warning,omitempty"`
}

// Apply makes a change under the file's lock.
func Apply(ctx context.Context, ws *workspace.Workspace, change Change) (Changed, error) {
	if err := ws.Writable(); err != nil {
		return Changed{}, err
	}
	change.Text = strings.TrimSpace(change.Text)
	if err := change.check(); err != nil {
		return Changed{}, err
	}
	l := newLocator(ws)
	subject, err := l.subjectFor(change)
	if err != nil {
		return Changed{}, err
	}
	if !safefile.Within(subject.fence, subject.notes) {
		return Changed{}, fmt.Errorf("%s leaves %s through a symbolic link, so nothing was written; put the real folder or file there", subject.notes, subject.fence)
	}
	changed := Changed{ID: change.ID, Target: subject.name, File: subject.notes}
	// A quote is left alone: it is the subject's own text, and masked it would point at nothing.
	if change.Op == Add || change.Op == Reply || change.Op == SetSource {
		changed.Warning = ws.Secrets().MaskAll(&change.Text, &change.Source.How)
	}
	edit := func(e *review.Editor) error { return change.edit(e, &changed) }
	if change.Op == Add {
		if edit, err = l.prepareAdd(subject, change, &changed); err != nil {
			return Changed{}, err
		}
	}
	err = ws.UpdateShared(ctx, subject.notes, func(old []byte) ([]byte, error) {
		if change.Token != "" && change.Token != review.Token(old) {
			return nil, ErrConflict
		}
		data, err := review.Edit(old, subject.Subject, ws.Now(), edit)
		changed.Token = review.Token(data)
		return data, err
	})
	if errors.Is(err, review.ErrNoNote) {
		err = fault.NotFound("%s has no note %q; `fieldnotes review %s` shows the ids", subject.notes, plain.Shorten(change.ID, 60), plain.ShellWord(subject.name))
	}
	return changed, err
}

// check refuses what is wrong whatever the files hold.
func (c Change) check() error {
	err := plain.Allowed("operation", c.Op, []string{Add, Reply, SetStatus, Delete, SetSource})
	if err == nil {
		err = plain.Allowed("author", c.Author, review.Authors)
	}
	if err == nil && (c.Op == SetStatus || c.Status != "") {
		err = plain.Allowed("status", c.Status, review.Statuses)
	}
	switch speaks := c.Op == Add || c.Op == Reply; {
	case err != nil:
		return err
	case speaks && c.Text == "":
		return errors.New("the text is empty; write a sentence or two")
	case speaks && !utf8.ValidString(c.Text):
		return errors.New("the text is not valid UTF-8; convert it first")
	case c.Op == SetSource && strings.TrimSpace(c.Source.Draft) == "":
		return errors.New("a source needs a draft; give its path with --draft")
	}
	return nil
}

// edit makes any change but Add, and notes the status that it leaves.
func (c Change) edit(e *review.Editor, changed *Changed) error {
	if c.Op == SetSource {
		c.Source.How = cmp.Or(c.Source.How, "set by the "+c.Author)
		e.SetSource(c.Source)
		return nil
	}
	at, err := e.Index(c.ID)
	if err != nil {
		return err
	}
	if c.Op == Delete {
		e.Delete(at)
		return nil
	}
	if c.Op == Reply {
		e.Reply(at, c.Author, c.Text)
		// The agent reads only open notes, and may have closed this one while the reply was being typed.
		if c.Author == review.Operator && !e.Notes[at].IsOpen() {
			c.Status = cmp.Or(c.Status, review.Open)
		}
	}
	changed.Status = cmp.Or(c.Status, e.Notes[at].Status)
	e.SetStatus(at, c.Author, changed.Status)
	return nil
}

// prepareAdd does the slow work before the lock is taken, and returns the edit to make under it.
func (l locator) prepareAdd(subject subject, change Change, changed *Changed) (func(*review.Editor) error, error) {
	c, err := subject.read()
	if err != nil {
		return nil, err
	}
	n := review.Note{ID: "n_" + strings.ToLower(rand.Text()[:10]), Author: change.Author, Text: change.Text}
	if err := c.attach(&n, change); err != nil {
		return nil, err
	}
	if placed := c.place(n); placed.How == anchor.Orphaned {
		l.Warnf("the anchor points at nothing in %s: %s", subject.content, placed.Where)
	}
	var source review.Source
	if f, _, err := load(subject.notes); err == nil && f.Source == source {
		source = l.discover(c)
	}
	changed.ID, changed.Status = n.ID, review.Open
	return func(e *review.Editor) error {
		if e.Source == (review.Source{}) && source != e.Source {
			e.SetSource(source)
		}
		e.Add(n)
		return nil
	}, nil
}

// subjectFor returns the change's target, or else the subject that has its note.
func (l locator) subjectFor(change Change) (subject, error) {
	if change.Target != "" || change.Op == Add || change.Op == SetSource {
		return l.resolve(change.Target)
	}
	var unread string
	for _, find := range []finder{records.NearReviews, records.AllReviews} {
		var holders []subject
		var names []string
		files, _ := find(l.ReviewRoots)
		for _, file := range files {
			f, _, err := load(file.Path)
			if err != nil {
				if data, _ := safefile.Read(file.Path); change.ID != "" && bytes.Contains(data, []byte(jsonio.Quote(change.ID))) {
					return subject{}, err
				}
				unread = fmt.Sprintf(" (%v)", err)
			} else if _, err := f.Index(change.ID); !errors.Is(err, review.ErrNoNote) &&
				!slices.ContainsFunc(holders, func(s subject) bool { return safefile.Real(s.notes) == safefile.Real(file.Path) }) {
				holder := l.subjectOf(file)
				holders, names = append(holders, holder), append(names, holder.name)
			}
		}
		if len(holders) == 1 {
			return holders[0], nil
		}
		if len(holders) > 1 {
			return subject{}, fmt.Errorf("%s is the id of a note on each of %s; name the target too (--target, or a tool's \"target\")", change.ID, strings.Join(names, " and "))
		}
	}
	return subject{}, fault.NotFound("no review note has the id %q; `fieldnotes review --all` shows the targets, and `fieldnotes review TARGET` the ids%s", plain.Shorten(change.ID, 60), unread)
}
