package reviews

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/anchor"
	"fieldnotes/internal/workspace"
)

// ErrTextChanged matches the refusal of a selection made in a text that has since been edited.
var ErrTextChanged = errors.New("the text has changed since it was shown; select the words again")

// Reading is a subject laid out for a reader: its text, and where in it each note stands.
type Reading struct {
	Review
	Content *review.Content
	// Version names this very text, for Select.
	Version string
	Cuts    []Cut
	// Warning says why the subject could not be read, when its notes could.
	Warning string
}

// Read returns a target that lies within the configured folders, with its notes.
func Read(ws *workspace.Workspace, target string) (Reading, error) {
	l := newLocator(ws)
	subject, err := l.confined(target)
	if err != nil {
		return Reading{}, err
	}
	reading, err := l.read(subject)
	if err == nil {
		reading.Version, reading.Cuts = versionOf(reading.Content), subject.cuts(reading.Takes)
	}
	return reading, err
}

func versionOf(c *review.Content) string { return review.Token([]byte(c.Text)) }

// Select returns the text anchor for a span of the Reading that had this version.
func Select(ws *workspace.Workspace, target, version string, span anchor.Span) (review.Anchor, error) {
	subject, err := newLocator(ws).confined(target)
	if err != nil {
		return review.Anchor{}, err
	}
	c, err := subject.read()
	switch {
	case err != nil:
		return review.Anchor{}, err
	case version != versionOf(c.Content):
		return review.Anchor{}, ErrTextChanged
	case span.Start < 0 || span.Start > span.End || span.End > len(c.Text) || !utf8.ValidString(c.Text[span.Start:span.End]):
		return review.Anchor{}, fmt.Errorf("bytes %d to %d are not a passage of the text; select the words again", span.Start, span.End)
	}
	quote := strings.TrimLeftFunc(c.Text[span.Start:span.End], unicode.IsSpace)
	span.Start = span.End - len(quote)
	span.End = span.Start + len(strings.TrimSpace(quote))
	if span.End == span.Start {
		return review.Anchor{}, errors.New("the selection is empty; select a few words")
	}
	section, _ := c.SectionAt(span.Start)
	return c.anchorAt(review.NewAnchor(review.AtText), span, section)
}

// Holder returns the kind and the target of the subject that has the note with this id.
func Holder(ws *workspace.Workspace, id string) (kind, target string, err error) {
	subject, err := newLocator(ws).subjectFor(Change{ID: id})
	return subject.Kind, subject.name, err
}
