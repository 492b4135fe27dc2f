package notes

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/git"
	"fieldnotes/internal/sys/safefile"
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
	Text    string `json:"text"`
	Version string `json:"version"`
	// Base is that Source's text. With it, what others have changed since is merged in.
	Base string `json:"base"`
	// Overrules is the version of the file whose changes may give way where they overlap with the Rewrite's.
	Overrules   string `json:"overrules"`
	AllowSecret bool   `json:"allow_secret"`
}

// Merged is a Rewrite set against the file as it is now.
type Merged struct {
	// Text has the changes of both. Where they overlap, it has the Rewrite's.
	Text string
	// Overlap is the diff from the file's lines to the Rewrite's in those places, or "".
	Overlap string
}

// Against merges the Rewrite with a Source. Without a Base, or without git, all that differs overlaps.
func (r Rewrite) Against(ctx context.Context, now Source) Merged {
	mine := textfile.Clean(r.Text)
	if r.Version == now.Version {
		return Merged{Text: mine}
	}
	base := []byte(textfile.Clean(r.Base))
	ours, err := git.MergeFavouring(ctx, []byte(mine), base, []byte(now.Text))
	theirs, otherErr := git.MergeFavouring(ctx, []byte(now.Text), base, []byte(mine))
	if r.Base == "" || err != nil || otherErr != nil {
		ours, theirs = []byte(mine), []byte(now.Text)
	}
	_, overlap, _ := strings.Cut(string(diff.Diff("theirs", theirs, "yours", ours)), "\n")
	return Merged{string(ours), overlap}
}

// Apply saves the text in the file's own encoding and line ends. A file that it overrules goes to the trash first.
func (r Rewrite) Apply(ctx context.Context, ws *workspace.Workspace, id string) (Shown, error) {
	shown, _, err := Edit(ctx, ws, id, func(old []byte) ([]byte, error) {
		now := Source{Text: textfile.Read(old), Version: versionOf(old)}
		merged := r.Against(ctx, now)
		if merged.Text == now.Text {
			return old, nil
		}
		if merged.Overlap != "" && r.Overrules != now.Version {
			return nil, fmt.Errorf("%s: %w; compare the two texts", id, ErrConflict)
		}
		if flaws := NewFlaws(id, now.Text, merged.Text); flaws != nil {
			return nil, fmt.Errorf("nothing was written. %s", strings.Join(flaws, ". "))
		}
		if err := ws.Secrets().Refuse("the note", newLines(now.Text, merged.Text)); err != nil && !r.AllowSecret {
			return nil, err
		}
		if merged.Overlap != "" {
			if err := trashCopy(ctx, ws, id, old); err != nil {
				return nil, err
			}
		}
		return textfile.Edit(old, func(stored string) (string, error) {
			return strings.ReplaceAll(merged.Text, "\n", textfile.LineEnd(stored)), nil
		})
	})
	return shown, err
}

// NewFlaws returns what `lint` would say of a note's fields after an edit, and did not before.
func NewFlaws(id, before, after string) (flaws []string) {
	old := note.Parse(id, []byte(before)).Check()
	for _, problem := range note.Parse(id, []byte(after)).Check() {
		if !slices.ContainsFunc(old, func(known fault.Problem) bool { return known.Message == problem.Message }) {
			flaws = append(flaws, fmt.Sprintf("Line %d: %s", max(1, problem.Line), problem.Message))
		}
	}
	return flaws
}

func trashCopy(ctx context.Context, ws *workspace.Workspace, id string, data []byte) error {
	file, err := Locate(ws, id)
	if err != nil {
		return err
	}
	holder := ws.Stores().Holder(file.Root.Store())
	return holder.Write(ctx, func(files *exporter.Files) error {
		_, mode, _ := safefile.ReadWithMode(file.Path()) // it has just been read
		return files.CreateWithMode(freeTrashFolder(holder, file)+"/"+file.Name(), data, mode)
	})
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
