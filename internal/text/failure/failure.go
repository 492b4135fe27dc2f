// Package failure finds the few lines of a command's output that name its failure, among the
// progress, warnings, stack frames and footers around them. It knows no program: a small fitted
// model rates each line by its words, its form and its neighbours. Any bytes are a valid output,
// and the cost is linear in them.
//
// The model is a network of 16 hidden units. It sees kinds of words, red, file:line, indentation,
// repetition, and the distance from the end and from a bad exit. The failure is the lines with a tenth of
// the best line's weight or more.
package failure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
)

const (
	// MostLines is the most lines that Named returns.
	MostLines = 12
	// longestLine is how much of a line is looked at and returned, in bytes.
	longestLine = 1000
	// A line is named if its Weight reaches leastWeight, and the best line's log odds leastLogOdds.
	leastWeight  = 0.1
	leastLogOdds = -4
)

// Line is a line of an output that is not blank.
type Line struct {
	// Text is the line without colour codes.
	Text string
	// Index counts the lines of the output from 0. A carriage return starts a new Line with the same Index.
	Index int
	// LogOdds says how much the line looks like a failure, and Weight how it compares with the
	// output's best line, from 0 to 1.
	LogOdds float32
	Weight  float64

	traits
	shape, opening uint64
}

// Scenery reports whether the line is a stack frame, an excerpt of source or has no words.
func (l *Line) Scenery() bool { return l.traits&scenery != 0 }

// Output is the lines of an output, in order.
type Output []Line

// Read returns an output's lines, rated.
func Read(text string) Output {
	o := Split(text)
	fitted().Rate(o)
	return o
}

// Split returns an output's lines, not yet rated.
func Split(text string) Output {
	o, index := make(Output, 0, min(strings.Count(text, "\n")+1, len(text)/16+1)), -1
	for whole := range strings.SplitSeq(text, "\n") {
		index++
		for written := range strings.SplitSeq(whole, "\r") {
			text, colours := uncolour(written)
			if text = strings.TrimRight(plain.Head(text, longestLine), " \t"); text != "" {
				s := look(text)
				s.traits |= colours
				o = append(o, Line{Text: text, Index: index, traits: s.traits, shape: s.shape, opening: s.opening})
			}
		}
	}
	return o
}

// WeightAt returns the Weight of the line with that Index, or 0 if it is blank.
func (o Output) WeightAt(index int) (weight float64) {
	for at := o.find(index); at < len(o) && o[at].Index == index; at++ {
		weight = max(weight, o[at].Weight)
	}
	return weight
}

// SequelAt returns the line after the one with that Index, if that ends in a colon and so announces it.
func (o Output) SequelAt(index int) string {
	if next := o.find(index + 1); next > 0 && next < len(o) && o[next-1].has(endsInColon) && !o[next].Scenery() {
		return o[next].Text
	}
	return ""
}

func (o Output) find(index int) int {
	at, _ := slices.BinarySearchFunc(o, index, func(l Line, index int) int { return l.Index - index })
	return at
}

// Alarm returns the chance, from 0 to 1, that the output names a failure at all.
func (o Output) Alarm() float64 {
	odds := 0.0
	for i := range o {
		if o[i].Weight >= leastWeight {
			odds += math.Exp(float64(o[i].LogOdds))
		}
	}
	return odds / (1 + odds)
}

// Named returns the lines that name the failure, in their order. It is empty if none looks like one.
func (o Output) Named() []string {
	named := []string{}
	for _, i := range o.picks() {
		named = append(named, strings.TrimSpace(o[i].Text))
	}
	return named
}

// picks returns the places of the named lines, in order. Of lines that differ only in their numbers,
// it takes one.
func (o Output) picks() []int {
	var weighty, picks []int
	for i := range o {
		if o[i].Weight >= leastWeight {
			weighty = append(weighty, i)
		}
	}
	slices.SortStableFunc(weighty, func(a, b int) int { return cmp.Compare(o[b].Weight, o[a].Weight) })
	if len(weighty) == 0 || o[weighty[0]].LogOdds < leastLogOdds {
		return nil
	}
	for _, i := range weighty {
		repeated := slices.ContainsFunc(picks, func(pick int) bool { return o[pick].shape == o[i].shape })
		if !repeated && len(picks) < MostLines {
			picks = append(picks, i)
		}
	}
	slices.Sort(picks)
	return picks
}
