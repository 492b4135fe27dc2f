package reviews

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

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
	fmt.Fprintf(b, "\n## %s\n\n- Where: %s\n", plain.Facts(code(n.ID), prose(n.Author), prose(n.Date())), prose(n.Placed.Where))
	if n.Placed.Sentence != "" {
		fmt.Fprintf(b, "- Sentence (%s): %s\n", n.Placed.How, prose(n.Placed.Sentence))
	}
	fmt.Fprintf(b, "\n%s", blockQuote(n.Text))
	for _, reply := range n.Replies {
		fmt.Fprintf(b, "\nReply from %s:\n\n%s", prose(reply.Author), blockQuote(reply.Text))
	}
}

// prose is plain.Markdown that leaves max_spool_bytes as it can be searched for: between letters
// or digits an underscore is no markup.
func prose(text string) string {
	unescape := func(name string) string { return strings.ReplaceAll(name, `\_`, "_") }
	return snakeCase().ReplaceAllStringFunc(plain.Markdown(text), unescape)
}

// snakeCase is compiled on first use, since every hook pays for what is done at the start.
var snakeCase = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\p{Nd}](\\_[\pL\p{Nd}]+)+`) })

// blockQuote quotes text so that no line of it becomes a heading, a list or a rule.
func blockQuote(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		line = prose(line)
		rest := strings.TrimLeft(line, "0123456789")
		if number := line[:len(line)-len(rest)]; number != "" && (strings.HasPrefix(rest+" ", ". ") || strings.HasPrefix(rest+" ", ") ")) {
			line = number + `\` + rest
		} else if line != "" && strings.ContainsAny(line[:1], "#+-=") {
			line = `\` + line
		}
		b.WriteString(strings.TrimSpace("> "+line) + "\n")
	}
	return b.String()
}

// code returns text as a code span.
func code(text string) string {
	if text = plain.Line(text); text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
