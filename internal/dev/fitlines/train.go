package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"fieldnotes/internal/text/output"
)

const (
	epochs = 12
	rate   = 0.01
	decay  = 0.02
	// dropout is the share of a line's inputs that each step hides, so that no single one decides.
	dropout = 0.15
	// spread is how much of the aim is to rate all of a failure's lines high, and not just one.
	spread = 0.5
)

// lesson is an output as the model sees it. If it has no failure, wanted is empty.
type lesson struct {
	group  string
	inputs [][]uint16
	wanted []bool
	count  int
}

// lessonsFrom teaches each output as it is, as a note would quote it (no colours, and only the
// part around the failure), and cut off well before its failure.
func lessonsFrom(samples []sample) (lessons []lesson) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, s := range samples {
		whole := output.Split(s.Text)
		var texts []string
		wanted := make([]bool, len(whole))
		for i, line := range whole {
			texts, wanted[i] = append(texts, line.Text), !line.Scenery() && s.labels(line.Text)
		}
		first := slices.Index(wanted, true)
		if first < 0 {
			continue
		}
		add := func(lines []output.Line, wanted []bool) {
			l := lesson{group: s.group, wanted: wanted}
			output.EachInput(lines, func(line int, inputs []uint16) {
				l.inputs = append(l.inputs, slices.Clone(inputs))
				if wanted[line] {
					l.count++
				}
			})
			lessons = append(lessons, l)
		}
		part := func(from, to int) { add(output.Split(strings.Join(texts[from:to], "\n")), wanted[from:to]) }
		add(whole, wanted)
		part(0, len(texts))
		part(max(0, first-random.IntN(20)), min(len(texts), first+1+random.IntN(40)))
		if end := first/2 - random.IntN(3); end > 0 {
			part(max(0, end-1-random.IntN(60)), end)
		}
	}
	return lessons
}

// train fits a model by stochastic gradient descent, and returns the mean of its later states.
func train(lessons []lesson) *output.Model {
	random := rand.New(rand.NewPCG(2, 2))
	m, mean, means := new(output.Model), new(output.Model), float32(0)
	for unit := range output.Hidden {
		m.Out[unit], m.Bias[unit] = float32(unit%2*2-1)/2, 0.3
		for input := range m.In {
			m.In[input][unit] = float32(random.NormFloat64()) / 20
		}
	}
	for epoch := range epochs {
		for n, i := range random.Perm(len(lessons)) {
			step(m, lessons[i], random)
			if n%16 == 0 {
				combine(m, m, float32(1-16*rate*decay), 0)
			}
			if n%16 == 0 && epoch >= epochs/2 {
				means++
				combine(mean, m, 1-1/means, 1/means)
			}
		}
	}
	// With nothing hidden, every input is there that much more often.
	for input := range mean.In {
		for unit := range output.Hidden {
			mean.In[input][unit] *= float32(1 - dropout)
		}
	}
	return mean
}

// combine sets m to keep×m + take×other.
func combine(m, other *output.Model, keep, take float32) {
	for unit := range output.Hidden {
		for input := range m.In {
			m.In[input][unit] = keep*m.In[input][unit] + take*other.In[input][unit]
		}
		m.Bias[unit] = keep*m.Bias[unit] + take*other.Bias[unit]
		m.Out[unit] = keep*m.Out[unit] + take*other.Out[unit]
	}
	m.Base = keep*m.Base + take*other.Base
}

// step learns from one output. Its lines compete for being the failure, with each other and with
// the answer "there is none", whose odds are 1.
func step(m *output.Model, l lesson, random *rand.Rand) {
	type seen struct {
		inputs []uint16
		hidden [output.Hidden]float32
		odds   float64
		wanted bool
	}
	var lines []seen
	all, wanted := 1.0, math.SmallestNonzeroFloat64
	for i, inputs := range l.inputs {
		line := seen{wanted: l.wanted[i], inputs: make([]uint16, 0, len(inputs))}
		dropped := random.Uint64()
		for _, input := range inputs {
			dropped = dropped*6364136223846793005 + 1
			if float64(dropped>>40) >= dropout*(1<<24) {
				line.inputs = append(line.inputs, input)
			}
		}
		line.odds = math.Exp(min(float64(m.LogOdds(line.inputs, &line.hidden)), 50))
		all += line.odds
		if line.wanted {
			wanted += line.odds
		}
		lines = append(lines, line)
	}
	for i := range lines {
		line := &lines[i]
		slope := line.odds / all
		if line.wanted {
			slope -= spread/float64(l.count) + (1-spread)*line.odds/wanted
		}
		if math.Abs(slope) < 1e-4 {
			continue
		}
		change := float32(-rate * slope)
		m.Base += change
		for unit, value := range line.hidden {
			if value <= 0 {
				continue
			}
			inner := change * m.Out[unit]
			m.Out[unit] += change * value
			m.Bias[unit] += inner
			for _, input := range line.inputs {
				m.In[input][unit] += inner
			}
		}
	}
}
