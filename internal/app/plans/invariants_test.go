package plans

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/format/plan"
)

// sides is an agent and an operator at random work on a real plan, with its own account of what each is owed.
type sides struct {
	*world
	// drawn is what the files held when the plan was drawn, and held what they hold now. A missing file holds "".
	drawn, held map[string]string
	// told are the sentences that the operator was promised, and heard those that the agent got.
	told, heard []string
	// seen counts the situations that the test is about.
	seen map[string]int
}

var treeFiles = []string{"top.md", "src/x.go", "src/y.md", "stray", "lib/a", "lib/b"}

func (s *sides) plan() *plan.Plan {
	view, err := Show(s.Context(), s.ws)
	must(s, err)
	return view.Plan
}

func (s *sides) write(name, content string) {
	path := filepath.Join(s.root, name)
	must(s, os.MkdirAll(filepath.Dir(path), 0o755))
	s.held[name] = content
	if content == "" {
		_ = os.Remove(path)
	} else {
		must(s, os.WriteFile(path, []byte(content), 0o644))
	}
}

func (s *sides) sketch(id string) plan.Sketch {
	return plan.Sketch{ID: id, Label: id, Files: []string{pick(s.world, "src", "src/*.go", "**/*.md", "lib/a")}, Check: pick(s.world, "", "", "true")}
}

func (s *sides) edit(edit plan.Edit) bool {
	updated, err := Edit(s.Context(), s.ws, edit)
	if err == nil && updated.Applied > 0 {
		s.told = append(s.told, updated.Changes[0])
	}
	return err == nil
}

func (s *sides) agentStep(box string) {
	ctx, sketch := s.Context(), s.sketch(s.id())
	switch s.IntN(9) {
	case 0, 1:
		before := s.plan()
		_, _ = Draw(ctx, s.ws, plan.Drawing{Boxes: []plan.Sketch{s.sketch("a"), sketch}})
		s.keepsAdoptions(before, s.plan())
	case 2:
		if s.IntN(3) == 0 {
			s.seen["new plan with unread edits"] += min(1, len(s.told)-len(s.heard))
			_, err := Draw(ctx, s.ws, plan.Drawing{Title: "Next", Replace: true, Boxes: []plan.Sketch{s.sketch("a"), s.sketch("b")}})
			must(s, err)
			for name, content := range s.held {
				s.drawn[name] = content
			}
		}
	case 3:
		s.listen(s.IntN(200))
	case 4:
		_, _ = Check(ctx, s.ws, box, io.Discard, io.Discard)
	default:
		op := pick(s.world, "add", "remove", "restore", "rename", "set_files", "set_files", "adopt")
		_, _ = Update(ctx, s.ws, []plan.Op{{Op: op, ID: box, Box: &sketch, Label: "the agent's", Files: sketch.Files}})
	}
}

func (s *sides) operatorStep(box string) {
	edit := plan.Edit{Box: box, Text: fmt.Sprint("word ", s.Uint32())}
	edit.Op = pick(s.world, "note", "rename", "done", "reopen", "adopt", "adopt", "unadopt", "undo", "remove", "restore", "accept", "add")
	if edit.Op == "add" {
		edit.Box, edit.Files = "", s.sketch("").Files
	}
	if s.edit(edit) && edit.Op != "add" && edit.Op != "undo" {
		told := len(s.told)
		if s.edit(edit); len(s.told) > told {
			s.Fatalf("%+v was sent again, and is told twice", edit)
		}
	}
}

func (s *sides) listen(room int) {
	view, err := Read(s.Context(), s.ws, room)
	must(s, err)
	s.heard = append(s.heard, view.UserEdits...)
}

func (s *sides) keepsAdoptions(before, after *plan.Plan) {
	for id, adoption := range before.Adoptions {
		for _, file := range adoption.Drift.Files {
			if adoption.ByAgent || !slices.Contains(before.Box(adoption.Into).Files, file) {
				continue
			}
			s.seen["redraw after an adoption"]++
			if b := after.Box(adoption.Into); b == nil || !slices.Contains(b.Files, file) {
				s.Fatalf("a redraw undid the operator's adoption of %s", id)
			}
		}
	}
}

// adoptAndTakeBack gives one or two drifts to a box or to the plan, writes a note, and takes them back in any order.
func (s *sides) adoptAndTakeBack() {
	before := s.plan()
	drifts := plan.IDs(before.Where((*plan.Box).IsDrift))
	if len(drifts) == 0 {
		return
	}
	drifts = drifts[:min(2, len(drifts))]
	into, noted := pick(s.world, "", "a", "a", "b"), drifts[0]
	for _, id := range drifts {
		if !s.edit(plan.Edit{Op: "adopt", Box: id, Into: into}) {
			return
		}
	}
	if into != "" {
		noted = into
	}
	s.edit(plan.Edit{Op: "note", Box: noted, Text: "written since"})
	before.Box(noted).Note = "written since"
	s.Shuffle(len(drifts), func(i, j int) { drifts[i], drifts[j] = drifts[j], drifts[i] })
	for _, id := range drifts {
		s.edit(plan.Edit{Op: "unadopt", Box: id})
	}
	s.seen["taken back from a box that was "+string(before.Box(noted).Status)]++
	if got, want := describe(s.plan()), describe(before); got != want {
		s.Fatalf("taking %q back from %q gives\n%s\nwant\n%s", drifts, into, got, want)
	}
}

func describe(c *plan.Plan) string {
	var lines []string
	for _, b := range c.Boxes {
		lines = append(lines, fmt.Sprintln(b.ID, b.Label, b.State(), b.Files, b.Writes, b.Note, b.RevertAsked))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// showsEveryChange also fails on a drift of a file that has not changed.
func (s *sides) showsEveryChange() {
	c := s.plan()
	for _, name := range treeFiles {
		naming := c.Where(func(b *plan.Box) bool { return plan.Compile(b.Files).Cover(name, "") })
		isChanged := s.held[name] != s.drawn[name]
		if isChanged && len(naming) == 0 {
			s.Fatalf("%s has changed, and is in no box:\n%s", name, describe(c))
		}
		if !isChanged && slices.ContainsFunc(naming, (*plan.Box).IsDrift) {
			s.Fatalf("%s is as it was, but in a drift:\n%s", name, describe(c))
		}
	}
}

func TestNeitherSideLosesAChangeOrAWord(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(5) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &world{T: t, Rand: rand.New(rand.NewPCG(seed, 1)), ws: newStore(t).WithSession("chat"), root: t.TempDir()}
			s := &sides{world: w, drawn: map[string]string{}, held: map[string]string{}, seen: seen}
			_, err := Draw(t.Context(), w.ws, plan.Drawing{Title: "Plan", Root: w.root, Boxes: []plan.Sketch{s.sketch("a"), s.sketch("b")}})
			must(t, err)
			for range 120 {
				switch box := pick(w, plan.IDs(s.plan().Boxes)...); w.IntN(7) {
				case 0, 1:
					s.write(pick(w, treeFiles...), pick(w, "", "1", "2"))
				case 2, 3:
					s.agentStep(box)
				case 4, 5:
					s.operatorStep(box)
				default:
					s.adoptAndTakeBack()
				}
				s.showsEveryChange()
			}
			s.listen(1 << 20)
			if !slices.EqualFunc(s.heard, s.told, strings.HasSuffix) {
				t.Errorf("the agent heard\n%q\nbut the operator said\n%q", s.heard, s.told)
			}
		})
	}
	for _, situation := range []string{
		"new plan with unread edits", "redraw after an adoption", "taken back from a box that was todo", "taken back from a box that was done",
	} {
		if seen[situation] == 0 {
			t.Errorf("never met: %s", situation)
		}
	}
}

func newSides(t *testing.T, boxes ...plan.Sketch) *sides {
	w := &world{T: t, ws: newStore(t).WithSession("chat"), root: t.TempDir()}
	_, err := Draw(t.Context(), w.ws, plan.Drawing{Title: "Plan", Root: w.root, Boxes: boxes})
	must(t, err)
	return &sides{world: w, held: map[string]string{}}
}

func TestNoUnreadEditIsDroppedByDefault(t *testing.T) {
	s := newSides(t, plan.Sketch{ID: "a"})
	const edits = 45
	for i := range edits {
		s.edit(plan.Edit{Op: "note", Box: "a", Text: fmt.Sprint("word ", i)})
	}
	s.listen(1 << 20)
	if len(s.heard) != edits {
		t.Errorf("the agent heard %q", s.heard)
	}
}

func TestLargeDriftGoesWithItsLastFile(t *testing.T) {
	s := newSides(t, plan.Sketch{ID: "a"})
	const files = 600
	for i := range files {
		s.write(fmt.Sprint("lib/", i), "new")
	}
	for _, left := range []int{files, 1, 0} {
		for i := left; i < files; i++ {
			s.write(fmt.Sprint("lib/", i), "")
		}
		if drifts := s.plan().Where((*plan.Box).IsDrift); len(drifts) != min(left, 1) {
			t.Errorf("with %d files left there are %d drifts", left, len(drifts))
		}
	}
}

func TestTakingBackRestoresAPassOnlyOnTheSameFiles(t *testing.T) {
	s := newSides(t, plan.Sketch{ID: "a", Files: []string{"src"}, Check: "true"})
	s.write("stray", "1")
	_, err := Check(t.Context(), s.ws, "a", io.Discard, io.Discard)
	must(t, err)
	for _, want := range []plan.Status{plan.Done, plan.Doing} {
		s.edit(plan.Edit{Op: "adopt", Box: "drift-1", Into: "a"})
		if want == plan.Doing {
			s.write("src/x.go", "1")
		}
		if s.edit(plan.Edit{Op: "unadopt", Box: "drift-1"}); s.plan().Box("a").Status != want {
			t.Errorf("the box is %s, want %s", s.plan().Box("a").Status, want)
		}
	}
}

func TestDriftOfVersion2IsStillSeenToBeTakenBack(t *testing.T) {
	s := newSides(t, plan.Sketch{ID: "a"})
	for i := range 30 {
		s.write(fmt.Sprint("lib/", i), "new")
	}
	p, c := place{s.ws, "chat"}, s.plan()
	c.Drifted = map[string]plan.Sums{"drift-1": {}}
	for path, change := range c.Changed {
		c.Drifted[change.Drift][path] = change.Origin
	}
	data, err := c.Encode()
	must(t, err)
	must(t, os.WriteFile(p.path(), data, 0o644))
	must(t, os.Remove(p.Path(p.changedName())))
	if s.plan().Box("drift-1") == nil {
		t.Fatal("the drift was lost")
	}
	must(t, os.RemoveAll(filepath.Join(s.root, "lib")))
	if s.plan().Box("drift-1") != nil {
		t.Error("the drift stays")
	}
}
