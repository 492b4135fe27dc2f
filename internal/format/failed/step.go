package failed

import (
	"path"
	"slices"
	"strings"

	"fieldnotes/internal/text/shellwords"
)

// Step is a command, or an edit of a file. The diff of a private or binary file is left out.
type Step struct {
	Command string `json:"command,omitempty"`
	File    string `json:"file,omitempty"`
	Diff    string `json:"diff,omitempty"`
}

// action is a step with its command read.
type action struct {
	Step
	// words are those of the command's first program that is no filter. It has none if it does not parse.
	words []string
	// operands are all of its words but programs and flags, and the files of its redirections.
	operands []string
	// edited is the file that it edits, by an editor or through the shell.
	edited string
}

func (s Step) read() action {
	a := action{Step: s, edited: s.File}
	for _, p := range shellwords.Pipelines(s.Command) {
		if a.edited == "" {
			a.edited = p.Edits()
		}
		for _, stage := range p.Stages {
			words := stage.Words
			if len(stage.Calls) > 0 {
				words = stage.Calls[0]
			} else if len(words) == 0 { // the shell's own, such as export
				words = strings.Fields(stage.Core)
			}
			if a.words == nil || !stage.Shows() && len(p.Stages) > 1 && p.Stages[0].Shows() {
				a.words = words
			}
			a.operands = slices.Concat(a.operands, operandsOf(words), stage.Reads, stage.Writes)
		}
	}
	return a
}

func isFlag(word string) bool { return len(word) > 1 && (word[0] == '-' || word[0] == '+') }

func isPlainWord(word string) bool { return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" }

func operandsOf(words []string) []string {
	if len(words) == 0 || strings.Contains(words[0], "=") {
		return words
	}
	return slices.DeleteFunc(slices.Clone(words[1:]), isFlag)
}

func (a action) program() string {
	if len(a.words) == 0 {
		return ""
	}
	return a.words[0]
}

// variable returns the name of the variable that the step sets, or "".
func (a action) variable() string {
	if len(a.operands) != 1 || a.program() != "export" && len(a.words) > 1 {
		return ""
	}
	name, _, isSet := strings.Cut(a.operands[0], "=")
	if !isSet {
		return ""
	}
	return name
}

// files returns the files that the step names.
func (a action) files() (files []string) {
	if a.edited != "" {
		return []string{a.edited}
	}
	for _, word := range a.operands {
		if looksLikeFile(word) {
			files = append(files, word)
		}
	}
	return files
}

func looksLikeFile(word string) bool {
	ext := strings.TrimPrefix(path.Ext(word), ".")
	hasExtension := ext != "" && strings.Trim(ext, "0123456789") != ""
	return (hasExtension || strings.Contains(word, "/")) && !strings.ContainsAny(word, " \n=@:") && !strings.HasSuffix(word, "...")
}

// family returns a program's name without its version.
func family(program string) string { return strings.TrimRight(program, "0123456789.") }

// isSame reports whether two steps do the same, whatever their flags and wrappers.
func (a action) isSame(b action) bool {
	if a.edited != "" || len(a.operands) == 0 {
		return a.Step == b.Step
	}
	return family(a.program()) == family(b.program()) && slices.Equal(a.operands, b.operands)
}

// Replaces reports whether the step takes back an earlier one: it sets the same variable, or takes
// out all that an edit added.
func (s Step) Replaces(earlier Step) bool {
	if s.File == "" {
		name := s.read().variable()
		return name != "" && name == earlier.read().variable()
	}
	added, now := 0, strings.Split(s.Diff, "\n")
	for line := range strings.SplitSeq(earlier.Diff, "\n") {
		text, isAdded := strings.CutPrefix(line, "+")
		if isAdded && !slices.Contains(now, "-"+text) {
			return false
		} else if isAdded {
			added++
		}
	}
	return added > 0 && s.File == earlier.File
}

// Edited returns the file that the step edits, by an editor or through the shell, or "".
func (s Step) Edited() string { return s.read().edited }

// Line gives a step whole if it fits on a line, and otherwise describes it. It leaves out the diff.
func (s Step) Line() string {
	const longest = 200
	if s.Command == "" {
		return "edit " + s.File
	}
	if len(s.Command) <= longest && !strings.Contains(s.Command, "\n") {
		return "$ " + s.Command
	}
	if file := s.Edited(); file != "" {
		return "rewrote `" + file + "`"
	}
	return "ran a long `" + strings.Fields(s.Command + " …")[0] + "` command"
}
