package failed

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/terms"
)

// Clues are what a failure says that a step or another command can be tied to.
type Clues struct {
	// Error is the line, and Key and Names are those of its output.Complaint.
	Error string   `json:"error,omitempty"`
	Key   string   `json:"key,omitempty"`
	Names []string `json:"names,omitempty"`
	// Files are those that any line of the failure names.
	Files []string `json:"files,omitempty"`
	// Advice is the text from the error on, where a program says what to run.
	Advice string `json:"advice,omitempty"`
	// Part is the stage of the command that failed, and Missing the program that could not be started.
	Part    string `json:"part,omitempty"`
	Missing string `json:"missing,omitempty"`
	OfTest  bool   `json:"of_test,omitempty"`
	// Output is all that a present failure printed.
	Output string `json:"-"`
}

// CluesOf gathers the clues of the first of an output's complaints.
func CluesOf(complaints []output.Complaint, advice string) (c Clues) {
	for i, complaint := range complaints {
		if i == 0 {
			c = Clues{Error: complaint.Text, Key: complaint.Key, Names: complaint.Names, Advice: advice}
		}
		c.OfTest = c.OfTest || complaint.OfTest && (i == 0 || len(complaints[0].Files) > 0)
		c.Files = append(c.Files, complaint.Files...)
		for _, name := range complaint.Names {
			if path.Ext(name) != "" {
				c.Files = append(c.Files, name)
			}
		}
	}
	slices.Sort(c.Files)
	c.Files = slices.Compact(c.Files)
	return c
}

// Clues returns those that a record still has.
func (f *Failure) Clues() Clues {
	complaints := []output.Complaint{output.ComplaintOf(f.Headline)}
	for _, line := range f.Lines {
		complaints = append(complaints, output.ComplaintOf(line))
	}
	return CluesOf(complaints, f.Excerpt)
}

// Program returns the one that failed, or "" if that is not known.
func (c Clues) Program() string {
	if was, isRead := c.failedCall(); isRead {
		return path.Base(was.program)
	}
	return ""
}

// IsOwnErrorOf reports whether this error is about a word that a step brought in, which an earlier error was not.
func (c Clues) IsOwnErrorOf(step Step, earlier Clues) bool {
	a := step.read()
	return a.edited == "" && slices.ContainsFunc(a.words, func(word string) bool {
		_, value, _ := strings.Cut(word, "=")
		isNew := !earlier.Quotes(word) && !earlier.names(word) && !hasWhole(earlier.Part, word)
		return isNew && (isFlag(word) && c.quotesArgument(word) || c.names(word) && word != a.program() || c.Quotes(value))
	})
}

// Quotes reports whether the error has a word of a command, such as a flag or a file, as a whole.
func (c Clues) Quotes(word string) bool {
	word = unquoted(word)
	return len(word) > 1 && (hasWhole(c.Error, word) || strings.Contains(word, "/") && slices.Contains(c.Names, nameOf(word)))
}

// names reports whether a word of a step is a thing that the error is about. A package may have a
// version behind its name, and its family before or behind it.
func (c Clues) names(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	name = strings.TrimRight(nameOf(name), "<>~!")
	if at := strings.IndexAny(name, "@<>["); at > 0 {
		name = name[:at]
	}
	if len(name) < 2 || name[0] == '-' {
		return false
	}
	parts := strings.Split(strings.TrimSuffix(name, path.Ext(name)), "-")
	return slices.ContainsFunc(c.Names, func(named string) bool {
		module, _, _ := strings.Cut(named, ".")
		return named == name || len(module) > 2 && (module == name || len(parts) > 1 && slices.Contains(parts, module))
	})
}

// spellsOut reports whether the error has a file's name in words, as "the spool lock" has spool.lock.
func (c Clues) spellsOut(word string) bool {
	words := strings.FieldsFunc(nameOf(word), func(r rune) bool { return strings.ContainsRune(".-_", r) })
	return len(words) > 1 && hasWhole(terms.Fold(c.Error), strings.Join(words, " "))
}

// proposes reports whether the output says to run a command that starts with these two words.
func (c Clues) proposes(words []string) bool {
	return len(words) > 1 && !strings.HasPrefix(words[1], "-") && hasWhole(c.Advice, words[0]+" "+words[1])
}

// says reports whether a word of the error or its advice starts with one of the stems.
func (c Clues) says(stems ...string) bool {
	words := strings.FieldsFunc(strings.ToLower(c.Error+" "+c.Advice), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
	})
}

func unquoted(word string) string { return strings.Trim(word, `"'`) }

// nameOf returns a word in the form of Clues.Names.
func nameOf(word string) string { return terms.Fold(path.Base(unquoted(word))) }

// hasWhole reports whether text has a phrase that is not part of a longer name.
func hasWhole(text, phrase string) bool {
	inName := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '-' || text[at] == '_' || unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	for from := 0; phrase != ""; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			break
		}
		from += at
		if !inName(from-1) && !inName(from+len(phrase)) {
			return true
		}
	}
	return false
}
