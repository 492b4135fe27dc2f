package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"fieldnotes/internal/format/plan"
)

// The graph's measures, in pixels.
const (
	boxWidth, boxMargin = 216, 5
	// A box is as high as its state and id, and the lines of its label.
	boxFrame, lineHeight = 44, 19
	laneWidth            = 7
	gapY                 = 44
	graphMargin          = 6
)

// graph is a plan's steps in rows, each below all that it waits for.
type graph struct {
	Width, Height int
	BoxWidth      int
	Nodes         []node
	Edges         []edge
}

// edge is a stretch of an arrow. Lit marks those from and to the chosen box, which a bundle would hide.
type edge struct {
	Path string
	Lit  bool
}

type node struct {
	Tile              tile
	Left, Top, Height int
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
	return boxWidth + 2*boxMargin
}

func rowWidth(row []slot) int {
	width := 0
	for _, s := range row {
		width += s.width()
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

// fit breaks the stages into rows of as many boxes as there is room for. It returns the rows and their width.
func fit(stages [][]*plan.Box, room int) (rows [][]slot, width int) {
	for most := max(1, room/boxWidth); ; most-- {
		var broken [][]*plan.Box
		for _, stage := range stages {
			broken = slices.AppendSeq(broken, slices.Chunk(stage, most))
		}
		rows, width = slotRows(broken), 0
		for _, row := range rows {
			width = max(width, rowWidth(row)+2*graphMargin)
		}
		if width <= room || most == 1 {
			return rows, width
		}
	}
}

// rowHeight makes room for the longest label. Only the browser can measure text, so this errs on the high side.
func rowHeight(row []slot) int {
	const columns, mostLines = 22, 8
	lines := 1
	for _, s := range row {
		if !s.lane {
			lines = max(lines, wrappedLines(s.box.Label, columns))
		}
	}
	return boxFrame + lineHeight*min(lines, mostLines)
}

func wrappedLines(label string, columns int) int {
	lines, used := 1, 0
	for word := range strings.FieldsSeq(label) {
		size := (len(word) + utf8.RuneCountInString(word)) / 2 // a Chinese character has three bytes and two columns
		if used > 0 && used+size > columns {
			lines, used = lines+1, 0
		}
		lines, used = lines+(used+size-1)/columns, (used+size-1)%columns+2
	}
	return lines
}

func layOut(stages [][]*plan.Box, room int, chosen *plan.Box, tileOf func(*plan.Box) tile) graph {
	rows, width := fit(stages, room)
	g, top := graph{Width: width, BoxWidth: boxWidth}, graphMargin
	isChosenAhead := chosen != nil && chosen.IsStep()
	var above map[string]int // the middle of each slot in the row above
	for _, row := range rows {
		// Standing below what it waits for keeps a slot's arrows from crossing others.
		slices.SortStableFunc(row, func(a, b slot) int { return cmp.Compare(a.pull(above), b.pull(above)) })
		left, height := (g.Width-rowWidth(row))/2, rowHeight(row)
		middles := map[string]int{}
		for _, s := range row {
			middle := left + s.width()/2
			for _, id := range s.from {
				leadsToChosen := isChosenAhead && (s.box == chosen || s.lane && slices.Contains(chosen.After, id))
				lit := leadsToChosen || id == chosen.ID
				if from, drawn := above[id]; drawn && !s.lane {
					g.Edges = append(g.Edges, edge{curve(from, middle, top) + "m-4 -6l4 6l4 -6", lit})
				} else if drawn {
					g.Edges = append(g.Edges, edge{curve(from, middle, top) + fmt.Sprint("v", height), lit})
				}
			}
			if !s.lane {
				g.Nodes = append(g.Nodes, node{tileOf(s.box), left + boxMargin, top, height})
			}
			middles[s.box.ID], left = middle, left+s.width()
		}
		isChosenAhead = isChosenAhead && !slices.ContainsFunc(row, func(s slot) bool { return s.box == chosen })
		g.Height = top + height + graphMargin
		above, top = middles, top+height+gapY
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
