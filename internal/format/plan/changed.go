package plan

import (
	"cmp"
	"maps"
	"slices"
)

// Changed holds, by path, every file that differs from when the plan was drawn, unless git ignores it. Each look
// at the tree checks that some box owns each of these, so a file becomes a drift when a redraw takes its box away.
type Changed map[string]Change

// Change is what is known of a changed file. Its digests are those of Sums.
type Change struct {
	// Origin is what the file held when the plan was drawn.
	Origin string
	// Drift is the drift that took the file, and Before what it held until then, if that is not Origin.
	Drift  string
	Before string
}

// unknownSum is the digest of no file.
const unknownSum = "?"

// unnamed stands for those of a drift's files whose names are not known. No file has this path.
const unnamed = "."

// rebuildChanged makes up Changed from the drifts, for a plan that comes without: one of another program or an
// earlier release. A file of which the plan has no digest is never seen to be as it was.
func (c *Plan) rebuildChanged() {
	c.Changed = Changed{}
	drifts := c.Where(func(b *Box) bool { return b.Kind == Drift })
	for _, adoption := range c.Adoptions {
		drifts = append(drifts, &adoption.Drift)
	}
	for _, b := range drifts {
		sums := c.Drifted[b.ID]
		if sums == nil {
			sums = Sums{}
			for _, path := range b.Files {
				sums[path] = unknownSum
			}
			if len(b.Files) == 1 {
				sums[b.Files[0]] = cmp.Or(b.Before, unknownSum)
			} else if len(b.Files) == 0 || len(b.Files) >= mostWritten {
				sums[unnamed] = unknownSum
			}
		}
		for path, sum := range sums {
			if path == unnamed && len(b.Files) == 1 {
				path = b.Files[0]
			}
			c.Changed[path] = Change{Origin: sum, Drift: b.ID}
		}
	}
	c.Drifted = nil
}

// noteChange reports whether a write leaves its file other than it was when the plan was drawn.
func (c *Plan) noteChange(w Write) bool {
	if w.Ignored != "" {
		return false
	}
	if _, known := c.Changed[w.Path]; !known {
		c.Changed[w.Path] = Change{Origin: hexSum(w.Before)}
	}
	return c.Changed[w.Path].Origin != hexSum(w.Sum)
}

// holders returns the live boxes that own a file.
func holders(owners []owner, path string) (holding []owner) {
	for _, o := range owners {
		if !o.Removed && o.globs.Cover(path, "") {
			holding = append(holding, o)
		}
	}
	return holding
}

// settle takes out of each drift the files that are as they were, or that a box has come to own. A drift goes with
// its last file. It returns the changed files that are then in no box, as writes since the plan was drawn.
func (c *Plan) settle(owners []owner, tree []File) (unclaimed []Write) {
	drifts, left := map[string]*Box{}, map[*Box][]string{}
	for _, b := range c.Where(func(b *Box) bool { return b.Kind == Drift }) {
		drifts[b.ID] = b
	}
	paths := slices.Sorted(maps.Keys(c.Changed))
	now := SumsOf(paths, tree)
	for _, path := range paths {
		change := c.Changed[path]
		isAsItWas := now[path] == change.Origin
		drift := drifts[change.Drift]
		if drift != nil && !drift.Removed {
			if !isAsItWas && now[path] != change.Before && !handOver(owners, path) {
				left[drift] = append(left[drift], path)
				continue
			}
			drift.unlistFile(path)
			drift, c.Changed[path] = nil, Change{Origin: change.Origin}
		}
		names := func(o owner) bool { return o.globs.Cover(path, "") }
		if isAsItWas {
			delete(c.Changed, path)
		} else if drift == nil && path != unnamed && !slices.ContainsFunc(owners, names) {
			unclaimed = append(unclaimed, Write{File{Path: path, Sum: sumOf(now[path])}, sumOf(change.Origin)})
		}
	}
	for _, b := range c.Where((*Box).IsDrift) {
		if left[b] == nil {
			c.recordWork(b, "Drift %s has gone: its files are as they were, or a box owns them", b.ID)
			c.forget(b)
		}
		for _, path := range left[b] {
			b.listFile(path)
		}
	}
	return unclaimed
}

// handOver counts a drift's write as that of the live boxes that own the file, and reports whether there are any.
func handOver(owners []owner, path string) bool {
	holding := holders(owners, path)
	for _, o := range holding {
		o.takeOver(path)
	}
	return holding != nil
}

// takeOver counts a drift's write as the box's own.
func (b *Box) takeOver(path string) {
	b.noteWrite(path)
	if b.Kind == Component && b.Status == Todo {
		b.Status = Doing
	}
}
