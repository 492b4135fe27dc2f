package notes

import (
	"context"
	"fmt"
	"path"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

const trashFolder = records.LocalFolder + "/trash"

// Trashed is a removed note. Its folder is laid out as a store, so that an import brings it back.
type Trashed struct {
	ID     string `json:"id"`
	Folder string `json:"folder"`
	// Restore is the command that does so.
	Restore string `json:"restore"`
}

// Remove puts a note in its store's trash, with all that belongs to it.
func Remove(ctx context.Context, ws *workspace.Workspace, dependants Dependants, id string) (Rearranged, error) {
	files, err := wholeIDs(ws, id)
	if err != nil {
		return Rearranged{}, err
	}
	return rearrange(ctx, ws, dependants, files, records.File{}, func(r *rearrangement) error {
		if err := r.copyToTrash(); err != nil {
			return err
		}
		return r.finish()
	})
}

func freeTrashFolder(holder *workspace.Workspace, file records.File) string {
	base := trashFolder + "/" + holder.Now().Format("2006-01-02-150405-") + note.Slug(path.Base(file.ID()))
	folder := base
	for n := 2; safefile.Exists(holder.Path(folder)); n++ {
		folder = fmt.Sprintf("%s-%d", base, n)
	}
	return folder
}

func (r *rearrangement) copyToTrash() error {
	for _, page := range r.leaving {
		holder := r.holder(page.File)
		folder := freeTrashFolder(holder, page.File)
		// The note goes first: a kill then leaves a folder that says what it is.
		for _, name := range slices.Backward(r.belongings(page)) {
			data, mode, err := safefile.ReadWithMode(holder.Path(name))
			if err != nil {
				return fault.Unreadable(holder.Path(name), err)
			}
			if err := r.writer(page.File).CreateWithMode(folder+"/"+name, data, mode); err != nil {
				return err
			}
		}
		restore := fmt.Sprintf("fieldnotes import %s --store %s",
			plain.ShellWord(holder.Path(folder)), plain.ShellWord(holder.Dir))
		r.Trash = append(r.Trash, Trashed{page.ID(), holder.Path(folder), restore})
	}
	return nil
}
