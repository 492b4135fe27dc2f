package reviews

import (
	"cmp"
	"fmt"
	"strings"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/plain"
)

// Digest returns the open notes as Markdown, for the agent that is to act on them.
func (r Review) Digest() string {
	var b strings.Builder
	open := r.OpenNotes()
	fmt.Fprintf(&b, "# Review notes: %s\n\n", prose(plain.Facts(r.Title, r.Target)))
	if r.Source.Draft == "" && r.Source.Generator == "" {
		fmt.Fprintf(&b, "Source: not known; record it with %s\n\n", code("fieldnotes review source "+plain.ShellWord(r.Target)+" --draft PATH"))
	} else {
		fmt.Fprintf(&b, "Source: %s\n\n", plain.Facts(code(r.Source.Draft), plain.Labelled("generator", code(r.Source.Generator)), prose(r.Source.How)))
	}
	fmt.Fprintf(&b, "%d open, %d closed.", len(open), len(r.Notes)-len(open))
	if len(open) > 0 {
		b.WriteString(" Edit the source, not what is generated from it, then answer with `fieldnotes review reply ID TEXT [--resolve]`.")
	}
	b.WriteString("\n")
	for _, n := range open {
		n.describe(&b)
	}
	if len(r.Takes) > 0 {
		b.WriteString("\n## Takes\n\n")
	}
	for _, take := range r.Takes {
		fmt.Fprintf(&b, "- %s\n", plain.Facts(code(take.ID), prose(take.Label), prose(take.Summary), "verdict: "+prose(cmp.Or(take.Verdict, "none yet"))))
	}
	return b.String()
}

func (n PlacedNote) describe(b *strings.Builder) {
	fmt.Fprintf(b, "\n## %s\n\n", plain.Facts(code(n.ID), prose(n.Author), prose(n.Date())))
	fmt.Fprintf(b, "- Where: %s\n", prose(n.Placed.Where))
	if n.Placed.Sentence != "" {
		fmt.Fprintf(b, "- Sentence (%s): %s\n", n.Placed.How, prose(n.Placed.Sentence))
	}
	if n.Placed.Words != "" {
		fmt.Fprintf(b, "\nThe words, as they stand now:\n\n%s", fenced(n.Placed.Words))
	} else if n.Anchor.Kind == review.AtText {
		fmt.Fprintf(b, "\nThe words, as they were:\n\n%s", fenced(n.Anchor.Quote))
	}
	fmt.Fprintf(b, "\nNote:\n\n%s", fenced(n.Text))
	for _, reply := range n.Replies {
		fmt.Fprintf(b, "\nReply from %s:\n\n%s", prose(reply.Author), fenced(reply.Text))
	}
}

// prose returns text on one line, and as a code span if Markdown would act on it. It is never escaped,
// since the agent searches its files for what it reads here.
func prose(text string) string {
	if plain.Markdown(text) != plain.Line(text) {
		return code(text)
	}
	return plain.Line(text)
}

// fenced returns text as a code block that no line of it can close.
func fenced(text string) string {
	fence := fenceAround(text, 3)
	return fence + "\n" + plain.Text(text) + "\n" + fence + "\n"
}

// fenceAround returns a run of at least so many backticks that text does not hold.
func fenceAround(text string, least int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// code returns text as a code span.
func code(text string) string {
	text = plain.Line(text)
	if text == "" {
		return ""
	}
	fence := fenceAround(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
