package plan

import (
	"fmt"
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
)

// checkShape refuses duplicate ids and cycles.
func (c *Plan) checkShape() error {
	_, err := c.depths()
	return err
}

// depths gives each box the length of the longest chain of boxes that it waits for.
func (c *Plan) depths() (map[string]int, error) {
	byID := make(map[string]*Box, len(c.Boxes))
	for _, b := range c.Boxes {
		if byID[b.ID] != nil {
			return nil, fmt.Errorf("duplicate id %q; give each box its own", b.ID)
		}
		byID[b.ID] = b
	}
	const visiting = -1
	depths := make(map[string]int, len(c.Boxes))
	var trail []string
	var visit func(*Box) error
	visit = func(b *Box) error {
		if depth, seen := depths[b.ID]; depth == visiting {
			cycle := slices.Concat(trail[slices.Index(trail, b.ID):], []string{b.ID})
			return fmt.Errorf("the boxes wait in a cycle: %s; take one of these links out of \"after\"", plain.Shorten(strings.Join(cycle, " -> "), maxText))
		} else if seen {
			return nil
		}
		depths[b.ID], trail = visiting, append(trail, b.ID)
		depth := 0
		for _, id := range b.After {
			if earlier := byID[id]; earlier != nil {
				if err := visit(earlier); err != nil {
					return err
				}
				depth = max(depth, depths[id]+1)
			}
		}
		depths[b.ID], trail = depth, trail[:len(trail)-1]
		return nil
	}
	for _, b := range c.Boxes {
		if err := visit(b); err != nil {
			return nil, err
		}
	}
	return depths, nil
}

// CheckLinks refuses a box that waits for one that is not there.
func (c *Plan) CheckLinks(b *Box) error {
	for _, id := range b.After {
		if c.Box(id) == nil {
			return fmt.Errorf("box %s has an unknown id in \"after\": %s", b.ID, c.noBox(id))
		}
	}
	return nil
}

// Stages returns the steps in the order of work: none waits for a box of its own or a later stage.
func (c *Plan) Stages() [][]*Box {
	depths, _ := c.depths() // Parse and every change have checked the shape
	stages := make([][]*Box, len(c.Boxes))
	for _, b := range c.Where((*Box).IsStep) {
		stages[depths[b.ID]] = append(stages[depths[b.ID]], b)
	}
	return slices.DeleteFunc(stages, func(stage []*Box) bool { return len(stage) == 0 })
}

// awaited returns the boxes that b waits for, and those that they wait for if through says so.
func (c *Plan) awaited(b *Box, through func(*Box) bool) (found []*Box) {
	seen := map[string]bool{}
	var visit func(*Box)
	visit = func(b *Box) {
		for _, id := range b.After {
			if seen[id] {
				continue
			}
			seen[id] = true
			if earlier := c.Box(id); earlier != nil {
				found = append(found, earlier)
				if through(earlier) {
					visit(earlier)
				}
			}
		}
	}
	visit(b)
	return found
}

// predecessors returns the live boxes that b waits for. A removed box hands on what it waited for.
func (c *Plan) predecessors(b *Box) []*Box {
	removed := func(b *Box) bool { return b.Removed }
	return slices.DeleteFunc(c.awaited(b, removed), removed)
}

// Blockers returns the ids that b waits for and that are not done.
func (c *Plan) Blockers(b *Box) []string {
	return IDs(slices.DeleteFunc(c.predecessors(b), func(earlier *Box) bool { return earlier.Status == Done }))
}

// IsReady reports whether work on b can start.
func (c *Plan) IsReady(b *Box) bool {
	return !b.Removed && b.Kind == Component && (b.Status == Todo || b.Status == Failed) && len(c.Blockers(b)) == 0
}
