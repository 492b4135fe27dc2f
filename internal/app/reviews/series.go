package reviews

import (
	"slices"
	"strings"

	"fieldnotes/internal/format/review"
	"fieldnotes/internal/text/anchor"
	"fieldnotes/internal/text/markdown"
)

// captionedList is a list below a short line. A changelog without headings has one for each release.
type captionedList struct {
	caption string
	anchor.Span
}

func (c content) captionedLists() (lists []captionedList) {
	const longestCaption = 100
	isOpen := false
	for l := range markdown.Lines(c.Text) {
		isItem := l.Text == "" || strings.ContainsAny(l.Text[:1], " \t") || markdown.IsBulleted(l.Text)
		if l.Level > 0 || !isItem {
			isOpen = l.Level == 0 && len(l.Text) <= longestCaption
			if isOpen {
				lists = append(lists, captionedList{strings.TrimSpace(l.Text), anchor.Span{Start: l.Next, End: l.Next}})
			}
		} else if isOpen {
			lists[len(lists)-1].End = l.Next
		}
	}
	return lists
}

// captionAt returns the caption of the list that holds a span, or "".
func captionAt(lists []captionedList, span anchor.Span) string {
	for _, list := range lists {
		if list.Start <= span.Start && span.Start < list.End {
			return list.caption
		}
	}
	return ""
}

// keepToList holds a note to its own list while that is there: in a counterpart, the same words are more likely
// written again than moved. span and how are what the headings alone have given.
func (c content) keepToList(
	caption string, selector anchor.Selector, span anchor.Span, how anchor.How,
) (anchor.Span, anchor.How) {
	lists := c.captionedLists()
	own := slices.DeleteFunc(slices.Clone(lists), func(l captionedList) bool { return l.caption != caption })
	if len(own) != 1 {
		return span, how
	}
	now := captionAt(lists, span)
	if how == anchor.Orphaned || (now != "" && review.InSeries([]string{caption}, []string{now})) {
		return c.text.Moved(selector, own[0].Span)
	}
	return span, how
}
