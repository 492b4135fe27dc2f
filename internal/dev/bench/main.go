// Command bench times the built program against ripgrep, git status and the C sqlite3, as whole
// processes on a warm cache. docs/figures.md has its figures.
package main

import (
	"flag"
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
	paste    = `2026-03-03 04:10:22 worker[9042]: fatal error: concurrent map writes while the connection pool was closing idle connections
2026-03-03 04:10:22 worker[9042]: failed to read response header from the server: context deadline exceeded, retrying the request with a larger buffer`
)

func main() {
	binary := flag.String("binary", "bin/fieldnotes", "the program to time")
	dir := flag.String("dir", filepath.Join(os.TempDir(), "fieldnotes-bench"), "where the generated stores are kept between runs")
	sizes := flag.String("sizes", "1000,10000,100000", "the stores' sizes, in notes")
	generate := flag.Int("generate", 0, "only write a store of this many notes in -dir")
	hooks := flag.Bool("hooks", false, "time the agents' hooks instead")
	growth := flag.Bool("growth", false, "time inputs of ten times the usual size instead")
	stores := flag.Bool("stores", false, "time a search of two stores against one that has all their notes instead")
	shell := flag.Bool("shell", false, "time a watched shell instead")
	learn := flag.Int("learn", 0, "time `failures learn` on this many megabytes instead")
	chats := flag.Int("transcripts", 0, "only write this many megabytes of transcripts in -dir")
	flag.Parse()
	program, err := filepath.Abs(*binary)
	switch {
	case err != nil:
	case *growth:
		err = runGrowth(program, *dir)
	case *generate > 0:
		err = writeCorpus(*dir, *generate)
	case *stores:
		err = runStores(program, *dir, strings.Split(*sizes, ","))
	case *shell:
		err = runShell(program)
	case *learn > 0:
		err = runLearn(program, *learn)
	case *chats > 0:
		err = writeTranscripts(*dir, *chats)
	case *hooks:
		err = runHooks(program)
	default:
		err = run(program, *dir, strings.Split(*sizes, ","))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(binary, dir string, sizes []string) error {
	for _, peer := range []string{"rg", "git", "sqlite3"} {
		if _, err := exec.LookPath(peer); err != nil {
			return fmt.Errorf("%s is not installed; on Debian: apt-get install ripgrep git sqlite3", peer)
		}
	}
	fmt.Println("| Notes | Task | fieldnotes | Peak memory | Against | Its time | Ratio |\n|---:|---|---:|---:|---|---:|---:|")
	for _, size := range sizes {
		s := setting{binary, filepath.Join(dir, size)}
		if err := s.prepare(size); err != nil {
			return err
		}
		for _, race := range s.races() {
			ours, theirs, err := race.run("", "", "")
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %s | %s | %d MB | `%s` | %s | %.2f |\n", size, race.task, readable(ours.median()), ours.peak/1e6,
				race.against, readable(theirs.median()), ours.median().Seconds()/theirs.median().Seconds())
		}
	}
	return nil
}

// setting is one generated store, with its indexes and its git repository beside it.
type setting struct{ binary, dir string }

func (s setting) path(name string) string { return filepath.Join(s.dir, name) }

func (s setting) fieldnotes(args ...string) []string {
	return append([]string{s.binary, "--store", s.path("store")}, args...)
}

func (s setting) git(args ...string) []string {
	return append([]string{"git", "-C", s.path("store/notes"), "--git-dir", s.path("git"), "--work-tree", "."}, args...)
}

func (s setting) prepare(size string) error {
	if _, err := strconv.Atoi(size); err != nil {
		return fmt.Errorf("-sizes: %w", err)
	}
	if err := os.Setenv("FIELDNOTES_INDEX", s.path("index.db")); err != nil {
		return err
	}
	if _, err := os.Stat(s.path("ready")); err == nil {
		return nil
	}
	if err := os.RemoveAll(s.dir); err != nil {
		return err
	}
	// In a process of its own: a child's peak memory is never reported below its parent's.
	if err := runAll("",
		[]string{os.Args[0], "-generate", size, "-dir", s.path("store")}, s.git("init", "-q"), s.git("add", "."),
		s.git("-c", "gc.auto=0", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "notes"),
	); err != nil {
		return err
	}
	return os.WriteFile(s.path("ready"), nil, 0o644)
}

func (s setting) races() []race {
	const quick, slow = 15, 3
	rg := []string{"rg", "-il", "--", twoWords, s.path("store/notes")}
	fill := fmt.Sprintf(`CREATE VIRTUAL TABLE t USING fts5(name, body); INSERT INTO t SELECT name, CAST(data AS TEXT) FROM fsdir('%s') WHERE data NOT NULL`,
		strings.ReplaceAll(s.path("store/notes"), "'", "''"))
	edits := 0
	return []race{
		{"cold index", "sqlite3", s.fieldnotes("reindex"), []string{"sqlite3", s.path("peer.db"), fill}, slow, func() error {
			_, _ = os.Remove(s.path("index.db")), os.Remove(s.path("peer.db")) // absent on the first round
			return nil
		}},
		{"`reindex`, nothing changed", "git status", s.fieldnotes("reindex"), s.git("status", "--porcelain"), quick, nil},
		{"search, two words", "rg -il", s.fieldnotes("search", twoWords), rg, quick, nil},
		{"search, 40-token paste", "rg -il", s.fieldnotes("search", paste), rg, quick, nil},
		{"two words, `--no-refresh`", "rg -il", s.fieldnotes("search", "--no-refresh", twoWords), rg, quick, nil},
		{"paste, `--no-refresh`", "rg -il", s.fieldnotes("search", "--no-refresh", paste), rg, quick, nil},
		{"search after one edit", "rg -il", s.fieldnotes("search", twoWords), rg, quick, func() error {
			edits++
			// Ignored by git, so that `git status` stays clean.
			if err := os.WriteFile(s.path("git/info/exclude"), []byte("edited.md\n"), 0o644); err != nil {
				return err
			}
			return os.WriteFile(s.path("store/notes/edited.md"), fmt.Appendf(nil, "# Edit %d\n\n%s\n", edits, paste), 0o644)
		}},
	}
}

func readable(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
}
