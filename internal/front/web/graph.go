package web

import (
	"cmp"
	"fmt"
	"slices"

	"fieldnotes/internal/format/plan"
)

// The graph's measures, in pixels.
const (
	boxWidth, boxHeight = 176, 84
	laneWidth           = 8
	gapX, gapY          = 16, 44
	graphMargin         = 6
)

// graph is a plan's steps in rows, each below all that it waits for.
type graph struct {
	Width, Height       int
	BoxWidth, BoxHeight int
	Nodes               []node
	// Edges are SVG paths.
	Edges []string
}

// MinWidth is how far the graph may shrink to fit a screen and still be read; beyond it, it scrolls.
func (g graph) MinWidth() int { return g.Width * 3 / 4 }

type node struct {
	Tile      tile
	Left, Top int
}

// slot is a place in a row: a box, or a lane by which an earlier box's arrows pass between the boxes.
type slot struct {
	box  *plan.Box
	lane bool
	// from holds the ids of the slots in the row above that lead here.
	from []string
}

func (s slot) width() int {
	if s.lane {
		return laneWidth
	}
	return boxWidth
}

func rowWidth(row []slot) int {
	width := -gapX
	for _, s := range row {
		width += s.width() + gapX
	}
	return width
}

func slotRows(stages [][]*plan.Box) [][]slot {
	lastNeeded := map[string]int{}
	for depth, stage := range stages {
		for _, b := range stage {
			for _, id := range b.After {
				lastNeeded[id] = depth
			}
		}
	}
	rows := make([][]slot, len(stages))
	for depth, stage := range stages {
		for _, b := range stage {
			rows[depth] = append(rows[depth], slot{box: b, from: b.After})
			for below := depth + 1; below < lastNeeded[b.ID]; below++ {
				rows[below] = append(rows[below], slot{b, true, []string{b.ID}})
			}
		}
	}
	return rows
}

func layOut(stages [][]*plan.Box, tileOf func(*plan.Box) tile) graph {
	rows := slotRows(stages)
	g := graph{Height: len(rows)*(boxHeight+gapY) - gapY + 2*graphMargin, BoxWidth: boxWidth, BoxHeight: boxHeight}
	for _, row := range rows {
		g.Width = max(g.Width, rowWidth(row)+2*graphMargin)
	}
	var above map[string]int // the middle of each slot in the row above
	for depth, row := range rows {
		// Standing below what it waits for keeps a slot's arrows from crossing others.
		slices.SortStableFunc(row, func(a, b slot) int { return cmp.Compare(a.pull(above), b.pull(above)) })
		left, top := (g.Width-rowWidth(row))/2, graphMargin+depth*(boxHeight+gapY)
		middles := map[string]int{}
		for _, s := range row {
			middle := left + s.width()/2
			for _, id := range s.from {
				if from, drawn := above[id]; drawn && !s.lane {
					g.Edges = append(g.Edges, curve(from, middle, top)+"m-4 -6l4 6l4 -6")
				} else if drawn {
					g.Edges = append(g.Edges, curve(from, middle, top)+fmt.Sprint("v", boxHeight))
				}
			}
			if !s.lane {
				g.Nodes = append(g.Nodes, node{tileOf(s.box), left, top})
			}
			middles[s.box.ID], left = middle, left+s.width()+gapX
		}
		above = middles
	}
	return g
}

// pull is the mean position of the slots that lead to s.
func (s slot) pull(above map[string]int) int {
	sum, count := 0, 0
	for _, id := range s.from {
		if middle, drawn := above[id]; drawn {
			sum, count = sum+middle, count+1
		}
	}
	return sum / max(count, 1)
}

// curve crosses the gap above the row whose top is given, and ends straight, for an arrowhead.
func curve(fromX, toX, top int) string {
	const straight = 8
	bend := top - (gapY+straight)/2
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %dV%d", fromX, top-gapY, fromX, bend, toX, bend, toX, top-straight, top)
}
