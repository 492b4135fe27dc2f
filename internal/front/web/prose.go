package web

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/yuin/goldmark/parser"

	"fieldnotes/internal/text/anchor"
	"fieldnotes/internal/text/plain"
)

// prose turns parts of one text into HTML. If the text is under review, each run of it carries
// its byte offset, so that a selection in the browser leads back to the file's own bytes.
type prose struct {
	parser parser.Parser
	// file is where the text is from, or "". Its relative links start there.
	file string
	text string
	// copies puts a Copy button on each command.
	copies bool
	// highlights are by the id of their note, and nil unless the text is under review.
	highlights map[string]anchor.Span
	noteIDs    []string
	// runs collects what is shown of a text under review.
	runs *[]shownRun
}

// shownRun is what a reader sees of a span.
type shownRun struct {
	anchor.Span
	shown string
}

func (s *site) prose(file, text string, highlights map[string]anchor.Span) prose {
	copies := file != "" && highlights == nil
	return prose{s.markdown, file, text, copies, highlights, slices.Sorted(maps.Keys(highlights)), new([]shownRun)}
}

// renderedIn returns Markdown of a file that is not under review as HTML.
func (s *site) renderedIn(file, text string) template.HTML {
	return s.prose(file, text, nil).markdown(0, len(text))
}

func escape(text string) string { return html.EscapeString(text) }

// literal returns the text from start to end as it is written, cut where a highlight begins or ends.
func (p prose) literal(start, end int) template.HTML {
	var out strings.Builder
	for start < end {
		next := end
		for _, span := range p.highlights {
			for _, edge := range [2]int{span.Start, span.End} {
				if edge > start {
					next = min(next, edge)
				}
			}
		}
		out.WriteString(p.run(start, next, p.text[start:next]))
		start = next
	}
	return template.HTML(out.String())
}

// run returns shown, which stands for the text from start to end.
func (p prose) run(start, end int, shown string) string {
	if p.highlights == nil {
		return escape(shown)
	}
	*p.runs = append(*p.runs, shownRun{anchor.Span{Start: start, End: end}, shown})
	place := fmt.Sprintf(`data-at="%d"`, start)
	if shown != p.text[start:end] {
		place += fmt.Sprintf(` data-end="%d"`, end) // it can only be selected whole
	}
	var ids []string
	for _, id := range p.noteIDs {
		if span := p.highlights[id]; span.Start < end && start < span.End {
			ids = append(ids, id)
		}
	}
	if ids != nil {
		return fmt.Sprintf(`<mark %s data-note="%s">%s</mark>`, place, escape(strings.Join(ids, " ")), escape(shown))
	}
	return fmt.Sprintf(`<span %s>%s</span>`, place, escape(shown))
}

// seen returns the words that a reader sees of a span, once the text has been rendered.
func (p prose) seen(span anchor.Span) string {
	runs := slices.DeleteFunc(slices.Clone(*p.runs), func(r shownRun) bool { return r.End <= span.Start || span.End <= r.Start })
	slices.SortStableFunc(runs, func(a, b shownRun) int { return a.Start - b.Start })
	var words strings.Builder
	at := span.Start
	for _, r := range runs {
		if r.End <= at { // a title is shown twice
			continue
		}
		start, end := max(at, r.Start), min(span.End, r.End)
		if strings.ContainsAny(p.text[at:start], " \n|") {
			words.WriteByte(' ')
		}
		if r.shown == p.text[r.Start:r.End] {
			r.shown = p.text[start:end]
		}
		words.WriteString(r.shown)
		at = end
	}
	return cmp.Or(plain.Fold(words.String()), p.text[span.Start:span.End])
}

// decoded is literal with Markdown's backslashes and character references read.
func (p prose) decoded(start, end int) string {
	var out strings.Builder
	for at := start; at < end; at++ {
		if size, shown := escapeAt(p.text[at:end]); size > 0 {
			out.WriteString(string(p.literal(start, at)) + p.run(at, at+size, shown))
			start, at = at+size, at+size-1
		}
	}
	return out.String() + string(p.literal(start, end))
}

// escapeAt returns the length and the meaning of the escape that text starts with, if it does.
func escapeAt(text string) (size int, shown string) {
	const punctuation, longestReference = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", 34
	switch {
	case len(text) > 1 && text[0] == '\\' && strings.Contains(punctuation, text[1:2]):
		return 2, text[1:2]
	case text[0] == '&':
		reference := text[:strings.IndexByte(text[:min(len(text), longestReference)], ';')+1]
		if shown := html.UnescapeString(reference); shown != reference && !strings.ContainsAny(reference[1:], " &") {
			return len(reference), shown
		}
	}
	return 0, ""
}
