package plans

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fieldnotes/internal/format/plan"
	"fieldnotes/internal/workspace"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t testing.TB) *workspace.Workspace {
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"XDG_CONFIG_HOME", "FIELDNOTES_CONFIG", "FIELDNOTES_SESSION"} {
		t.Setenv(name, "")
	}
	ws, err := workspace.Open(workspace.Options{Dir: t.TempDir()})
	must(t, err)
	return ws
}

// world does random things to a real plan, and keeps its own account of which checks passed on what.
type world struct {
	*testing.T
	*rand.Rand
	ws   *workspace.Workspace
	root string
	// covered says by hand which files each glob means.
	covered map[string][]string
	passed  map[string]string
}

func pick[T any](w *world, items ...T) T { return items[w.IntN(len(items))] }

func (w *world) id() string { return pick(w, "a", "b", "c", "d") }

func (w *world) sketch(id string) plan.Sketch {
	s := plan.Sketch{
		ID: id, Label: id, Files: []string{pick(w, "src", "src/*.go", "**/*.md", "{top.md,src/x.go}")},
		Check: pick(w, "true", "true", ": other", "false", "grep -q 1 src/x.go", "echo $RANDOM >> top.md", ""),
	}
	if w.IntN(4) == 0 {
		s.After = []string{w.id()}
	}
	return s
}

func (w *world) op() plan.Op {
	s := w.sketch(w.id())
	return plan.Op{
		Op: pick(w, "add", "remove", "restore", "rename", "set_files", "set_check", "set_after", "set_status", "answer", "move", "adopt", "link", "link", "unlink"),
		ID: pick(w, s.ID, s.ID, s.ID, "drift-1"), Box: &s, Label: "new", Files: s.Files, Check: s.Check, After: []string{w.id()},
		Status: pick(w, plan.Todo, plan.Doing, plan.Done, plan.Done, plan.Failed), Answer: "yes", X: new(1.0), Y: new(2.0),
	}
}

// evidence is a box's check with the present content of its files.
func (w *world) evidence(b *plan.Box) string {
	text := b.Check
	for _, name := range w.covered["*"] {
		covers := func(glob string) bool { return glob == name || slices.Contains(w.covered[glob], name) }
		if data, err := os.ReadFile(filepath.Join(w.root, name)); err == nil && slices.ContainsFunc(b.Files, covers) {
			text += fmt.Sprintf(" %s=%q", name, data)
		}
	}
	return text
}

// step returns the error of a refused operation.
func (w *world) step(p place) (err error) {
	ctx := w.Context()
	switch file := filepath.Join(w.root, pick(w, w.covered["*"]...)); w.IntN(12) {
	case 0:
		_, err = Draw(ctx, w.ws, plan.Drawing{Boxes: []plan.Sketch{w.sketch("a"), w.sketch("b"), w.sketch(w.id())}})
	case 1, 2:
		_, err = Update(ctx, w.ws, []plan.Op{w.op(), w.op()}[:1+w.IntN(2)])
	case 3:
		op := pick(w, "note", "answer", "adopt", "undo", "remove", "restore", "restore", "accept")
		_, err = Edit(ctx, w.ws, plan.Edit{Op: op, Box: w.op().ID, Text: "yes"})
	case 4, 5:
		before, missing := os.Stat(file)
		must(w, os.WriteFile(file, []byte(pick(w, "1", "2")), 0o644))
		if missing == nil {
			must(w, os.Chtimes(file, before.ModTime(), before.ModTime()))
		}
	case 6:
		_ = os.Remove(pick(w, file, filepath.Join(p.Dir, p.snapshotName())))
	default:
		c, _ := p.read()
		if b := c.Box(w.id()); b != nil {
			evidence := w.evidence(b)
			checked, err := Check(ctx, w.ws, b.ID, io.Discard, io.Discard)
			if delete(w.passed, b.ID); err != nil && b.Status == plan.Done || err == nil && checked.Exit == 0 {
				w.passed[b.ID] = evidence
			}
		}
	}
	return err
}

func TestDoneMeansThatTheCheckPassedOnTheseFiles(t *testing.T) {
	done, refused := 0, 0
	for seed := range uint64(6) {
		w := &world{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), ws: newStore(t).WithSession("chat"), root: t.TempDir(), passed: map[string]string{}, covered: map[string][]string{
			"*": {"top.md", "src/x.go", "src/y.md", "stray"}, "src": {"src/x.go", "src/y.md"}, "src/*.go": {"src/x.go"},
			"**/*.md": {"top.md", "src/y.md"}, "{top.md,src/x.go}": {"top.md", "src/x.go"},
		}}
		must(t, os.Mkdir(filepath.Join(w.root, "src"), 0o755))
		p := place{w.ws, "chat"}
		_, err := Draw(t.Context(), w.ws, plan.Drawing{Title: "Plan", Root: w.root, Boxes: []plan.Sketch{{ID: "a", Check: "true"}, {ID: "b"}, {ID: "c"}}})
		must(t, err)
		for n := range 150 {
			before, _ := os.ReadFile(p.path())
			if err := w.step(p); err != nil {
				refused++
				if after, _ := os.ReadFile(p.path()); string(before) != string(after) {
					t.Fatalf("seed %d, step %d: the file changed in spite of: %v", seed, n, err)
				}
			}
			// This look saves nothing, so the next operation has to notice the writes itself.
			pl, err := p.open(t.Context())
			must(t, err)
			for _, b := range pl.Boxes {
				if waitsFor(pl.Plan, b, b.ID, len(pl.Boxes)) {
					t.Fatalf("seed %d, step %d: box %s is in a cycle", seed, n, b.ID)
				}
				if b.Check == "" || b.Status != plan.Done {
					continue
				}
				if done++; w.passed[b.ID] != w.evidence(b) {
					t.Fatalf("seed %d, step %d: box %s is done on %q, but passed on %q", seed, n, b.ID, w.evidence(b), w.passed[b.ID])
				}
			}
		}
	}
	if done < 100 || refused < 20 {
		t.Errorf("only %d done boxes and %d refusals were seen", done, refused)
	}
}

func waitsFor(c *plan.Plan, b *plan.Box, id string, depth int) bool {
	return depth > 0 && slices.ContainsFunc(b.After, func(next string) bool { return next == id || waitsFor(c, c.Box(next), id, depth-1) })
}
