// Command fitlines fits the model of package failure to labelled outputs. It first reports how
// well the model does on programs and projects that it was not fitted on.
package main

import (
	"encoding/binary"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fieldnotes/internal/dev/labelled"
	"fieldnotes/internal/text/output"
)

func main() {
	out := flag.String("o", "", "write the model, fitted on all the data, to `FILE`")
	folds := flag.Int("folds", 4, "how many ways to split the programs for the report")
	misses := flag.Bool("misses", false, "list the outputs whose failure was missed")
	flag.Parse()
	if err := run(flag.Args(), *out, *folds, *misses); err != nil {
		fmt.Fprintln(os.Stderr, "fitlines:", err)
		os.Exit(1)
	}
}

// sample is an output whose failure is Chunk. Its ID starts with its program or project and a dash.
type sample struct {
	ID, Text, Chunk string

	set, group string
	chunk      []string
}

// samplesOf returns the project's own outputs, and those in the files.
func samplesOf(files []string) (samples []sample, err error) {
	for _, f := range labelled.Faults() {
		for _, run := range []labelled.Run{f.A, f.B} {
			chunk := strings.Join(run.ErrorLines, "\n")
			samples = append(samples, sample{ID: f.ID, Text: run.Output, Chunk: chunk, set: "faults"})
		}
	}
	for _, file := range files {
		rows, err := labelled.Rows[sample](file)
		if err != nil {
			return nil, err
		}
		for _, s := range rows {
			s.set = strings.TrimSuffix(filepath.Base(file), ".jsonl")
			samples = append(samples, s)
		}
	}
	return samples, nil
}

func run(files []string, out string, folds int, misses bool) error {
	samples, err := samplesOf(files)
	if err != nil {
		return err
	}
	groups := map[string]int{}
	for i := range samples {
		s := &samples[i]
		s.group, _, _ = strings.Cut(s.ID, "-")
		for _, line := range output.Split(s.Chunk) {
			s.chunk = append(s.chunk, wordsOf(line.Text))
		}
		if _, known := groups[s.group]; !known {
			groups[s.group] = len(groups)
		}
	}
	lessons, tallies := lessonsFrom(samples), map[string]tally{}
	for fold := range folds {
		model := train(slices.DeleteFunc(slices.Clone(lessons), func(l lesson) bool { return groups[l.group]%folds == fold }))
		for _, s := range samples {
			if groups[s.group]%folds == fold {
				tallies[s.set] = tallies[s.set].with(model, s, misses)
			}
		}
	}
	for _, set := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[set]
		fmt.Printf("%-10s held out: found %.3f, precision %.3f, of %.0f\n",
			set, t.found/t.outputs, t.precision/t.outputs, t.outputs)
	}
	if out == "" {
		return nil
	}
	data, err := binary.Append(nil, binary.LittleEndian, train(lessons))
	if err != nil {
		return err
	}
	return os.WriteFile(out, data, 0o644)
}

type tally struct{ outputs, found, precision float64 }

func (t tally) with(model *output.Model, s sample, misses bool) tally {
	named, right := model.Read(s.Text).Errors(), 0.0
	for _, line := range named {
		if s.labels(line) {
			right++
		}
	}
	if misses && right == 0 {
		fmt.Fprintf(os.Stderr, "%s: wanted %.100q, got %.100q\n", s.ID, s.Chunk, named[:min(len(named), 3)])
	}
	return tally{t.outputs + 1, t.found + min(right, 1), t.precision + right/max(1, float64(len(named)))}
}

// labels reports whether a line is in the failure, numbers and hashes aside. A label may start or
// end within a line.
func (s sample) labels(line string) bool {
	const shortestPart = 13
	words := wordsOf(line)
	return words != "" && slices.ContainsFunc(s.chunk, func(label string) bool {
		partly := strings.Contains(words, label) || strings.Contains(label, words)
		return words == label || partly && min(len(label), len(words)) >= shortestPart
	})
}

var (
	alphanumeric = regexp.MustCompile(`\w+`)
	hash         = regexp.MustCompile(`^[0-9a-f]{7,}$`)
	word         = regexp.MustCompile(`[a-z_]{2,}`)
)

func wordsOf(line string) string {
	var words []string
	for _, field := range alphanumeric.FindAllString(strings.ToLower(line), -1) {
		if !hash.MatchString(field) {
			words = append(words, word.FindAllString(field, -1)...)
		}
	}
	return strings.Join(words, " ")
}
