package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/exporter"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/links"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Dependants are the records of other subjects that name a note, and so must follow it. Paths are absolute.
type Dependants struct {
	// ReviewFile returns the file of the review notes on a document, or "".
	ReviewFile func(ws *workspace.Workspace, path string) string
	// CopyReviews adds the review notes on one document to those on another.
	CopyReviews func(
		ctx context.Context, from *workspace.Workspace, old string, to *workspace.Workspace, path string,
	) error
	// RepointFailures makes the kept failures name the heir, or no note if its Root is nil.
	RepointFailures func(ctx context.Context, ws *workspace.Workspace, old, heir records.File) error
}

// Rearranged says what Remove, Move or Merge did.
type Rearranged struct {
	// ID, File and Store are those of the note that there is now, or else of the one that was removed.
	ID    string `json:"id"`
	File  string `json:"file"`
	Store string `json:"store"`
	// Removed lists the ids that are gone, and Relinked the notes whose links to them were changed.
	Removed  []string `json:"removed"`
	Relinked []string `json:"relinked"`
	// Dangling lists the notes that still link to what is gone.
	Dangling []string  `json:"dangling"`
	Trash    []Trashed `json:"trash"`
}

// rearrangement takes some notes out of their places. It writes all that is new before it removes anything, and
// a note goes after its other files, so a kill loses nothing and the same command finishes the work.
type rearrangement struct {
	Rearranged
	ctx        context.Context
	ws         *workspace.Workspace
	dependants Dependants
	// writers hold the locks of the stores, by records.Root.Store.
	writers map[string]*exporter.Files
	graph   *links.Graph
	leaving []*links.Page
	// heir takes the place of the leaving notes, unless its Root is nil.
	heir   records.File
	isMove bool
	// verdicts has those of each leaving note.
	verdicts map[*links.Page][]records.VerdictFile
	// copied maps the attachments that follow a note into the other store to their new paths.
	copied map[string]string
}

// rearrange runs work under the locks of the stores that it may write, with the links as they are then.
func rearrange(
	ctx context.Context, ws *workspace.Workspace, dependants Dependants,
	leaving []records.File, heir records.File, work func(*rearrangement) error,
) (Rearranged, error) {
	r := &rearrangement{
		Rearranged: Rearranged{Removed: []string{}, Relinked: []string{}, Dangling: []string{}, Trash: []Trashed{}},
		ctx:        ctx, ws: ws, dependants: dependants, heir: heir,
		writers: map[string]*exporter.Files{}, copied: map[string]string{}, verdicts: map[*links.Page][]records.VerdictFile{},
	}
	subject := heir
	if heir.Root == nil {
		subject = leaving[0]
	}
	r.ID, r.File, r.Store = subject.ID(), subject.Path(), r.holder(subject).Scope
	locked := func(store string, next func() error) error {
		return write(ctx, ws.Stores().Holder(store), func(files *exporter.Files) error {
			r.writers[store] = files
			return next()
		})
	}
	run := func() error {
		if err := r.read(leaving); err != nil {
			return err
		}
		return work(r)
	}
	// Always the project's lock first, so that two commands cannot wait for each other.
	err := locked(records.ProjectStore, func() error {
		if subject.Root.Joined || slices.ContainsFunc(leaving, func(f records.File) bool { return f.Root.Joined }) {
			return locked(records.UserStore, run)
		}
		return run()
	})
	return r.Rearranged, err
}

func (r *rearrangement) read(leaving []records.File) error {
	files, unlisted, err := reachable(r.ws)
	if err != nil {
		return err
	}
	var unread []fault.Problem
	if r.graph, unread, err = links.ReadGraph(r.ctx, "", files); err != nil {
		return err
	}
	for _, file := range leaving {
		if r.graph.At(file) == nil {
			_, err := safefile.Read(file.Path())
			return fault.Unreadable(file.Path(), cmp.Or(err, errDeleted))
		}
		byNote, _ := records.VerdictsByNote(r.holder(file).Dir) // one that cannot be read stays where it is
		r.leaving, r.verdicts[r.graph.At(file)] = append(r.leaving, r.graph.At(file)), byNote[file.ID()]
	}
	for _, problem := range append(unlisted, unread...) {
		r.ws.Warnf("links were not looked for in %v", problem)
	}
	return nil
}

func (r *rearrangement) holder(file records.File) *workspace.Workspace {
	return r.ws.Stores().Holder(file.Root.Store())
}

func (r *rearrangement) writer(file records.File) *exporter.Files {
	return r.writers[file.Root.Store()]
}

// handOver makes all that names the leaving notes name the heir, if there is one.
func (r *rearrangement) handOver() error {
	for _, page := range r.leaving {
		if r.heir.Root == nil {
			break
		}
		err := r.dependants.CopyReviews(r.ctx, r.holder(page.File), page.Path(), r.holder(r.heir), r.heir.Path())
		if err = errors.Join(err, r.copyVerdicts(page)); err != nil {
			return err
		}
	}
	if err := r.relinkOthers(); err != nil {
		return err
	}
	for _, page := range r.leaving {
		if err := r.dependants.RepointFailures(r.ctx, r.ws, page.File, r.heir); safefile.LacksRoom(err) {
			return err
		} else if err != nil {
			r.ws.Warnf("kept failures may still name %s: %v", page.ID(), err)
		}
	}
	return nil
}

// copyVerdicts gives the heir a leaving note's verdicts. A merge leaves out the rejections, which say nothing of the heir's text.
func (r *rearrangement) copyVerdicts(page *links.Page) error {
	for _, v := range r.verdicts[page] {
		if !r.isMove && !isConfirmedLast(v.Verdict, r.verdicts[page]) {
			continue
		}
		v.ID = r.heir.ID()
		if !r.isMove {
			v.Section = ""
		}
		if err := keepVerdict(r.writer(r.heir), records.VerdictsFolder, v.Verdict); err != nil {
			return err
		}
	}
	return nil
}

// finish removes the leaving notes, once nothing needs them.
func (r *rearrangement) finish() error {
	if err := r.handOver(); err != nil {
		return fmt.Errorf("%w; nothing is lost, and the same command finishes the work", err)
	}
	for _, page := range r.leaving {
		for _, name := range r.belongings(page) {
			if err := r.writer(page.File).Remove(name); err != nil {
				return err
			}
			// The folder of its review notes, or of a verdict, goes if it holds nothing else.
			if holder := r.holder(page.File); !strings.HasPrefix(name, records.NotesFolder+"/") {
				holder.Discard(filepath.Dir(holder.Path(name)))
			}
		}
		r.Removed = append(r.Removed, page.ID())
	}
	return nil
}

// belongings names the files that leave a store with a note, and the note itself last.
func (r *rearrangement) belongings(page *links.Page) (names []string) {
	holder := r.holder(page.File)
	if name, below := safefile.Below(holder.Dir, r.dependants.ReviewFile(holder, page.Path())); below {
		names = append(names, name)
	}
	for _, v := range r.verdicts[page] {
		names = append(names, v.File)
	}
	if r.heir.Root == nil || r.heir.Root.Joined != page.Root.Joined {
		for _, file := range r.graph.Of(page.File, page.Links) {
			if !r.isStillLinked(file) {
				names = append(names, file.Name())
			}
		}
	}
	for _, suffix := range records.CompanionSuffixes {
		if safefile.Exists(page.Beside(suffix).Path()) {
			names = append(names, page.Beside(suffix).Name())
		}
	}
	return append(names, page.Name())
}

func (r *rearrangement) isStillLinked(attachment records.File) bool {
	return slices.ContainsFunc(r.graph.Pages, func(page *links.Page) bool {
		return !slices.Contains(r.leaving, page) && slices.ContainsFunc(page.Links, func(link note.Link) bool {
			if link.Wiki {
				file, ok := r.graph.Attachment(page.File, link)
				return ok && file.Path() == attachment.Path()
			}
			return page.Resolve(link.Path) == attachment.Path()
		})
	})
}
