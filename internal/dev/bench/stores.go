package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// runStores times searches in a project whose notes are split evenly with the user's store, and in one that has
// them all.
func runStores(binary, dir string, sizes []string) error {
	const rounds = 41
	fmt.Println("| Notes | Search | Two stores | One store | Ratio |\n|---:|---|---:|---:|---:|")
	for _, size := range sizes {
		s := setting{binary, filepath.Join(dir, "stores", size)}
		if err := s.split(size); err != nil {
			return err
		}
		search := func(project, text string) []string {
			const script = `cd "$1" && exec env -i HOME="$1" XDG_DATA_HOME="$1/data" "$0" search "$2"`
			return []string{"sh", "-c", script, binary, s.path(project), text}
		}
		for _, query := range [][2]string{{"two words", twoWords}, {"40-token paste", paste}} {
			both, alone := search("two", query[1]), search("one", query[1])
			if err := runAll("", both, alone); err != nil { // fills the indexes
				return err
			}
			two, one, err := race{ours: both, theirs: alone, rounds: rounds}.run("", "", "")
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %s | %s | %s | %.2f |\n", size, query[0], readable(two.median()), readable(one.median()),
				two.median().Seconds()/one.median().Seconds())
		}
	}
	return nil
}

// split writes the same notes twice: into a store that stands alone, and into two by turns.
func (s setting) split(size string) error {
	if err := os.RemoveAll(s.dir); err != nil {
		return err
	}
	for _, project := range []string{"one", "two"} {
		generate := []string{os.Args[0], "-generate", size, "-dir", s.path(project + "/.fieldnotes")}
		if err := runAll("", generate); err != nil {
			return err
		}
	}
	err := s.write(map[string]string{
		"one/.fieldnotes/config.jsonc": `{"field-notes": {"user_store": false}}`, "two/data/fieldnotes/notes/.keep": "",
	})
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(s.path("two/.fieldnotes/notes"))
	for i := 0; i < len(entries) && err == nil; i += 2 {
		name := entries[i].Name()
		err = os.Rename(s.path("two/.fieldnotes/notes/"+name), s.path("two/data/fieldnotes/notes/"+name))
	}
	return err
}
