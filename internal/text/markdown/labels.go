package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// bracketed matches what may be the label of a reference or a footnote.
var bracketed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[[^\[\]]+\]`) })

func labelKey(label string) string { return strings.ToLower(strings.Join(strings.Fields(label), " ")) }

// eachBracket yields each pair of brackets in the prose of a text, by the offsets of both.
func eachBracket(text string, yield func(open, end int)) {
	for at, run := range Prose(text) {
		for _, m := range bracketed().FindAllStringIndex(run, -1) {
			if open := at + m[0]; !strings.HasSuffix(text[:open], `\`) {
				yield(open, at+m[1]-1)
			}
		}
	}
}

func isDefinition(text string, open, end int) bool {
	return strings.HasPrefix(text[end:], "]:") && strings.Trim(text[strings.LastIndexByte(text[:open], '\n')+1:open], " >") == ""
}

func definedLabels(text string) map[string]bool {
	defined := map[string]bool{}
	eachBracket(text, func(open, end int) {
		if isDefinition(text, open, end) {
			defined[labelKey(text[open+1:end])] = true
		}
	})
	return defined
}

// ShareLabel reports whether the second text defines a reference or a footnote whose label the first has too.
func ShareLabel(first, second string) (shares bool) {
	defined := definedLabels(second)
	eachBracket(first, func(open, end int) { shares = shares || defined[labelKey(first[open+1:end])] })
	return shares
}

// WithLabelsEnding adds an ending to the label of each reference and footnote that a text defines. Every link
// keeps its words and its target.
func WithLabelsEnding(text, ending string) string {
	defined, done := definedLabels(text), 0
	var out strings.Builder
	insert := func(at int, added string) {
		out.WriteString(text[done:at] + added)
		done = at
	}
	eachBracket(text, func(open, end int) {
		label, before, after := text[open+1:end], text[:open], text[end+1:]
		switch {
		case !defined[labelKey(label)], strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]"): // a wiki link
		case label[0] == '^', isDefinition(text, open, end), strings.HasSuffix(before, "]"):
			insert(end, ending)
		case strings.HasPrefix(after, "[]"):
			insert(end+2, label+ending)
		case !strings.HasPrefix(after, "(") && (!strings.HasPrefix(after, "[") || strings.HasPrefix(after, "[^")):
			insert(end+1, "["+label+ending+"]")
		}
	})
	return out.String() + text[done:]
}
