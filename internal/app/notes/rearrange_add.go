package notes

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/links"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
)

// addition is a file to create, with the mode of the one that it stands for.
type addition struct {
	to   records.File
	data []byte
	mode fs.FileMode
}

func copyOf(from, to records.File) (addition, error) {
	data, mode, err := safefile.ReadWithMode(from.Path())
	if err != nil {
		return addition{}, fault.Unreadable(from.Path(), err)
	}
	return addition{to, data, mode}, nil
}

// copiesToBring returns the copies of a note's companions, and of its attachments if the heir is in the other store.
func (r *rearrangement) copiesToBring(page *links.Page) (additions []addition, err error) {
	var pairs [][2]records.File
	for _, suffix := range records.CompanionSuffixes {
		if safefile.Exists(page.Beside(suffix).Path()) {
			pairs = append(pairs, [2]records.File{page.Beside(suffix), r.heir.Beside(suffix)})
		}
	}
	if page.Root.Joined != r.heir.Root.Joined {
		for _, file := range r.graph.Of(page.File, page.Links) {
			to := records.File{Root: r.heir.Root, Rel: file.Rel}
			pairs, r.copied[file.Path()] = append(pairs, [2]records.File{file, to}), to.Path()
		}
		// A run that was killed may have taken some across already.
		for _, link := range page.Links {
			old := page.Resolve(link.Path)
			if rel, below := safefile.Below(page.Root.Dir, old); below && !link.Wiki && !safefile.Exists(old) {
				r.copied[old] = r.heir.Root.Path(rel)
			}
		}
	}
	for _, pair := range pairs {
		copied, err := copyOf(pair[0], pair[1])
		if err != nil {
			return nil, err
		}
		additions = append(additions, copied)
	}
	return additions, nil
}

// add creates all of the files, or none if a name is taken by other content.
func (r *rearrangement) add(additions []addition) error {
	for i, a := range additions {
		clashes := func(b addition) bool { return b.to.Path() == a.to.Path() && !bytes.Equal(a.data, b.data) }
		if err := vacant(a); err != nil {
			return err
		}
		if slices.ContainsFunc(additions[:i], clashes) {
			return errTaken(a.to)
		}
	}
	for _, a := range additions {
		err := r.writer(a.to).CreateWithMode(a.to.Name(), a.data, a.mode)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// vacant fails unless the addition's name is free, or has that very content.
func vacant(a addition) error {
	have, err := safefile.Read(a.to.Path())
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && bytes.Equal(have, a.data):
		return nil
	case safefile.Exists(a.to.Path()):
		return errTaken(a.to)
	}
	return fmt.Errorf("%s cannot be made (%w), so nothing was changed; choose another id",
		a.to.Path(), fault.Cause(err))
}

func errTaken(file records.File) error {
	return fmt.Errorf("%s is there already, so nothing was changed; choose another id, rename that file, "+
		"or join two notes with `fieldnotes note merge`", file.Path())
}
