package web

import (
	"html/template"
	"strings"
)

// colouredDiff returns a unified diff as a block, with its added and removed lines marked.
func colouredDiff(diff string) template.HTML {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++ "):
			out.WriteString("<ins>" + escape(line) + "</ins>")
		case strings.HasPrefix(line, "-") && !strings.HasPrefix(line, "--- "):
			out.WriteString("<del>" + escape(line) + "</del>")
		default:
			out.WriteString(escape(line))
		}
	}
	return template.HTML(`<pre class="diff"><code>` + out.String() + "</code></pre>")
}
