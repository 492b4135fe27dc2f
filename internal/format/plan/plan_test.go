package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func drawn(t *testing.T, boxes ...Sketch) *Plan {
	t.Helper()
	c := New([5]byte{1}, "chat", time.Unix(0, 0))
	if err := c.Draw(Drawing{Title: "Plan", Root: "/srv/shop", Boxes: boxes}); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestGlobs(t *testing.T) {
	manyBraces, manyStars := strings.Repeat("{a,b}", 10), strings.Repeat("*a", 60)+"b"
	for _, tc := range []struct {
		glob, file, ignored string
		want                bool
	}{
		{"src", "src/a/b.go", "", true},
		{"./src/", "src/b.go", "", true},
		{"src", "src2/b.go", "", false},
		{".", "a/b", "", true},
		{"src/*.go", "src/a/b.go", "", false},
		{"src/**/*.go", "src/b.go", "", true},
		{"**/*.go", "a/.b/c.go", "", true},
		{"**/b.go", "ab.go", "", false},
		{"é?.c", "éü.c", "", true},
		{"a?c", "a/c", "", false},
		{"web/r.{js,c{ss,sv}}", "web/r.csv", "", true},
		{"{src,lib}", "lib/a", "", true},
		{"app/[id].tsx", "app/[id].tsx", "", true},
		{"app/[id]*", "app/i.tsx", "", false},
		{"odd{a,b}", "odd{a,b}", "", true},
		{"odd{", "odd{", "", true},
		{manyBraces, strings.Repeat("ba", 5), "", true},
		{manyBraces, strings.Repeat("ba", 5) + "c", "", false},
		{"src/**.go", "src/b.go", "", true},
		{"a**z", "a/m/n/z", "", true},
		{strings.Repeat("a**", 60) + "b", strings.Repeat("a/", 100), "", false},
		{strings.Repeat("{a,?}", 60), strings.Repeat("a", 60) + "c", "", false},
		{"src/**.go", "src/a/b.go", "", true},
		{"src/*/**", "src/a", "", false},
		{manyStars, strings.Repeat("a", 200), "", false},
		{strings.Repeat("**/a/", 40) + "b", strings.Repeat("a/", 100) + "c", "", false},
		{"src/**", "src/__pycache__/a.pyc", "src/__pycache__", false},
		{"src/**", "src/a.o", "src/a.o", false},
		{"**/*.js", "node_modules/a.js", "node_modules", false},
		{"{dist,out}/**", "out/a.js", "out", true},
		{"pkg/*/dist/**", "pkg/a/dist/b/c.js", "pkg/a/dist", true},
		{".env", ".env", ".env", true},
		{"conf/*.local", "conf/a.local", "conf/a.local", true},
	} {
		if got := Compile([]string{tc.glob}).Cover(tc.file, tc.ignored); got != tc.want {
			t.Errorf("%q covers %q (ignored %q): %v", tc.glob, tc.file, tc.ignored, got)
		}
	}
}

func TestGlobsStayInTheRoot(t *testing.T) {
	for _, glob := range []string{"../x", "a/../../x", "/etc/passwd", "{..,a}/x", ".{.,}/x", "{a,/etc}", "~/x", `C:\x`, "/srv/shop/../x", "/srv/shop2/x"} {
		if _, err := cleanGlob("/srv/shop", glob); err == nil || !strings.Contains(err.Error(), "outside the root") {
			t.Errorf("%q: %v", glob, err)
		}
	}
	if _, err := cleanGlob("/srv/shop", strings.Repeat("{a,b}", 60)); err == nil || !strings.Contains(err.Error(), "choices") {
		t.Errorf("a glob with too many choices: %v", err)
	}
	if got, err := cleanGlob("/srv/shop", "/srv/shop/a..b/**"); got != "a..b/**" {
		t.Errorf("a path inside the root became %q, %v", got, err)
	}
}

func TestExactCheck(t *testing.T) {
	const counts, inexact, elsewhere, unrelated = "counts", "not the exact check", "another folder", "unrelated"
	const root, check = "/srv/shop", "go test -run 'A B' ./..."
	for _, tc := range []struct{ check, command, dir, want string }{
		{check, check, root, counts},
		{check, "  go  test \\\n -run \"A B\" './...' 2>&1 # again\n", root, counts},
		{check, `go test -run A\ B ./...`, "/link", counts},
		{check, "cd '/srv/shop/' && " + check + " 2>&1", "/tmp", counts},
		{check, "cd ..; " + check, root + "/sub", counts},
		{"make && make test", "cd . && make&&make test 2>&1", root, counts},
		{"cd web && npm test", "cd web && npm test", root, counts},
		{"cd web && npm test", "cd /srv/shop && cd web && npm test", "/", counts},
		{"make 2>&1", "make", root, counts},
		{"a; b", "a\n\nb", root, counts},
		{"if (", "if (", root, counts},
		{check, check, root + "/sub", elsewhere},
		{check, "cd sub && " + check, root, elsewhere},
		{check, check + " || true", root, inexact},
		{check, check + " 2>&1 | tail", root, inexact},
		{check, check + "; true", root, inexact},
		{check, check + " &", root, inexact},
		{check, "! " + check, root, inexact},
		{check, "echo " + check, root, inexact},
		{check, `sh -c "` + check + `"`, root, inexact},
		{check, "SKIP=1 " + check, root, inexact},
		{check, "cd . || " + check, root, inexact},
		{check, "cd . && " + check + " &", root, inexact},
		{check, "cd $X && " + check, root, inexact},
		{check, "go test -run A B ./...", root, inexact},
		{"ls *.go", "ls '*.go'", root, inexact},
		{`test -n "$X"`, `test -n '$X'`, root, inexact},
		{"A=1 make", "'A=1' make", root, inexact},
		{"make test", "make tests", root, unrelated},
		{check, "", root, unrelated},
	} {
		c := drawn(t, Sketch{ID: "a", Check: tc.check})
		ids, whyNot := c.Proves(Command{tc.command, tc.dir, strings.NewReplacer("/link", root).Replace})
		got := strings.Join(whyNot, "")
		if len(ids) > 0 {
			got += counts
		} else if got == "" {
			got = unrelated
		}
		if !strings.Contains(got, tc.want) {
			t.Errorf("%q in %s for the check %q: %s; want %s", tc.command, tc.dir, tc.check, got, tc.want)
		}
	}
}

func TestFinish(t *testing.T) {
	tree, edited := []File{{Path: "a", Sum: 1}}, []File{{Path: "a", Sum: 3}}
	for name, tc := range map[string]struct {
		meanwhile func(*Plan)
		exit      *int
		tree      []File
		want      Status
		whyNot    string
	}{
		"pass":           {nil, new(0), tree, Done, ""},
		"failure":        {nil, new(2), tree, Failed, ""},
		"unknown status": {nil, nil, tree, Todo, "unknown"},
		"edited":         {nil, new(0), edited, Doing, "files changed"},
		"edited and put back": {func(c *Plan) {
			c.Observe([]Write{{File: edited[0]}}, edited)
		}, new(0), tree, Doing, "files changed"},
		"other check": {func(c *Plan) { c.Boxes[0].Check = "other" }, new(0), tree, Todo, "was changed"},
		"removed":     {func(c *Plan) { c.Boxes[0].remove(Operator) }, new(0), tree, Todo, "removed"},
	} {
		c := drawn(t, Sketch{ID: "a", Files: []string{"a"}, Check: "make"})
		attempt, err := c.Begin("a", tree)
		if err != nil {
			t.Fatal(err)
		}
		if tc.meanwhile != nil {
			tc.meanwhile(c)
		}
		whyNot := c.Finish(attempt, tc.exit, "", tc.tree)
		if got := c.Boxes[0].Status; got != tc.want || !strings.Contains(whyNot, tc.whyNot) || (whyNot == "") != (tc.whyNot == "") {
			t.Errorf("%s: %s, %q", name, got, whyNot)
		}
	}
}

func TestAllowWrite(t *testing.T) {
	c := drawn(t, Sketch{ID: "gone", Files: []string{"src"}}, Sketch{ID: "live", Files: []string{"src/shared.go"}})
	c.Box("gone").Status = Done
	c.Box("gone").remove(Operator)
	c.Observe([]Write{{File: File{Path: "src/a.go", Sum: 1}}}, nil) // its drift box gives no leave
	if c.Box("gone").Status == Done {
		t.Error("the removed box is still done after a write")
	}
	if err := c.AllowWrite("src/a.go"); err == nil || !strings.Contains(err.Error(), "box gone") {
		t.Errorf("a write into the removed box: %v", err)
	}
	for _, path := range []string{"src/shared.go", "README.md"} {
		if err := c.AllowWrite(path); err != nil {
			t.Error(err)
		}
	}
}

func TestDriftIsBounded(t *testing.T) {
	var tree []File
	writes := func(format string, count int) (all []Write) {
		for i := range count {
			all = append(all, Write{File: File{Path: fmt.Sprintf(format, i), Sum: 1}})
			tree = append(tree, all[i].File)
		}
		return all
	}
	c := drawn(t, Sketch{ID: "a"})
	first := slices.Concat(writes("README%d", 1), writes("build/gen/%d/x.js", 3000))
	c.Observe(first, tree)
	if got := c.Where((*Box).IsDrift); len(got) != 2 || got[0].Label != "wrote 3000 files in build/gen/" || got[1].Label != "wrote README0" {
		t.Fatalf("a generated folder and a file gave %v", IDs(got))
	}
	for round := range 30 {
		more := writes(fmt.Sprint(round, "-%d/x"), 100)
		c.Observe(more, tree)
	}
	counted := 0
	for _, b := range c.Boxes {
		counted += b.Writes
	}
	if got := len(c.Where((*Box).IsDrift)); got != mostDrift+1 || counted != 6001 {
		t.Errorf("%d drift boxes hold %d writes", got, counted)
	}
}

func TestLargeDriftGoesWhenTakenBackOrOwned(t *testing.T) {
	for _, count := range []int{30, 2000} {
		var writes []Write
		var tree []File
		for i := range count {
			tree = append(tree, File{Path: fmt.Sprint("gen/", i), Sum: 1})
			writes = append(writes, Write{File: tree[i]})
		}
		drifted := func() *Plan {
			c := drawn(t, Sketch{ID: "a"})
			c.Observe(writes, tree)
			return c
		}
		c := drifted()
		if c.Observe(nil, tree[count-1:]); c.Box("drift-1") == nil {
			t.Errorf("a drift of %d files has gone, though one is left", count)
		}
		if c.Observe(nil, nil); c.Box("drift-1") != nil {
			t.Errorf("a drift of %d new files stays, though all are deleted", count)
		}
		c = drifted()
		c.Box("a").Files = []string{"gen/**"}
		if c.Observe(nil, tree); c.Box("drift-1") != nil || c.Box("a").Status != Doing {
			t.Errorf("a drift of %d files stays, though a box owns them", count)
		}
	}
}

func TestEditsAreKeptAndTakenOnce(t *testing.T) {
	c := drawn(t, Sketch{ID: "a"})
	for _, sentence := range []string{"1", "2", "3", "4"} {
		c.Tell(sentence, 3)
	}
	if got := fmt.Sprint(c.TakeEdits(2), c.TakeEdits(2), c.TakeEdits(2)); got != "[2 3] [4] []" {
		t.Error(got)
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for boxes, want := range map[string]string{
		`{"id":"a","kind":"Component"}`: `kind "Component"`,
		`{"id":"a","status":"ok"}`:      `status "ok"`,
		`{"id":"a"},{"id":"a"}`:         "duplicate id",
		`{"id":"a","after":["a"]}`:      "cycle: a -> a",
		`{"label":"A"}`:                 `no "id"`,
	} {
		if _, err := Parse([]byte(`{"id":"cv-1","boxes":[` + boxes + `]}`)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", boxes, err)
		}
	}
}

func TestDroppedBoxDoesNotComeBackWithoutItsCheck(t *testing.T) {
	c := drawn(t, Sketch{ID: "a", Check: "make"}, Sketch{ID: "b"})
	draw := func(title string, boxes ...Sketch) error {
		return c.Draw(Drawing{Title: title, Root: c.Root, Boxes: boxes})
	}
	if err := draw("Plan", Sketch{ID: "b"}); err != nil || c.Box("a") != nil {
		t.Fatal(err)
	}
	_, added := c.Apply(Agent, Op{Op: "add", Box: &Sketch{ID: "a"}})
	if redrawn := draw("Plan", Sketch{ID: "a"}, Sketch{ID: "b"}); redrawn == nil || added == nil {
		t.Errorf("redrawn: %v; added: %v", redrawn, added)
	}
	if err := draw("Another plan", Sketch{ID: "a"}, Sketch{ID: "b"}); err != nil {
		t.Error(err)
	}
}
