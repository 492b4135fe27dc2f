package web

import (
	"fmt"
	"html/template"
	"strings"

	"fieldnotes/internal/text/plain"
)

// colouredDiff returns a unified diff as a block, with its added and removed lines marked. One that would choke a
// browser is cut short, and says so.
func colouredDiff(diff string) template.HTML {
	const mostBytes = 256 << 10
	var out strings.Builder
	shown, inHunk := plain.Head(diff, mostBytes), false
	for line := range strings.Lines(shown) {
		// Within a hunk, "--- x" is the removal of a line that starts with two dashes.
		inHunk = strings.HasPrefix(line, "@@") || (inHunk && !strings.HasPrefix(line, "diff "))
		switch {
		case inHunk && line[0] == '+':
			out.WriteString("<ins>" + escape(line) + "</ins>")
		case inHunk && line[0] == '-':
			out.WriteString("<del>" + escape(line) + "</del>")
		case inHunk && line[0] != '@':
			out.WriteString(escape(line))
		default:
			out.WriteString("<b>" + escape(line) + "</b>")
		}
	}
	block := `<pre class="diff"><code>` + out.String() + "</code></pre>"
	if left := strings.Count(diff[len(shown):], "\n"); len(shown) < len(diff) {
		block += fmt.Sprintf(`<p class="notice">This diff is too long for a page, and goes on for %s.</p>`,
			plain.Count(max(left, 1), "line"))
	}
	return template.HTML(block)
}
