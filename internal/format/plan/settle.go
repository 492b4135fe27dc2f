package plan

import (
	"maps"
	"slices"
)

// mostTracked is how many of one drift's files are followed. A larger drift cannot be seen to be taken back.
const mostTracked = 500

// untracked is the key that marks the Sums of a drift as incomplete. No file has this path.
const untracked = "."

// track remembers what a file held before it first drifted. It comes before the write is noted.
func (c *Plan) track(b *Box, w Write) {
	before := c.beforeDrift(b)
	if before[w.Path] == "" && len(before) < mostTracked {
		before[w.Path] = hexSum(w.Before)
	} else if before[w.Path] == "" {
		before[untracked] = unknownSum
	}
	c.keepBeforeDrift(b, before)
}

func (c *Plan) keepBeforeDrift(b *Box, before Sums) {
	if c.Drifted == nil {
		c.Drifted = map[string]Sums{}
	}
	c.Drifted[b.ID] = before
}

// unknownSum is the digest of no file.
const unknownSum = "?"

// beforeDrift returns what a drift's files held. Of a drift that was stored without this, only the digest
// of a single file can be known.
func (c *Plan) beforeDrift(b *Box) Sums {
	if before := c.Drifted[b.ID]; before != nil {
		return before
	}
	switch {
	case b.Writes == 0:
		return Sums{}
	case len(b.Files) == 1 && b.Before != "":
		return Sums{b.Files[0]: b.Before}
	}
	before := Sums{}
	for _, path := range b.Written {
		before[path] = unknownSum
	}
	if len(b.Written) == 0 || len(b.Written) >= mostWritten {
		before[untracked] = unknownSum
	}
	return before
}

// holders returns the live boxes that own a file.
func holders(owners []owner, path string) []owner {
	return slices.DeleteFunc(slices.Clone(owners), func(o owner) bool { return o.Removed || !o.globs.Cover(path, "") })
}

// settleDrift takes out of each drift the files that are as they were, or that a box has come to own. A drift
// goes with its last file.
func (c *Plan) settleDrift(owners []owner, tree []File) {
	drifts := c.Where((*Box).IsDrift)
	var paths []string
	for _, b := range drifts {
		paths = slices.AppendSeq(paths, maps.Keys(c.beforeDrift(b)))
	}
	if len(paths) == 0 {
		return
	}
	now := SumsOf(paths, tree)
	for _, b := range drifts {
		before, settled := c.beforeDrift(b), false
		for _, path := range slices.Sorted(maps.Keys(before)) {
			switch holding := holders(owners, path); {
			case path == untracked:
				continue
			case now[path] == before[path]:
			case now[path] == c.Drifted[b.Trespass][path]: // the write took back a drift that had been removed
			case len(holding) == 0:
				continue
			default:
				for _, o := range holding {
					o.takeOver(path)
				}
			}
			delete(before, path)
			isIt := func(listed string) bool { return listed == path }
			b.Files, b.Written, settled = slices.DeleteFunc(b.Files, isIt), slices.DeleteFunc(b.Written, isIt), true
		}
		if !settled {
			continue
		}
		if len(before) == 0 || (len(before) == 1 && before[untracked] != "" && b.isOwned(owners, tree)) {
			c.recordWork(b, "Drift %s has gone: its files are as they were, or a box owns them", b.ID)
			c.forget(b)
			continue
		}
		c.keepBeforeDrift(b, before)
		for _, path := range slices.Sorted(maps.Keys(before)) {
			if path != untracked {
				b.listFile(path)
			}
		}
	}
}

// isOwned reports whether live boxes own every file of a drift that is one folder.
func (b *Box) isOwned(owners []owner, tree []File) bool {
	stray := func(f File) bool {
		return f.Ignored == "" && within(b.Files[0], f.Path) && len(holders(owners, f.Path)) == 0
	}
	return len(b.Files) == 1 && !b.Overflow && b.Trespass == "" && !slices.ContainsFunc(tree, stray)
}

// takeOver counts a drift's write as the box's own.
func (b *Box) takeOver(path string) {
	b.noteWrite(path)
	if b.Kind == Component && b.Status == Todo {
		b.Status = Doing
	}
}

// forgetRecords drops what is kept for drifts and adoptions that are no longer in the plan.
func (c *Plan) forgetRecords() {
	maps.DeleteFunc(c.Adoptions, func(_ string, a Adoption) bool { return c.Box(a.Into) == nil })
	maps.DeleteFunc(c.Drifted, func(id string, _ Sums) bool { return c.Box(id) == nil && c.Adoptions[id].Into == "" })
}
