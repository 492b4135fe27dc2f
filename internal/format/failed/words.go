package failed

import (
	"cmp"
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
)

// Title returns the failure in one line.
func (s Summary) Title() string {
	const longest = 160
	return plain.Shorten(plain.Fold(cmp.Or(s.Headline, FirstLine(s.Command)+" failed without a word")), longest)
}

// FirstLine leaves out the rest of a command, which may be the content of a file that it writes.
func FirstLine(command string) string {
	if first, _, more := strings.Cut(command, "\n"); more {
		return first + " …"
	}
	return command
}

// Line names a step without its diff.
func (s Step) Line() string {
	if s.Command == "" {
		return "edit " + s.File
	}
	return "$ " + FirstLine(s.Command)
}

// Remedy lists the steps, without their diffs.
func (s Summary) Remedy() (lines []string) {
	for _, step := range s.Steps {
		lines = append(lines, step.Line())
	}
	return slices.Compact(lines)
}

// NoteBody returns the Markdown of a note on the failure. more, which may be empty, ends its Fix.
func (f *Failure) NoteBody(more string) string {
	var parts []string
	if len(f.Lines) > 0 {
		parts = append(parts, "## Symptom", Fenced("", strings.Join(f.Lines, "\n")))
	}
	parts = append(parts, "## Fix")
	for _, step := range f.Steps {
		switch {
		case step.Command != "" && !strings.ContainsAny(step.Command, "`\n"):
			parts = append(parts, "Run `"+step.Command+"`.")
		case step.Command != "":
			parts = append(parts, Fenced("sh", step.Command))
		case step.Diff == "":
			parts = append(parts, "Edit "+plain.Markdown(step.File)+".")
		default:
			parts = append(parts, "Edit "+plain.Markdown(step.File)+":\n"+Fenced("diff", step.Diff))
		}
	}
	if more = strings.TrimSpace(more); more != "" {
		parts = append(parts, more)
	}
	return strings.Join(append(parts, "## How to verify", Fenced("sh", f.Command)), "\n\n") + "\n"
}

// Fenced returns text as a block of code, which nothing in it can end.
func Fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.Trim(text, "\n") + "\n" + fence
}
