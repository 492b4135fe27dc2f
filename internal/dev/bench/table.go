package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	twoWords = "deadlock timeout"
	paste    = "2026-03-03 04:10:22 worker[9042]: fatal error: concurrent map writes while the connection pool was " +
		"closing idle connections\n2026-03-03 04:10:22 worker[9042]: failed to read response header from the server: " +
		"context deadline exceeded, retrying the request with a larger buffer"
)

// floors gives the highest ratio that is good enough, by the size of the store.
type floors map[int]float64

// row is a race of the main table.
type row struct {
	race
	floors floors
	// megabytes is the most memory that may be used at 100,000 notes, or 0.
	megabytes int64
}

// runTable prints the main table, and names at its end each figure that is past its floor.
func runTable(binary, dir string, sizes []string, only string) error {
	for _, peer := range []string{"rg", "git", "sqlite3"} {
		if _, err := exec.LookPath(peer); err != nil {
			return fmt.Errorf("%s is not installed; on Debian: apt-get install ripgrep git sqlite3", peer)
		}
	}
	t := table{only: only}
	fmt.Println("| Notes | Task | fieldnotes | Peak memory | Against | Its time | Ratio | Floor | In processor time |")
	fmt.Println("|---:|---|---:|---:|---|---:|---:|---:|---:|")
	for _, size := range sizes {
		notes, err := strconv.Atoi(size)
		if err != nil {
			return fmt.Errorf("-sizes: %w", err)
		}
		if err := t.addStore(setting{binary, filepath.Join(dir, size)}, notes); err != nil {
			return err
		}
	}
	if err := t.addHook(binary); err != nil {
		return err
	}
	if len(t.missed) > 0 {
		fmt.Printf("\nPast the floor: %s.\n", strings.Join(t.missed, "; "))
	}
	return nil
}

type table struct {
	only   string
	missed []string
}

func (t *table) addStore(s setting, notes int) (err error) {
	if err := s.prepare(notes); err != nil {
		return err
	}
	mcp, web := &server{setting: s}, &server{setting: s}
	defer func() { err = errors.Join(err, mcp.stop(), web.stop(), s.removeScratchNotes()) }()
	rows := append(s.searchRows(notes), s.serverRows(mcp, web)...)
	if notes <= 10_000 {
		rows = append(rows, s.commandRows()...)
	}
	for _, r := range rows {
		if !strings.Contains(r.task, t.only) {
			continue
		}
		ours, theirs, err := r.run("", "", "")
		if err != nil {
			return err
		}
		t.print(notes, r, ours, theirs)
	}
	return nil
}

// addHook comes last, because it raises this process's memory, below which no child's is reported.
func (t *table) addHook(binary string) error {
	dir, err := os.MkdirTemp("", "fieldnotes-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s := setting{binary, dir}
	r := row{race: s.silentHook(), floors: floors{hookNotes: 4}}
	if !strings.Contains(r.task, t.only) {
		return nil
	}
	if err := s.prepareHooks(); err != nil {
		return err
	}
	ours, theirs, err := r.run(s.path("project"), writeEvent, "")
	if err != nil || ours.output != "" {
		return errors.Join(err, fmt.Errorf("the hook answered %q", ours.output))
	}
	ours.peak = 0
	t.print(hookNotes, r, ours, theirs)
	return nil
}

func (t *table) print(notes int, r row, ours, theirs figures) {
	ratio := ours.median().Seconds() / theirs.median().Seconds()
	var floor, memory, processor string
	if most := r.floors[notes]; most > 0 {
		floor = fmt.Sprint(most)
		if ratio > most {
			t.missed = append(t.missed, fmt.Sprintf("%s at %d", r.task, notes))
		}
	}
	if ours.peak > 0 {
		memory = fmt.Sprintf("%d MB", ours.peak/1e6)
	}
	if notes == 100_000 && r.megabytes > 0 && ours.peak/1e6 > r.megabytes {
		t.missed = append(t.missed, fmt.Sprintf("the memory of %s at %d", r.task, notes))
	}
	if ours.cpu > 0 {
		processor = fmt.Sprintf("%.2f", ours.cpu.Seconds()/theirs.cpu.Seconds())
	}
	fmt.Printf("| %d | %s | %s | %s | %s | %s | %.3g | %s | %s |\n", notes, r.task, readable(ours.median()), memory,
		r.against, readable(theirs.median()), ratio, floor, processor)
}

// rounds gives short commands more runs, since they vary more.
func rounds(notes int) int {
	switch {
	case notes < 10_000:
		return 101
	case notes < 100_000:
		return 31
	}
	return 11
}

func (s setting) ripgrep() []string {
	return []string{"rg", "-il", "--", twoWords, s.path("store/notes")}
}

func (s setting) searchRows(notes int) []row {
	const fill = `CREATE VIRTUAL TABLE t USING fts5(name, body);
		INSERT INTO t SELECT name, CAST(data AS TEXT) FROM fsdir('%s') WHERE data NOT NULL`
	folder := strings.ReplaceAll(s.path("store/notes"), "'", "''")
	sqlite := []string{"sqlite3", s.path("peer.db"), fmt.Sprintf(fill, folder)}
	cold := newRace("cold index", "`sqlite3`", s.fieldnotes("reindex"), sqlite, 3, s.emptyCache)
	status := s.git("status", "--porcelain")
	level := newRace("`reindex`, nothing changed", "`git status`", s.fieldnotes("reindex"), status, rounds(notes), nil)
	search := func(task string, before func() error, args ...string) race {
		ours := s.fieldnotes(append([]string{"search"}, args...)...)
		return newRace(task, "`rg -il`", ours, s.ripgrep(), rounds(notes), before)
	}
	return []row{
		{cold, floors{100_000: 2}, 256},
		{level, floors{10_000: 1.2, 100_000: 1.2}, 0},
		{search("search, two words", nil, twoWords), floors{1000: 1.1, 10_000: 0.5, 100_000: 0.4}, 60},
		{search("search, 40-token paste", nil, paste), floors{1000: 1.4, 10_000: 0.5, 100_000: 0.4}, 60},
		{search("two words, `--no-refresh`", nil, "--no-refresh", twoWords), floors{100_000: 0.05}, 60},
		{search("paste, `--no-refresh`", nil, "--no-refresh", paste), floors{100_000: 0.05}, 60},
		{search("search after one edit", s.edit, twoWords), nil, 60},
	}
}

func (s setting) commandRows() []row {
	const runs = 15
	against := func(task string, floor float64, args ...string) row {
		r := newRace(task, "a search", s.fieldnotes(args...), s.fieldnotes("search", twoWords), runs, nil)
		r.between = s.settle
		return row{race: r, floors: floors{10_000: floor}}
	}
	set := against("`set`", 2.5, "set", scratchNote, "area=mail")
	// The edit takes the area away again, and the catalogue follows, so that each round has both to change.
	set.before = func() error {
		return errors.Join(s.edit(), runAll("", s.fieldnotes("reindex")), s.settle())
	}
	return []row{
		against("`new`", 2.5, "new", "--title", scratchNote+" lock", "--summary", "A crash leaves it", "--body", paste),
		set,
		against("`check`", 2.5, "check"),
		against("`brief`", 2.5, "brief"),
		against("`show`", 0, "show", "note-777"),
		against("`doctor`, nothing changed", 5, "doctor"),
	}
}

func readable(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d >= 20*time.Millisecond:
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}
