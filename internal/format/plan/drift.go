package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// mostDrift is how many drift boxes are made for single files and folders. Beyond it come one
// box for all the rest, and one for each removed box that was written to.
const mostDrift = 20

// addDrift records writes that no live box owns.
func (c *Plan) addDrift(strays []Write, owners []owner) {
	var fresh []Write
	known := c.Where((*Box).IsDrift)
	for _, w := range strays {
		covers := func(b *Box) bool {
			return slices.ContainsFunc(b.Files, func(file string) bool { return within(file, w.Path) })
		}
		has := func(b *Box) bool { return b.ID == c.Changed[w.Path].Drift }
		own, removed, at := slices.IndexFunc(known, has), forbidder(owners, w.File), slices.IndexFunc(known, covers)
		switch {
		case own >= 0:
			c.gather(known[own], w)
		case removed != nil:
			model := Box{Label: "wrote into removed box " + removed.ID, Trespass: removed.ID}
			c.gather(c.driftFor(func(b *Box) bool { return b.Trespass == removed.ID }, model), w)
		case at >= 0:
			c.gather(known[at], w)
		default:
			fresh = append(fresh, w)
		}
	}
	room := mostDrift - len(c.Where((*Box).IsDrift))
	for i, group := range groups(fresh, room) {
		var b *Box
		switch first := group[0]; {
		case i >= room:
			b = c.driftFor(func(b *Box) bool { return b.Overflow }, Box{Label: "wrote many more files", Overflow: true})
		case len(group) > 1:
			folder := commonFolder(group)
			b = c.newDrift(Box{Label: fmt.Sprintf("wrote %d files in %s/", len(group), folder), Files: []string{folder}})
		case first.Sum == 0:
			b = c.newDrift(Box{Label: "deleted " + first.Path, Before: hexSum(first.Before)})
		default:
			b = c.newDrift(Box{Label: "wrote " + first.Path, Before: hexSum(first.Before)})
		}
		for _, w := range group {
			c.gather(b, w)
		}
	}
}

// groups keeps writes apart if there is room for that, and otherwise joins those in the same top
// folder, the largest group first.
func groups(writes []Write, room int) [][]Write {
	if len(writes) <= max(room, 1) {
		return slices.Collect(slices.Chunk(writes, 1))
	}
	var joined [][]Write
	places := map[string]int{}
	for _, w := range writes {
		top, _, _ := strings.Cut(w.Path, "/")
		if top != w.Path {
			top += "/" // a folder may have replaced a file of its name
		}
		if _, seen := places[top]; !seen {
			places[top], joined = len(joined), append(joined, nil)
		}
		joined[places[top]] = append(joined[places[top]], w)
	}
	slices.SortStableFunc(joined, func(a, b []Write) int { return cmp.Compare(len(b), len(a)) })
	return joined
}

func commonFolder(writes []Write) string {
	folder := path.Dir(writes[0].Path)
	for _, w := range writes {
		for folder != "." && !within(folder, w.Path) {
			folder = path.Dir(folder)
		}
	}
	return folder
}

// gather notes a write in a drift.
func (c *Plan) gather(b *Box, w Write) {
	if change := c.Changed[w.Path]; change.Drift != b.ID {
		change.Drift, change.Before = b.ID, ""
		if before := hexSum(w.Before); before != change.Origin {
			change.Before = before
		}
		c.Changed[w.Path] = change
	}
	b.noteWrite(w.Path)
	b.listFile(w.Path)
}

// listFile adds to a drift's files while the list is short.
func (b *Box) listFile(file string) {
	covers := func(listed string) bool { return within(listed, file) }
	if file != unnamed && len(b.Files) < mostWritten && !slices.ContainsFunc(b.Files, covers) {
		b.Files = append(b.Files, file)
	}
}

func (b *Box) unlistFile(file string) {
	isIt := func(listed string) bool { return listed == file }
	b.Files, b.Written = slices.DeleteFunc(b.Files, isIt), slices.DeleteFunc(b.Written, isIt)
}

// driftFor returns the drift box that is wanted, making it from model if there is none.
func (c *Plan) driftFor(wanted func(*Box) bool, model Box) *Box {
	if at := slices.IndexFunc(c.Boxes, func(b *Box) bool { return b.IsDrift() && wanted(b) }); at >= 0 {
		return c.Boxes[at]
	}
	return c.newDrift(model)
}

// newDrift adds a drift box. Its status is done, as in Nodecode: the write has happened.
func (c *Plan) newDrift(b Box) *Box {
	for b.ID == "" || c.Box(b.ID) != nil {
		c.Drift++
		b.ID = fmt.Sprintf("drift-%d", c.Drift)
	}
	b.Kind, b.Status = Drift, Done
	b.fillDefaults()
	c.Boxes = append(c.Boxes, &b)
	c.recordWork(&b, "Drift %s: %s", b.ID, b.Label)
	return &b
}

func (c *Plan) forget(gone *Box) {
	c.Boxes = c.Where(func(b *Box) bool { return b != gone })
	for _, b := range c.Boxes {
		b.After = slices.DeleteFunc(b.After, func(id string) bool { return id == gone.ID })
	}
	c.forgetAdoptions()
}
