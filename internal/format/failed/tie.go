package failed

import (
	"path"
	"slices"
	"strings"
)

// mostTied is the most steps of a remedy. More are a piece of work.
const mostTied = 3

// Tie is how steps are known to belong to an error.
type Tie string

// The ties.
const (
	// Named steps name what the error names, or the error proposed them.
	Named Tie = "named"
	// Alone says that nothing else changed.
	Alone Tie = "alone"
)

// Tied picks, among the steps after which an error went, those that are tied to it.
func (c Clues) Tied(steps []Step) ([]Step, Tie) {
	var actions []action
	for _, step := range steps {
		if a := step.read(); !c.isBookkeeping(a) && !slices.ContainsFunc(actions, a.isSame) {
			actions = append(actions, a)
		}
	}
	first, tie := slices.IndexFunc(actions, c.isNamedBy), Named
	if first < 0 {
		first, tie = 0, Alone
	}
	var tied []Step
	for _, a := range actions {
		isTied := tie == Named && c.isNamedBy(a) || a.goesWith(actions[first])
		if isTied {
			tied = append(tied, a.Step)
		} else if tie == Alone {
			return nil, ""
		}
	}
	if len(tied) == 0 || len(tied) > mostTied {
		return nil, ""
	}
	return tied, tie
}

// Answers reports whether a command is so plainly meant for the error that it counts before the
// failed command is run again.
func (c Clues) Answers(step Step) bool {
	a := step.read()
	if a.edited != "" || c.isBookkeeping(a) || a.removes() {
		return false
	}
	isNewName := func(word string) bool { return c.names(word) && !looksLikeFile(word) }
	objects := a.operands
	if len(objects) > 0 && isPlainWord(objects[0]) { // the verb
		objects = objects[1:]
	}
	return c.proposesAnother(a) || slices.ContainsFunc(objects, isNewName)
}

func (c Clues) isNamedBy(a action) bool {
	if a.edited != "" {
		inDiff := func(name string) bool { return len(name) > 2 && hasWhole(strings.ToLower(a.Diff), name) }
		return slices.Contains(c.Files, nameOf(a.edited)) || c.names(a.edited) || slices.ContainsFunc(c.Names, inDiff)
	}
	isNamed := func(word string) bool {
		return c.names(word) || slices.Contains(c.Files, nameOf(word)) || c.spellsOut(word)
	}
	return c.proposesAnother(a) || slices.ContainsFunc(a.operands, isNamed)
}

// proposesAnother leaves out the failed command itself, which many programs echo.
func (c Clues) proposesAnother(a action) bool {
	return c.proposes(a.words) && !hasWhole(c.Part, a.words[0]+" "+a.words[1])
}

// goesWith reports whether two steps belong together: they work on one file, or one program prepares the other's work.
func (a action) goesWith(b action) bool {
	sharesFile := slices.ContainsFunc(a.files(), func(file string) bool {
		return slices.ContainsFunc(b.files(), func(other string) bool { return strings.HasPrefix(other, file) || strings.HasPrefix(file, other) })
	})
	prepares := a.program() == b.program() && a.edited == "" && a.program() != "git" && len(a.operands) == 1 != (len(b.operands) == 1) && !a.removes()
	return a.Step == b.Step || sharesFile || prepares
}

// isBookkeeping reports whether a step saves, publishes or discards work, and the error is not about that.
func (c Clues) isBookkeeping(a action) bool {
	if a.program() != "git" || len(a.operands) == 0 {
		return false
	}
	switch verb := a.operands[0]; {
	case verb == "push":
		return !c.proposes(a.words)
	case slices.Contains([]string{"add", "commit", "stash", "restore", "reset", "clean"}, verb),
		verb == "checkout" && (slices.Contains(a.words, "--") || slices.Contains(a.words, ".")):
		return !c.says("stash", "uncommitted", "unstaged", "untracked", "dirty", "unmerged") &&
			!c.proposes([]string{"git", verb}) && (!c.says("working") || !c.says("clean"))
	}
	return false
}

func (a action) removes() bool {
	return slices.Contains([]string{"rm", "rmdir", "unlink", "shred"}, a.program()) || slices.Contains(a.words, "-delete") ||
		a.program() == "git" && len(a.operands) > 0 && a.operands[0] == "rm"
}

// IsStrayRemoval reports whether a step removes files, and the error is not about that.
func (c Clues) IsStrayRemoval(step Step) bool {
	a := step.read()
	return a.removes() && !c.isNamedBy(a) && !c.says("space", "quota", "stale", "corrupt")
}

// mayAdvise reports whether a step that helped once is fit to be put to someone else.
func (c Clues) mayAdvise(a action) bool {
	if a.File != "" {
		return !isTemporary(a.File)
	}
	if a.words == nil || c.isBookkeeping(a) || c.IsStrayRemoval(a.Step) || strings.HasPrefix(a.Line(), "ran ") {
		return false
	}
	signals := slices.Contains([]string{"kill", "fg", "bg", "wait", "disown", "renice"}, a.program())
	return !slices.ContainsFunc(a.operands, func(word string) bool {
		isJob := word != "" && strings.Trim(word, "%+0123456789") == ""
		return signals && isJob || isTemporary(word) && !c.names(word)
	})
}

func isTemporary(file string) bool {
	return strings.HasPrefix(file, "/tmp/") || strings.HasPrefix(file, "/var/folders/") || strings.HasPrefix(path.Base(file), "tmp.")
}

// travels reports whether a step makes sense in another project, where the failure has these clues.
func (c Clues) travels(a action) bool {
	if a.edited != "" { // a file of the machine, or one that this failure points into too
		isSystem := slices.ContainsFunc([]string{"/usr/", "/etc/"}, func(top string) bool { return strings.HasPrefix(a.edited, top) })
		return a.Command != "" && (isSystem || path.IsAbs(a.edited) && hasWhole(c.Output, a.edited))
	}
	return !slices.ContainsFunc(a.files(), func(file string) bool { return !c.names(file) && !hasWhole(c.Part+"\n"+c.Output, file) })
}
