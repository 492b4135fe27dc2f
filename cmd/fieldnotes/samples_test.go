package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func sampleUser(t *testing.T, name string) *user {
	u := newUser(t)
	u.must(os.CopyFS(u.store, os.DirFS(filepath.Join("testdata", "stores", name))))
	return u
}

func (u *user) contents() map[string]string {
	files, err := contents(u.store)
	u.must(err)
	return files
}

var samples = []string{"hermes", "nodecode", "typed"}

func TestSampleStoresGiveTheirExpectedFields(t *testing.T) {
	for _, name := range samples {
		t.Run(name, func(t *testing.T) {
			u := sampleUser(t, name)
			before := u.contents()
			var expected map[string]map[string]any
			u.must(json.Unmarshal([]byte(u.read("expected.json")), &expected))
			listed := result[struct{ Notes []map[string]any }](u, "", "list").Notes
			if len(listed) != len(expected) {
				t.Errorf("listed %d notes, want %d", len(listed), len(expected))
			}
			for _, note := range listed {
				id := note["id"].(string)
				shown := result[map[string]any](u, "", "show", id)
				query, _ := expected[id]["found_by"].(string)
				if found := u.search(query).ids(); query == "" || len(found) == 0 || found[0] != id {
					t.Errorf("%q found %q, want %s first", query, found, id)
				}
				for key, want := range expected[id] {
					if key != "found_by" && (!reflect.DeepEqual(note[key], want) || !reflect.DeepEqual(shown[key], want)) {
						t.Errorf("%s: %s is %v in list and %v in show, want %v", id, key, note[key], shown[key], want)
					}
				}
			}
			for _, args := range [][]string{{}, {"lint"}, {"export"}, {"ai"}, {"reindex", "--read-only"}} {
				u.run("", args...)
			}
			if !maps.Equal(before, u.contents()) {
				t.Error("reading changed the store")
			}
		})
	}
}

func TestExportThenImportGivesIdenticalFiles(t *testing.T) {
	for _, name := range samples {
		for _, format := range []string{"json", "jsonl"} {
			t.Run(name+"-"+format, func(t *testing.T) {
				u := sampleUser(t, name)
				want := u.contents()
				maps.DeleteFunc(want, func(path, content string) bool {
					return !strings.HasPrefix(path, "/notes/") || strings.Contains(content, "leftover")
				})
				export := filepath.Join(u.home, "export")
				u.must(os.WriteFile(export, []byte(u.run("", "export", "--format", format).stdout), 0o600))
				u.store = filepath.Join(u.home, "copy")
				type imported struct{ Added, Unchanged int }
				first, second := result[imported](u, "", "import", export), result[imported](u, "", "import", export)
				got := u.contents()
				maps.DeleteFunc(got, func(path, _ string) bool { return !strings.HasPrefix(path, "/notes/") })
				if !maps.Equal(got, want) || second != (imported{0, first.Added}) {
					t.Errorf("imports gave %v and %v, and the files\n%q\nwant\n%q", first, second, got, want)
				}
			})
		}
	}
}

// The README's first command.
func TestExampleStoreAnswersItsPaste(t *testing.T) {
	u := newUser(t)
	example, err := filepath.Abs("../../docs/example")
	u.must(err)
	u.store = example
	out := u.run(u.read("paste.log"), "search")
	readme, err := os.ReadFile("../../README.md")
	u.must(err)
	first, _, _ := strings.Cut(strings.ReplaceAll(out.stdout, example, "docs/example"), ".md:")
	_, first, _ = strings.Cut(first, "Sure match")
	if !strings.Contains(first, ":\n\nThe disk is full") || !strings.Contains(string(readme), first) {
		t.Errorf("the README does not show this answer:\n%s%s", first, out.stderr)
	}
	if lint := u.run("", "lint"); lint.code != 0 {
		t.Error(lint.stdout)
	}
}
