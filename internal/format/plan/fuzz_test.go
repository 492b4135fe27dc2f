package plan

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"
)

func FuzzPlanIsWrittenAsItIsRead(f *testing.F) {
	f.Add(`{"id":"cv-1","z":1e400,"boxes":[{"id":"a","files":["{a","**"],"after":["gone"],"mine":{"k":[1]}}]}`)
	f.Add(`{"id":"cv-1","boxes":[null]}`)
	f.Add(`{"id":"cv-1","boxes":[{"id":"a","after":["a"]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse([]byte(text))
		if err != nil {
			return
		}
		c.Observe([]Write{{File: File{Path: "a/b", Sum: 1}}}, nil)
		c.Stages()
		first, _ := c.Encode()
		again, err := Parse(first)
		if err != nil {
			t.Fatalf("%v in\n%s", err, first)
		}
		if second, _ := again.Encode(); string(first) != string(second) {
			t.Errorf("%s became\n%s", first, second)
		}
	})
}

func FuzzGlobsCoverOnlyWhatLiesBelowTheirBases(f *testing.F) {
	f.Add("{src,lib/{a,b}}/**/*.go", "lib/a/x/y.go")
	f.Add("a?/*[x", "ab/c[x")
	f.Fuzz(func(t *testing.T, glob, file string) {
		glob, err := cleanGlob("/srv/shop", glob)
		if err != nil || !fs.ValidPath(file) {
			return
		}
		globs := Compile([]string{glob})
		if globs.Cover(file, "") && !slices.ContainsFunc(globs.Bases(), func(base string) bool { return within(base, file) }) {
			t.Errorf("%q covers %q, outside %q", glob, file, globs.Bases())
		}
		if fs.ValidPath(glob) && !globs.Cover(glob, "") {
			t.Errorf("%q does not cover the file of that name", glob)
		}
	})
}

func FuzzOnlyTheExactCheckProves(f *testing.F) {
	f.Add(`go test "./a b/..." -run 'X$' && make $T`)
	f.Add("cd sub; test -f a 2>&1")
	f.Fuzz(func(t *testing.T, check string) {
		c := New([5]byte{}, "chat", time.Unix(0, 0))
		if c.Draw(Drawing{Title: "Plan", Root: "/srv/shop", Boxes: []Sketch{{ID: "a", Check: check}}}) != nil || c.Box("a").Check == "" {
			return
		}
		check = c.Box("a").Check
		proves := func(text string) bool {
			ids, _ := c.Proves(Command{Text: text, Dir: "/srv/shop", Resolve: func(path string) string { return path }})
			return len(ids) > 0
		}
		// After a # the rest would be a comment.
		if !proves(check) || (!strings.Contains(check, "#") && (proves(check+" || true") || proves(check+" | tail"))) || proves("echo "+check) {
			t.Errorf("the wrong commands prove %q", check)
		}
	})
}

func FuzzNoOpMakesACheckedBoxDone(f *testing.F) {
	f.Add(`[{"op":"set_check","id":"a","check":"true"},{"op":"add","box":{"id":"c","after":"a"}},{"op":"set_status","id":"c","status":"done"}]`)
	f.Add(`[{"op":"answer","id":"q","answer":"x"},{"op":"link","id":"a","after":["q"]},{"op":"remove","id":"a"},{"op":"restore","id":"a"}]`)
	f.Fuzz(func(t *testing.T, text string) {
		c := drawn(t, Sketch{ID: "a", Check: "false", Files: []string{"src"}}, Sketch{ID: "q", Options: []string{"x"}})
		var ops []Op
		if json.Unmarshal([]byte(text), &ops) != nil {
			return
		}
		if _, err := c.Apply(Agent, ops...); err != nil {
			return
		}
		data, _ := c.Encode()
		if _, err := Parse(data); err != nil || len(c.Where(func(b *Box) bool { return b.Check != "" && b.Status == Done })) > 0 || c.Box("a").Check == "" {
			t.Errorf("%s gives %s, %v", text, data, err)
		}
	})
}

// A root that differs would hide a plan from its chat, so the peek is tried on the file as we write it.
func FuzzPeekedRootIsThePlans(f *testing.F) {
	f.Add([]byte(`{"title": "\"root\": \"/x\"", "boxes": [{"id": "root"}], "id": "cv-1", "root": "/é\\"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		PeekRoot(bytes.NewReader(data))
		c, err := Parse(data)
		if err != nil {
			return
		}
		file, _ := c.Encode()
		if root, found := PeekRoot(bytes.NewReader(file)); found && root != c.Root || !found && c.Root == "/" {
			t.Errorf("%s has the root %q, %v", file, root, found)
		}
	})
}
