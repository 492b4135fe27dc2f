package failed

import (
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/text/markdown"
)

// Fix is the Markdown in which a note says what to do.
type Fix string

func (f Fix) commands() (actions []action) {
	for _, code := range markdown.Code(string(f)) {
		if a := (Step{Command: strings.TrimPrefix(code, "$ ")}).read(); len(a.words) > 1 {
			actions = append(actions, a)
		}
	}
	return actions
}

func (f Fix) mentions(word string) bool {
	return hasWhole(strings.ToLower(string(f)), strings.ToLower(unquoted(word)))
}

func (f Fix) mentionsAll(words []string) bool {
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !f.mentions(word) })
}

// Advises reports whether a step does what the fix says, in a command or in words.
func (f Fix) Advises(step Step) bool {
	a := step.read()
	if a.edited != "" {
		return f.mentions(path.Base(a.edited))
	}
	return slices.ContainsFunc(f.commands(), a.isSame) || len(a.operands) > 1 && f.mentionsAll(a.operands)
}

// AdvisesChange reports whether the fix names what a correction has changed.
func (f Fix) AdvisesChange(c *Change) bool {
	if len(c.Added) == 0 {
		return f.mentionsAll(c.Removed)
	}
	return f.mentionsAll(strings.Fields(strings.ReplaceAll(strings.Join(c.Added, " "), "=", " ")))
}

// Excludes reports whether a step is surely not what the fix means. That takes a fix with commands, since
// words can be followed in many ways.
func (f Fix) Excludes(step Step) bool {
	a, commands := step.read(), f.commands()
	isLike := func(own action) bool {
		return len(a.operands) > 0 && len(own.operands) > 0 && nameOf(a.operands[len(a.operands)-1]) == nameOf(own.operands[len(own.operands)-1])
	}
	return len(commands) > 0 && !f.Advises(step) && !slices.ContainsFunc(commands, isLike)
}
