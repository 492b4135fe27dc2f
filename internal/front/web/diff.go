package web

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"fieldnotes/internal/text/plain"
)

// colouredDiff returns a unified diff as a block, with its added and removed lines marked. One that would choke a
// browser is cut short, and says so.
func colouredDiff(diff string) template.HTML {
	const mostBytes = 256 << 10
	var out strings.Builder
	shown := plain.Head(diff, mostBytes)
	lines := slices.Collect(strings.Lines(shown))
	// Alone, "--- x" is the removal of a line that starts with two dashes.
	namesFile := func(at int) bool {
		return at >= 0 && at+1 < len(lines) &&
			strings.HasPrefix(lines[at], "--- ") && strings.HasPrefix(lines[at+1], "+++ ")
	}
	for at, line := range lines {
		tag := map[byte]string{'+': "ins", '-': "del", ' ': "span"}[line[0]]
		if tag == "" || namesFile(at) || namesFile(at-1) {
			tag = "b"
		}
		fmt.Fprintf(&out, "<%s>%s</%[1]s>", tag, escape(line))
	}
	block := `<pre class="diff"><code>` + out.String() + "</code></pre>"
	if left := strings.Count(diff[len(shown):], "\n"); len(shown) < len(diff) {
		block += fmt.Sprintf(`<p class="notice">This diff is too long for a page, and goes on for %s.</p>`,
			plain.Count(max(left, 1), "line"))
	}
	return template.HTML(block)
}
