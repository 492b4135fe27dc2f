package notes

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/text/textfile"
	"fieldnotes/internal/workspace"
)

// ErrConflict matches the refusal of an edit to a note that someone else has changed meanwhile.
var ErrConflict = errors.New("it changed while you were editing, so nothing was written")

// Source is the whole text of a note's file, for an editor that holds no file open.
type Source struct {
	Title, Path, Text string
	// Version names this very content, for a Rewrite.
	Version string
}

// ReadSource returns the text of a note that may be written.
func ReadSource(ws *workspace.Workspace, id string) (Source, error) {
	file, data, err := open(ws, id)
	if err != nil {
		return Source{}, err
	}
	return Source{note.Parse(file.ID(), data).Title, file.Path(), textfile.Read(data), versionOf(data)}, nil
}

func versionOf(data []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(data)) }

// Rewrite is a new text for the Source that had this version.
type Rewrite struct {
	Text        string `json:"text"`
	Version     string `json:"version"`
	AllowSecret bool   `json:"allow_secret"`
}

// Apply saves the text in the file's own encoding and line ends.
func (r Rewrite) Apply(ctx context.Context, ws *workspace.Workspace, id string) (Shown, error) {
	text := textfile.Clean(r.Text)
	shown, _, err := Edit(ctx, ws, id, func(old []byte) ([]byte, error) {
		before := textfile.Read(old)
		if text == before {
			return old, nil
		}
		if r.Version != versionOf(old) {
			return nil, fmt.Errorf("%s: %w; compare the two texts", id, ErrConflict)
		}
		if err := ws.Secrets().Refuse("the note", newLines(before, text)); err != nil && !r.AllowSecret {
			return nil, err
		}
		return textfile.Edit(old, func(stored string) (string, error) {
			return strings.ReplaceAll(text, "\n", textfile.LineEnd(stored)), nil
		})
	})
	return shown, err
}

// newLines blanks the lines that were there before, since only newly given text is refused for a secret.
func newLines(before, after string) string {
	known := map[string]bool{}
	for line := range strings.SplitSeq(before, "\n") {
		known[line] = true
	}
	lines := strings.Split(after, "\n")
	for i, line := range lines {
		if known[line] {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}
