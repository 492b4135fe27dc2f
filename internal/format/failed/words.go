package failed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/plain"
)

// Title returns the failure in one line.
func (s Summary) Title() string {
	const longest = 160
	return plain.Shorten(plain.Fold(cmp.Or(s.Headline, FirstLine(s.Command)+" failed without a word")), longest)
}

// Gist returns the error in at most size characters. It drops the leading clauses first, since a message ends in its reason.
func (s Summary) Gist(size int) string {
	gist := plain.Fold(s.Headline)
	if said, isShell := output.ShellSays(gist); isShell {
		gist = said
	}
	for len(gist) > size {
		_, rest, found := strings.Cut(gist, ": ")
		if !found || strings.Count(rest, " ") < 2 {
			break
		}
		gist = rest
	}
	return plain.Shorten(gist, size)
}

// FirstLine leaves out the rest of a command, which may be the content of a file that it writes.
func FirstLine(command string) string {
	if first, _, more := strings.Cut(command, "\n"); more {
		return first + " …"
	}
	return command
}

// Remedy lists the steps, without their diffs.
func (s Summary) Remedy() (lines []string) {
	for _, step := range s.Steps {
		lines = append(lines, step.Line())
	}
	return slices.Compact(lines)
}

// InShort gives the remedy in one line.
func (m *Remedy) InShort() string {
	if m.Change != nil {
		return "worked " + m.Change.Words()
	}
	return "went after " + strings.Join(Summary{Steps: m.Steps}.Remedy(), "; ")
}

// Heading stands above the steps.
func (m *Remedy) Heading() string {
	how := "It passed after"
	if m.Change != nil {
		how = "It worked " + m.Change.Words()
	} else if m.Count(Worked) == 0 {
		how = "It did not come again after"
	}
	return how + " (" + m.Record() + ", last on " + m.HelpedAt().Local().Format(time.DateOnly) + ")"
}

// Rivals returns all the remedies, or only the best.
func (f *Failure) Rivals(all bool) []*Remedy {
	if all {
		return f.Remedies
	}
	return f.Remedies[:min(1, len(f.Remedies))]
}

// Record says how often the remedy has worked.
func (m *Remedy) Record() string {
	helped := len(m.Votes) - m.Count(InVain)
	if helped == len(m.Votes) {
		return plain.Count(helped, "time") + " so far"
	}
	return fmt.Sprintf("%d of %d times", helped, len(m.Votes))
}

// StepsForNote returns the steps of the best remedy. Of those that version 1 kept, it takes the ones that are tied to the error.
func (r *Record) StepsForNote() []Step {
	if len(r.Steps) > 0 && r.Change == nil && r.Remedies[0].Tie == "" {
		if tied, _ := r.Clues().Tied(r.Steps); tied != nil {
			return tied
		}
	}
	return slices.Clone(r.Steps)
}

// NoteBody returns the Markdown of a note on the failure. more, which may be empty, ends its Fix.
func (f *Failure) NoteBody(more string) string {
	var parts []string
	if len(f.Lines) > 0 {
		parts = append(parts, "## Symptom", Fenced("", strings.Join(f.Lines, "\n")))
	}
	parts = append(parts, "## Fix")
	check := f.Command
	if f.Change != nil && len(f.Steps) > 0 {
		check = f.Steps[0].Command
		parts = append(parts, "It works "+f.Change.Words()+".")
	}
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
	more = strings.TrimSpace(more)
	if more != "" {
		parts = append(parts, more)
	}
	return strings.Join(append(parts, "## How to verify", Fenced("sh", check)), "\n\n") + "\n"
}

// InNote words a step's Line for a sentence of a note.
func InNote(line string) string {
	command, isCommand := strings.CutPrefix(line, "$ ")
	switch {
	case !isCommand:
		return line
	case strings.Contains(command, "`"):
		return "run `` " + command + " ``"
	}
	return "run `" + command + "`"
}

// Fenced returns text as a block of code, which nothing in it can end.
func Fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.Trim(text, "\n") + "\n" + fence
}
