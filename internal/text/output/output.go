// Package output reads a program's output once, for everyone: its clean lines, those that name its
// failure among the progress, warnings, stack frames and footers, and what makes two failures the same.
// Any bytes are a valid output, and the cost is linear in them.
//
// It knows no program. A fitted network of 16 hidden units rates each line by its kinds of words, red,
// file:line, indentation, repetition, and the distance from the end and from a bad exit. The failure is the
// lines with a tenth of the best line's weight or more.
//
// A line's Fields tell its wording from its names and its reason. Lines with one Form are the same message.
// A Fingerprint is the name under which a failure is stored.
package output

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"fieldnotes/internal/text/colour"
	"fieldnotes/internal/text/plain"
)

const (
	// MostErrors is the most lines that Errors returns.
	MostErrors = 12
	// longestLine is how much of a line is rated and returned, in bytes.
	longestLine = 1000
	// A line is an error if its Weight reaches leastWeight, and the best line's log odds leastLogOdds.
	leastWeight  = 0.1
	leastLogOdds = -4
	// mainWeight is the Weight from which a line says which failure this is. Lesser lines come and go between runs.
	mainWeight = 0.5
)

// Line is a line of an output that is not blank.
type Line struct {
	// Text is the start of the line, without a terminal's codes. Written is all of it, as it came.
	Text, Written string
	// Index counts the lines of the output from 0. A carriage return starts a new Line with the same Index.
	Index int
	// LogOdds says how much the line looks like a failure, and Weight how it compares with the
	// output's best line, from 0 to 1.
	LogOdds float32
	Weight  float64
	// IsError says that the line is among those that name the failure.
	IsError bool

	traits
	shape, opening uint64
}

// Scenery reports whether the line is a stack frame, an excerpt of source or has no words.
func (l *Line) Scenery() bool { return l.traits&scenery != 0 }

// Output is an output that has been read. It does not change, so goroutines may share it.
type Output struct {
	// Text is the output as it came.
	Text  string
	Lines []Line

	fingerprints func() []string
}

// Read returns an output's lines, rated.
func Read(text string) *Output { return fitted().Read(text) }

// Read is Read by another model than the one that is built in.
func (m *Model) Read(text string) *Output {
	o := &Output{Text: text, Lines: Split(text)}
	m.rate(o.Lines)
	o.fingerprints = sync.OnceValue(o.makeFingerprints)
	return o
}

// Split returns an output's lines, not yet rated.
func Split(text string) []Line {
	lines, index := make([]Line, 0, min(strings.Count(text, "\n")+1, len(text)/16+1)), -1
	for whole := range strings.SplitSeq(text, "\n") {
		index++
		for written := range strings.SplitSeq(whole, "\r") {
			if line := readLine(written); line.Text != "" {
				line.Index = index
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func readLine(written string) Line {
	clean := colour.StripAll(written)
	text := strings.TrimRight(plain.Head(clean, longestLine), " \t")
	if text == "" {
		return Line{}
	}
	s := scanLine(text)
	if len(clean) < len(written) {
		s.traits |= coloursIn(written)
	}
	return Line{Text: text, Written: written, traits: s.traits, shape: s.shape, opening: s.opening}
}

// WeightAt returns the Weight of the line with that Index, or 0 if it is blank.
func (o *Output) WeightAt(index int) (weight float64) {
	for at := o.find(index); at < len(o.Lines) && o.Lines[at].Index == index; at++ {
		weight = max(weight, o.Lines[at].Weight)
	}
	return weight
}

// SequelAt returns the line after the one with that Index, if that ends in a colon and so announces it.
func (o *Output) SequelAt(index int) string {
	next := o.find(index + 1)
	if next > 0 && next < len(o.Lines) && o.Lines[next-1].has(endsInColon) && !o.Lines[next].Scenery() {
		return o.Lines[next].Text
	}
	return ""
}

func (o *Output) find(index int) int {
	at, _ := slices.BinarySearchFunc(o.Lines, index, func(l Line, index int) int { return l.Index - index })
	return at
}

// Alarm returns the chance, from 0 to 1, that the output names a failure at all.
func (o *Output) Alarm() float64 {
	odds := 0.0
	for i := range o.Lines {
		if line := &o.Lines[i]; line.Weight >= leastWeight {
			odds += math.Exp(float64(line.LogOdds))
		}
	}
	return odds / (1 + odds)
}

// Errors returns the weightiest lines that name the failure, in their order and without repeats. It
// is empty if none looks like one.
func (o *Output) Errors() []string {
	texts := []string{}
	for _, i := range picks(o.Lines) {
		texts = append(texts, strings.TrimSpace(o.Lines[i].Text))
	}
	return texts
}

// ErrorsOrEnd returns the Errors or, if there are none, the last few lines.
func (o *Output) ErrorsOrEnd() []string {
	const few = 3
	texts := o.Errors()
	if len(texts) == 0 {
		for _, line := range o.Lines[max(0, len(o.Lines)-few):] {
			texts = append(texts, strings.TrimSpace(line.Text))
		}
	}
	return texts
}

// picks returns the places of the weightiest errors, in order. Of lines that differ only in their
// numbers, it takes one.
func picks(lines []Line) []int {
	var errors, picked []int
	for i := range lines {
		if lines[i].IsError {
			errors = append(errors, i)
		}
	}
	slices.SortStableFunc(errors, func(a, b int) int { return cmp.Compare(lines[b].Weight, lines[a].Weight) })
	for _, i := range errors {
		repeated := slices.ContainsFunc(picked, func(pick int) bool { return lines[pick].shape == lines[i].shape })
		if !repeated && len(picked) < MostErrors {
			picked = append(picked, i)
		}
	}
	slices.Sort(picked)
	return picked
}
