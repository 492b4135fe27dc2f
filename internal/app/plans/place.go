// Package plans holds the operations on plan canvases.
package plans

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/canvas"
	"fieldnotes/internal/git"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/kind"
	"fieldnotes/internal/plain"
	"fieldnotes/internal/safefile"
	"fieldnotes/internal/store"
)

const projectPrefix = "project-"

// Folder returns the folder of the canvas files, which may lie outside the store and need not exist.
func Folder(s *store.Store) string {
	return cmp.Or(s.Settings.CanvasFolder, filepath.Join(s.Dir, kind.PlansFolder))
}

type sessionKey struct{}

// WithSession names the session for the operations whose input names none.
func WithSession(ctx context.Context, session string) context.Context {
	return context.WithValue(ctx, sessionKey{}, session)
}

// place is where one session's canvas is, or would be.
type place struct {
	*store.Store
	session string
}

// locate picks the session: the one given, the door's, the environment's, or the project's.
func locate(ctx context.Context, s *store.Store, session string) (place, error) {
	ofDoor, _ := ctx.Value(sessionKey{}).(string)
	if session = cmp.Or(session, ofDoor, os.Getenv("FIELDNOTES_SESSION")); len(session) > canvas.MaxSession {
		return place{}, fmt.Errorf("the session is over the limit of %d bytes; give a shorter one", canvas.MaxSession)
	}
	if session == "" {
		session = projectSession(project())
	}
	return place{s, session}, nil
}

// existing is locate for a canvas that must be there. In a subfolder of a project that is no git
// tree, it finds that project's.
func existing(ctx context.Context, s *store.Store, session string) (place, error) {
	p, err := locate(ctx, s, session)
	if err = cmp.Or(err, s.Readable()); err != nil || p.exists() {
		return p, err
	}
	if here := project(); p.session == projectSession(here) && git.WorkTree(here) == "" {
		for _, c := range holding(s, here) {
			if strings.HasPrefix(c.session, projectPrefix) {
				return c, nil
			}
		}
	}
	return p, p.absent()
}

// project is the git work tree that holds the working directory, or else that directory.
func project() string {
	here := safefile.Real(".")
	return cmp.Or(git.WorkTree(here), here)
}

func projectSession(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("%s%s-%x", projectPrefix, strings.ToValidUTF8(plain.Head(filepath.Base(dir), 40), "_"), sum[:4])
}

func (p place) path() string { return filepath.Join(Folder(p.Store), canvas.FileName(p.session)) }

func (p place) exists() bool {
	_, err := os.Lstat(p.path())
	return !errors.Is(err, fs.ErrNotExist)
}

// snapshotName is relative to the store.
func (p place) snapshotName() string {
	return fmt.Sprintf("%s/snapshots/%x", kind.LocalFolder, p.session)
}

func (p place) absent() error {
	next := "an agent draws one with canvas_draw, and `fieldnotes canvas list` shows the others"
	if others := holding(p.Store, safefile.Real(".")); len(others) > 0 {
		next = "the latest plan for this folder has --session " + plain.ShellWord(others[0].session)
	}
	return fault.NotFound("there is no plan for the session %s in %s; %s", p.session, Folder(p.Store), next)
}

// read returns the canvas as it is stored. Its error is a fault.Problem.
func (p place) read() (*canvas.Canvas, error) {
	data, err := safefile.Read(p.path())
	if err != nil {
		return nil, fault.Unreadable(p.path(), err)
	}
	c, err := canvas.Parse(data)
	if err != nil {
		return nil, fault.Problem{Path: p.path(), Line: jsonio.Line(err), Message: jsonio.Message(err) + "; the file was left as it is: mend it, or move it away to start again"}
	}
	// The name is what finds the file, so it outranks what a copied file says.
	c.Session = p.session
	return c, nil
}

// stored is a canvas as its file has it.
type stored struct {
	place
	*canvas.Canvas
}

// all returns the canvases, the last changed first, and the files that cannot be read as one.
func all(s *store.Store) (canvases []stored, problems []fault.Problem) {
	problems = []fault.Problem{}
	entries, err := os.ReadDir(Folder(s))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		problems = append(problems, fault.Unreadable(Folder(s), err))
	}
	for _, entry := range entries {
		session, named := canvas.SessionOf(entry.Name())
		if !named {
			continue
		}
		p := place{s, session}
		c, err := p.read()
		if problem, bad := errors.AsType[fault.Problem](err); bad {
			problems = append(problems, problem)
		} else {
			canvases = append(canvases, stored{p, c})
		}
	}
	slices.SortStableFunc(canvases, func(a, b stored) int { return cmp.Compare(b.Updated, a.Updated) })
	return canvases, problems
}

// holding returns the canvases whose root is dir or above it, the last changed first.
func holding(s *store.Store, dir string) (places []place) {
	canvases, _ := all(s)
	for _, c := range canvases {
		if filepath.IsAbs(c.Root) && safefile.Within(c.Root, dir) {
			places = append(places, c.place)
		}
	}
	return places
}
