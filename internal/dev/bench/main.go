// Command bench times the built program against ripgrep, git status and the C sqlite3, as whole
// processes on a warm cache. docs/figures.md has its figures.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	binary := flag.String("binary", "bin/fieldnotes", "the program to time")
	dir := flag.String("dir", filepath.Join(os.TempDir(), "fieldnotes-bench"), "where the generated stores are kept between runs")
	sizes := flag.String("sizes", "1000,10000,100000", "the stores' sizes, in notes")
	only := flag.String("only", "", "time only the rows of the main table whose task holds this text")
	generate := flag.Int("generate", 0, "only write a store of this many notes in -dir")
	hooks := flag.Bool("hooks", false, "time the agents' hooks instead")
	growth := flag.Bool("growth", false, "time inputs of ten times the usual size instead")
	stores := flag.Bool("stores", false, "time a search of two stores against one that has all their notes instead")
	shell := flag.Bool("shell", false, "time a watched shell instead")
	learn := flag.Int("learn", 0, "time `failures learn` on this many megabytes instead")
	triage := flag.Int("triage", 0, "time `triage` on a log of this many megabytes, and of a tenth, instead")
	chats := flag.Int("transcripts", 0, "only write this many megabytes of transcripts in -dir")
	flag.Parse()
	program, err := filepath.Abs(*binary)
	if err == nil {
		home, err = os.MkdirTemp("", "fieldnotes-bench-home-")
	}
	switch {
	case err != nil:
	case *triage > 0:
		err = runTriage(program, *dir, *triage)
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
		err = runTable(program, *dir, strings.Split(*sizes, ","), *only)
	}
	os.RemoveAll(home)
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
