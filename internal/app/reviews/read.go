package reviews

import (
	"errors"
	"slices"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/review"
	"fieldnotes/internal/records"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// Review is a subject's notes, placed against today's text.
type Review struct {
	Target  string         `json:"target"`
	Title   string         `json:"title,omitempty"`
	Subject review.Subject `json:"subject"`
	File    string         `json:"file"`
	Source  review.Source  `json:"source"`
	// Token is for a later Change.
	Token string        `json:"token"`
	Notes []PlacedNote  `json:"notes"`
	Takes []review.Take `json:"takes,omitempty"`
}

// OpenNotes returns the notes that wait for an answer.
func (r Review) OpenNotes() []PlacedNote {
	return slices.DeleteFunc(slices.Clone(r.Notes), func(n PlacedNote) bool { return !n.IsOpen() })
}

// PlacedNote is a note and where it points. Its JSON is the note as stored, plus "placed".
type PlacedNote struct {
	review.Note
	Placed Placed
}

// MarshalJSON keeps the keys that we do not know.
func (n PlacedNote) MarshalJSON() ([]byte, error) { return n.Stored("placed", n.Placed), nil }

// Get reads the notes on a target.
func Get(ws *workspace.Workspace, target string) (Review, error) {
	l := newLocator(ws)
	subject, err := l.resolve(target)
	if err != nil {
		return Review{}, err
	}
	reading, err := l.read(subject)
	return reading.Review, err
}

// read places a subject's notes in its text. It leaves out the version and the cuts.
func (l locator) read(subject subject) (Reading, error) {
	if subject.Kind == review.Document {
		if err := l.Readable(); err != nil {
			return Reading{}, err
		}
	}
	f, token, err := load(subject.notes)
	if err != nil {
		return Reading{}, err
	}
	if err := f.Writable(); err != nil {
		l.Warnf("%s: %v", subject.notes, err)
	}
	c, err := subject.read()
	if err != nil && len(f.Notes) == 0 {
		return Reading{}, err
	}
	r := Reading{Content: c.Content}
	if err != nil {
		r.Warning = err.Error()
		l.Warnf("no anchor can be placed: %v", err)
	}
	r.Review = Review{subject.name, c.Title, subject.Subject, subject.notes, f.Source, token, []PlacedNote{}, c.Takes}
	// A document's own path was recorded on one machine, and this may be a clone on another.
	if r.Source == (review.Source{}) || r.Source.How == documentItself {
		r.Source = l.discover(c)
	}
	for _, n := range f.Notes {
		r.Notes = append(r.Notes, PlacedNote{n, c.place(n)})
	}
	return r, nil
}

// Listed is one notes file.
type Listed struct {
	Target string `json:"target"`
	Kind   string `json:"kind"`
	File   string `json:"file"`
	Open   int    `json:"open"`
	Total  int    `json:"total"`
}

// IDs returns those of the notes on a target, or with "" of all notes. It passes over what cannot be read.
func IDs(ws *workspace.Workspace, target string) (ids []string) {
	l := newLocator(ws)
	var files []records.ReviewFile
	if target == "" {
		files, _ = records.AllReviews(l.ReviewRoots)
	} else if subject, err := l.resolve(target); err == nil {
		files = append(files, records.ReviewFile{Path: subject.notes})
	}
	for _, file := range files {
		if f, _, err := load(file.Path); err == nil {
			for _, n := range f.Notes {
				ids = append(ids, n.ID)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// Listing is the notes files, and those that could not be read.
type Listing struct {
	Files []Listed `json:"files"`
	// Open counts the open notes in all of them.
	Open     int             `json:"open"`
	Problems []fault.Problem `json:"problems"`
}

// List returns every notes file, or only those with an open note.
func List(ws *workspace.Workspace, onlyOpen bool) (Listing, error) {
	return newLocator(ws).list(records.AllReviews, onlyOpen)
}

// Waiting is List for the files with an open note, within the bounds that keep a search quick.
func Waiting(ws *workspace.Workspace) (Listing, error) {
	return newLocator(ws).list(records.NearReviews, true)
}

type finder func(records.ReviewRoots) ([]records.ReviewFile, []fault.Problem)

func (l locator) list(find finder, onlyOpen bool) (Listing, error) {
	// Articles and projects need no store, so a missing one is then only one of the problems.
	listing := Listing{Files: []Listed{}, Problems: l.missingRoots()}
	if err := l.Readable(); err != nil && l.Sites == "" && l.Reports == "" {
		return Listing{}, err
	} else if err != nil {
		listing.Problems = append(listing.Problems, fault.Problem{Path: l.Dir, Message: err.Error()})
	}
	files, problems := find(l.ReviewRoots)
	listing.Problems = append(listing.Problems, problems...)
	for _, file := range files {
		f, _, err := load(file.Path)
		if problem, ok := errors.AsType[fault.Problem](err); ok {
			listing.Problems = append(listing.Problems, problem)
			continue
		}
		listed := Listed{Target: l.subjectOf(file).name, Kind: file.Kind, File: file.Path, Total: len(f.Notes)}
		for _, n := range f.Notes {
			if n.IsOpen() {
				listed.Open++
			}
		}
		listing.Open += listed.Open
		if listed.Open > 0 || !onlyOpen {
			listing.Files = append(listing.Files, listed)
		}
	}
	return listing, nil
}

// missingRoots reports a SITES or REPORTS that is set but not there, which must not pass for one without notes.
func (l locator) missingRoots() []fault.Problem {
	problems := []fault.Problem{}
	for _, root := range [][2]string{{l.Sites, "SITES_DIR, TRANSCRIPTS_DIR or sites_dir"}, {l.Reports, "REPORTS_DIR or reports_dir"}} {
		if root[0] != "" && !safefile.IsDir(root[0]) {
			problems = append(problems, fault.Problem{Path: root[0], Message: "there is no such folder, so its review notes are left out; check " + root[1]})
		}
	}
	return problems
}
