package notes

import (
	"context"
	"fmt"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// Merge appends other notes to the one that is kept, and puts them in the trash.
func Merge(
	ctx context.Context, ws *workspace.Workspace, dependants Dependants, keep string, others []string,
) (Rearranged, error) {
	files, err := wholeIDs(ws, append([]string{keep}, others...)...)
	if err != nil {
		return Rearranged{}, err
	}
	for _, other := range files[1:] {
		if other.Root.Joined && !files[0].Root.Joined {
			return Rearranged{}, fmt.Errorf("%s is in your own store, and merging would share its text with the "+
				"project; if you mean that, first run `fieldnotes note mv %s --project`",
				other.ID(), plain.ShellWord(other.ID()))
		}
	}
	return rearrange(ctx, ws, dependants, files[1:], files[0], (*rearrangement).merge)
}

func (r *rearrangement) merge() error {
	var additions []addition
	var others []*note.Note
	for _, page := range r.leaving {
		baggage, err := r.copiesToBring(page)
		if err != nil {
			return err
		}
		moved, err := r.asHeir(page)
		if err != nil {
			return fmt.Errorf("%s: %w", page.Path(), err)
		}
		additions, others = append(additions, baggage...), append(others, note.Parse(page.ID(), moved.data))
	}
	merged := func(old []byte) (data []byte, err error) {
		data = old
		for _, other := range others {
			if data, err = note.Absorb(data, other); err != nil {
				return nil, err
			}
		}
		data, err = note.Edit(data, stamped(r.ws, nil), "")
		if len(data) > safefile.MaxSize {
			err = fmt.Errorf("it would be %w", safefile.ErrTooLarge)
		}
		return data, err
	}
	// Tried first, so that a refusal leaves no trace.
	old, err := safefile.Read(r.heir.Path())
	if err != nil {
		return fault.Unreadable(r.heir.Path(), err)
	}
	whole, err := merged(old)
	if err != nil {
		return fmt.Errorf("%s: %w", r.heir.Path(), err)
	}
	if err := r.add(additions); err != nil {
		return err
	}
	if err := r.copyToTrash(); err != nil {
		return err
	}
	if err := r.writer(r.heir).Update(r.heir.Name(), merged); err != nil {
		return err
	}
	isLive := func(n *note.Note) bool { return !note.Retired(n.Status) }
	if n := note.Parse(r.ID, whole); !isLive(n) && (isLive(note.Parse(r.ID, old)) || slices.ContainsFunc(others, isLive)) {
		r.ws.Warnf("%s is %s, so the text of a live note is retired with it; if that still holds, "+
			"run `fieldnotes set %s status=active`", r.ID, n.Status, plain.ShellWord(Ref(r.ws, r.Store, r.ID)))
	}
	return r.finish()
}
