package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// linkSigns matches an HTML anchor's tags, a closing "{#id}", and a link or an image, whose text it captures.
var linkSigns = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<a (?:name|id|href)=[^<>]*>|</a>|\{#[\w-]+\}$|(^|[\s\[])!?\[([^\[\]]*)\]\([^()]*\)`)
})

// WithoutLinks returns a heading as a reader sees it: with the text of its links, but no addresses or anchors.
func WithoutLinks(heading string) string {
	if !strings.Contains(heading, "](") && !strings.Contains(heading, "<a ") && !strings.Contains(heading, "{#") {
		return heading
	}
	for range 2 { // a link may hold an image
		heading = linkSigns().ReplaceAllString(heading, "$1$2")
	}
	return strings.TrimSpace(heading)
}

// Cells returns the cells of a table's row, or nil for any other line.
func Cells(line string) []string {
	row, isRow := strings.CutPrefix(strings.TrimSpace(line), "|")
	if !isRow {
		return nil
	}
	const escapedBar = "\n" // no line holds one
	cells := strings.Split(strings.TrimSuffix(strings.ReplaceAll(row, `\|`, escapedBar), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(strings.ReplaceAll(cell, escapedBar, "|"))
	}
	return cells
}
