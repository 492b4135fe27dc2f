package notes

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/format/note"
	"fieldnotes/internal/links"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// relinkOthers makes the links to the leaving notes lead to their heir. A note that cannot be changed keeps its link
// and is named: that must not leave the rest half done. Only a full disk stops the work, since that passes.
func (r *rearrangement) relinkOthers() error {
	for _, page := range r.graph.Pages {
		concerns := func(link note.Link) bool {
			_, leaves := r.successor(page.File, link)
			return leaves
		}
		if slices.Contains(r.leaving, page) || !slices.ContainsFunc(page.Links, concerns) {
			continue
		}
		if page.Root.Foreign || r.writer(page.File) == nil {
			r.Dangling = append(r.Dangling, page.ID())
			continue
		}
		changed, dangles := false, false
		err := r.writer(page.File).Update(page.Name(), func(old []byte) ([]byte, error) {
			if old == nil {
				return nil, errDeleted
			}
			data, err := note.Relink(old, func(link note.Link) note.Target {
				if !concerns(link) {
					return note.Target{}
				}
				target := r.aim(page.File, page.File, link)
				dangles = dangles || !link.Takes(target) || page.Root.Joined && !r.heir.Root.Joined
				return target
			})
			changed = !bytes.Equal(data, old)
			return data, err
		})
		if safefile.LacksRoom(err) {
			return err
		}
		if err != nil {
			r.ws.Warnf("a link was left as it is: %v", err)
		} else if changed {
			r.Relinked = append(r.Relinked, page.ID())
		}
		if err != nil || dangles {
			r.Dangling = append(r.Dangling, page.ID())
		}
	}
	return nil
}

// successor reports whether a link leads to a leaving note or to its companion, and returns what takes its place.
func (r *rearrangement) successor(from records.File, link note.Link) (next records.File, leaves bool) {
	if page := r.graph.Follow(from, link); page != nil {
		return r.heir, slices.Contains(r.leaving, page)
	}
	for _, page := range r.leaving {
		for _, suffix := range records.CompanionSuffixes {
			if !link.Wiki && from.Resolve(link.Path) == page.Beside(suffix).Path() {
				return r.heir.Beside(suffix), true
			}
		}
	}
	return next, false
}

// aim says where a link that was written in one file should lead, now that its text is in another.
func (r *rearrangement) aim(written, now records.File, link note.Link) note.Target {
	target, leaves := r.successor(written, link)
	page := r.graph.Follow(written, link)
	switch {
	case leaves && r.heir.Root == nil && link.Wiki:
		return note.Target{} // it works again if the note comes back
	case leaves && r.heir.Root == nil:
		return note.Target{Unlink: true}
	case leaves && link.Wiki && r.isMove && page.IsAlsoCalled(link.Path):
		return note.Target{Path: link.Path} // a note that is moved keeps these names
	case leaves && link.Wiki:
		return note.Target{Path: target.ID()}
	case link.Wiki:
		return note.Target{}
	case !leaves && page != nil:
		target = page.File
	}
	// A path from one store into the other would hold on this machine only.
	if page != nil && target.Root.Joined != now.Root.Joined {
		return note.Target{Name: target.ID()}
	}
	full := cmp.Or(r.copied[written.Resolve(link.Path)], written.Resolve(link.Path))
	if leaves {
		full = target.Path()
	}
	if leaves && page != nil && !records.IsNote(path.Base(link.Path)) { // it stays without ".md"
		full = strings.TrimSuffix(full, ".md")
	}
	rel, err := filepath.Rel(filepath.Dir(now.Path()), full)
	if err != nil || now.Resolve(link.Path) == full {
		return note.Target{Path: link.Path}
	}
	return note.Target{Path: filepath.ToSlash(rel)}
}

// asHeir returns a leaving note's file with its links as they must be in the heir.
func (r *rearrangement) asHeir(page *links.Page) (addition, error) {
	moved, err := copyOf(page.File, r.heir)
	if err == nil && len(page.Links) > 0 {
		aim := func(link note.Link) note.Target { return r.aim(page.File, r.heir, link) }
		moved.data, err = note.Relink(moved.data, aim)
	}
	return moved, err
}
