package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// mostWritten is how many of the paths last written a box remembers.
const mostWritten = 20

// File is a file below the root.
type File struct {
	// Path is relative to the root, with forward slashes.
	Path string
	// Ignored is the file or the folder above it that git ignores, or "".
	Ignored string
	// Sum digests the content; it is 0 for a file that is gone.
	Sum uint64
}

// Write is a file that was created, changed or deleted.
type Write struct {
	File
	// Before is the Sum that it had; 0 for a new file.
	Before uint64
}

// Globs returns the files of every box but drift: those whose content has to be known.
func (c *Plan) Globs() []string {
	var files []string
	for _, b := range c.Boxes {
		if b.Kind != Drift {
			files = append(files, b.Files...)
		}
	}
	return files
}

// Observe brings the plan up to date with the writes since the last look and with tree, which
// is all the files that are there now.
func (c *Plan) Observe(writes []Write, tree []File) {
	if c.Changed == nil {
		c.rebuildChanged()
	}
	owners := c.owners()
	var strays []Write
	for _, w := range writes {
		owned := false
		for _, o := range owners {
			if !o.globs.Cover(w.Path, w.Ignored) {
				continue
			}
			if !o.Removed {
				owned = true
				o.noteWrite(w.Path)
			}
			// A removed box must not come back as done.
			if o.Kind == Component && (!o.Removed || o.Status == Done) {
				if o.Status != Doing {
					c.recordWork(o.Box, "Box %s is doing: %s was written", o.ID, w.Path)
				}
				o.Status, o.Pass = Doing, ""
			}
		}
		if differs := c.noteChange(w); differs && !owned {
			strays = append(strays, w)
		}
	}
	c.addDrift(strays, owners)
	c.addDrift(c.settle(owners, tree), owners)
	// This alone keeps "done" true, whatever became of the snapshot or the file.
	for _, b := range c.Boxes {
		if b.Check != "" && b.Status == Done && b.Pass != c.proof(b, tree) {
			b.Status, b.Pass = Doing, ""
			c.recordWork(b, "Box %s is doing again: its files are not those on which it passed", b.ID)
		}
	}
}

func (b *Box) noteWrite(path string) {
	b.Writes++
	b.Written = append(slices.DeleteFunc(b.Written, func(old string) bool { return old == path }), path)
	b.Written = b.Written[max(0, len(b.Written)-mostWritten):]
}

// proof digests all that a pass depends on.
func (c *Plan) proof(b *Box, tree []File) string {
	globs := Compile(b.Files)
	// A sum, so that the order of the tree does not matter.
	total := xxhash.Sum64String(c.Root + "\x00" + b.Check)
	var digest xxhash.Digest
	for _, f := range tree {
		if globs.Cover(f.Path, f.Ignored) {
			digest.ResetWithSeed(f.Sum)
			_, _ = digest.WriteString(f.Path) // never fails
			total += digest.Sum64()
		}
	}
	return hexSum(total)
}

func hexSum(sum uint64) string { return strconv.FormatUint(sum, 16) }

// sumOf reverses hexSum. It gives a file of unknown content a sum that no file has.
func sumOf(hex string) uint64 {
	sum, err := strconv.ParseUint(hex, 16, 64)
	if err != nil {
		return 2
	}
	return sum
}

type owner struct {
	*Box
	globs Globs
}

// owners leaves out live drift, which records a write and gives no leave to make it.
func (c *Plan) owners() (owners []owner) {
	for _, b := range c.Boxes {
		if !b.IsDrift() {
			owners = append(owners, owner{b, Compile(b.Files)})
		}
	}
	return owners
}

// forbidder returns the removed box that covers f, unless a live one does too.
func forbidder(owners []owner, f File) (removed *Box) {
	for _, o := range owners {
		if o.globs.Cover(f.Path, f.Ignored) {
			if !o.Removed {
				return nil
			}
			removed = o.Box
		}
	}
	return removed
}

// AllowWrite refuses a write to a path, relative to the root, that only a removed box owns.
func (c *Plan) AllowWrite(path string) error {
	if b := forbidder(c.owners(), File{Path: path}); b != nil {
		return fmt.Errorf("%s belongs to box %s (%s), which was removed from the plan; leave the file alone, or ask the operator to restore the box", path, b.ID, b.Label)
	}
	return nil
}

// Attempt is the state of a box when its check started. Another process may finish it.
type Attempt struct {
	Box, Check, Root string
	// Proof is empty if the box's files could not be read in time. Then only a failure counts.
	Proof  string
	Writes int
	// Decisions are the answers that the box waits for.
	Decisions string
}

// Begin notes what the check of a box is about to run on.
func (c *Plan) Begin(id string, tree []File) (Attempt, error) {
	b, err := c.Find(id)
	switch {
	case err != nil:
		return Attempt{}, err
	case b.Removed:
		return Attempt{}, fmt.Errorf("box %s is removed; bring it back with `fieldnotes canvas restore %[1]s`", id)
	case b.Check == "" && b.Kind == Component:
		const next = "mark it with `fieldnotes canvas done %[1]s`, or have the agent give it a check"
		return Attempt{}, fmt.Errorf("box %s has no check; "+next, id)
	case b.Check == "":
		return Attempt{}, fmt.Errorf("box %s is a %s, and has no check; `fieldnotes canvas` shows the checks", id, b.Kind)
	}
	return Attempt{id, b.Check, c.Root, c.proof(b, tree), b.Writes, c.decisions(b)}, nil
}

// Finish records how an attempt ended, on a plan that has observed tree. exit is nil if the
// status is unknown. If the run proves nothing, it returns why.
func (c *Plan) Finish(a Attempt, exit *int, output string, tree []File) (whyNot string) {
	b := c.Box(a.Box)
	switch {
	case exit == nil:
		return fmt.Sprintf("the exit status is unknown; run `fieldnotes canvas check %s`", a.Box)
	case b == nil || b.Removed:
		return "the box was removed while its check ran"
	case b.Check != a.Check || c.Root != a.Root:
		return "the check or the root was changed while it ran; run it again"
	}
	b.CheckExit, b.CheckOutput, b.Pass = exit, strings.TrimSpace(output), ""
	defer func() { c.recordWork(b, "Box %s is %s: its check exited %d", b.ID, b.Status, *exit) }()
	switch {
	case *exit != 0:
		b.Status = Failed
	case a.Proof == "":
		b.Status = Doing
		return fmt.Sprintf("its files could not be read in time; run `fieldnotes canvas check %s`", a.Box)
	case b.Writes != a.Writes || c.proof(b, tree) != a.Proof:
		b.Status = Doing
		return "its files changed while the check ran; run it again"
	case c.decisions(b) != a.Decisions:
		b.Status = Doing
		return "an answer that it waits for changed while the check ran; run it again"
	default:
		b.Status, b.Pass = Done, a.Proof
	}
	return ""
}
