package reviews

import (
	"context"
	"fmt"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// FileOn returns the file of the review notes on a document, or "".
func FileOn(ws *workspace.Workspace, document string) string {
	if s := newLocator(ws).document(document); exists(s.notes) && safefile.Within(s.fence, s.notes) {
		return s.notes
	}
	return ""
}

// Copy adds the review notes on one document to those on another, which may be in another store. Those that are
// there already are passed over.
func Copy(ctx context.Context, from *workspace.Workspace, old string, to *workspace.Workspace, document string) error {
	file := FileOn(from, old)
	if file == "" {
		return nil
	}
	source, _, err := load(file)
	if err != nil {
		return err
	}
	s := newLocator(to).document(document)
	if !safefile.Within(s.fence, s.notes) {
		return fmt.Errorf("%s leaves %s through a symbolic link; put the real folder or file there", s.notes, s.fence)
	}
	return to.UpdateShared(ctx, s.notes, func(have []byte) ([]byte, error) {
		return review.Edit(have, s.Subject, to.Now(), func(e *review.Editor) error {
			if source.Source.How == documentItself {
				source.Source.Draft = homeRelative(s.content)
			}
			if e.Source == (review.Source{}) && source.Source != e.Source {
				e.SetSource(source.Source)
			}
			e.Adopt(source.Notes)
			return nil
		})
	})
}
