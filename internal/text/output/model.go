package output

import (
	_ "embed"
	"encoding/binary"
	"math"
	"sync"
)

// Hidden is the number of the model's hidden units.
const Hidden = 16

// Model is a network of one hidden layer that gives a line its odds of naming the failure.
type Model struct {
	In   [InputCount][Hidden]float32
	Bias [Hidden]float32
	Out  [Hidden]float32
	// Base is the log odds of a line that stirs no hidden unit.
	Base float32
}

// weights is a Model, little-endian, as `make fit` wrote it.
//
//go:embed weights.bin
var weights []byte

var fitted = sync.OnceValue(func() *Model { return decode(weights) })

func decode(rest []byte) *Model {
	m := new(Model)
	fill := func(values []float32) {
		for i := range values {
			values[i], rest = math.Float32frombits(binary.LittleEndian.Uint32(rest)), rest[4:]
		}
	}
	for i := range m.In {
		fill(m.In[i][:])
	}
	fill(m.Bias[:])
	fill(m.Out[:])
	m.Base = math.Float32frombits(binary.LittleEndian.Uint32(rest))
	return m
}

// LogOdds rates one line by its inputs, and leaves the hidden units' values in hidden.
func (m *Model) LogOdds(inputs []uint16, hidden *[Hidden]float32) float32 {
	*hidden = m.Bias
	for _, input := range inputs {
		row := &m.In[input]
		for unit := 0; unit < Hidden; unit += 4 {
			hidden[unit] += row[unit]
			hidden[unit+1] += row[unit+1]
			hidden[unit+2] += row[unit+2]
			hidden[unit+3] += row[unit+3]
		}
	}
	sum := m.Base
	for unit, value := range hidden {
		if value > 0 {
			sum += value * m.Out[unit]
		}
	}
	return sum
}

// rate sets the lines' odds and weights, and marks the errors.
func (m *Model) rate(lines []Line) {
	var hidden [Hidden]float32
	best := float32(math.Inf(-1))
	EachInput(lines, func(i int, inputs []uint16) {
		lines[i].LogOdds = m.LogOdds(inputs, &hidden)
		if !lines[i].Scenery() {
			best = max(best, lines[i].LogOdds)
		}
	})
	for i := range lines {
		line := &lines[i]
		line.Weight, line.IsError = 0, false
		if line.Scenery() {
			continue
		}
		line.Weight = math.Exp(float64(line.LogOdds - best))
		// A line that ends in a colon only announces the next.
		if i > 0 && lines[i-1].has(endsInColon) {
			line.Weight = max(line.Weight, lines[i-1].Weight/2)
		}
		line.IsError = line.Weight >= leastWeight && best >= leastLogOdds
	}
}
