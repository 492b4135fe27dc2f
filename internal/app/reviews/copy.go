package reviews

import (
	"context"
	"fmt"

	"fieldnotes/exporter"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/records"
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
	return copyNotes(ctx, file, to, document)
}

func copyNotes(ctx context.Context, file string, to *workspace.Workspace, document string) error {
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

// MovesFrom returns the work of moving the notes on the documents of the workspace's git worktree out of another store.
func MovesFrom(ws, former *workspace.Workspace) (work []func(context.Context) error) {
	l := newLocator(former)
	files, _ := records.NearReviews(records.ReviewRoots{Documents: l.Documents}) // what cannot be read stays
	for _, file := range files {
		old := l.subjectOf(file)
		if old.content == "" || !safefile.Within(ws.Worktree(), old.content) {
			continue
		}
		work = append(work, func(ctx context.Context) error {
			s := newLocator(ws).document(old.content)
			if s.Path == old.Path && !exists(s.notes) {
				return ws.MoveIn(ctx, former.Store, exporter.Move{From: old.notes, To: s.notes})
			}
			if err := copyNotes(ctx, old.notes, ws, old.content); err != nil {
				return err
			}
			return former.Replace(old.notes, nil)
		})
	}
	return work
}
