package anchor

import "strings"

// between returns the text that stands between both neighbours, if there is one such place.
func (p placing) between() (Span, bool) {
	const leastContext, growth = 12, 200
	if len(p.prefix.text)+len(p.suffix.text) < leastContext {
		return Span{}, false
	}
	starts := []Span{{p.scope.Start, p.scope.Start}} // no prefix: the quote began the text
	if p.prefix.text != "" {
		starts = findAll(p.folded, p.prefix.text, p.scope)
	}
	var gaps []Span
	for _, start := range starts {
		reach := p.folded[start.End:min(p.scope.End, start.End+2*len(p.quote)+growth+len(p.suffix.text))]
		size := strings.Index(reach, p.suffix.text)
		if p.suffix.text == "" && start.End+len(reach) == p.scope.End {
			size = len(reach)
		} else if p.suffix.text == "" || size < 0 {
			continue
		}
		from := start.End + size - len(strings.TrimLeft(reach[:size], " "))
		gaps = append(gaps, Span{from, from + len(strings.TrimSpace(reach[:size]))})
	}
	if len(gaps) != 1 || !hasWord(p.folded[gaps[0].Start:gaps[0].End]) {
		return Span{}, false
	}
	// A neighbour that has become rarer went with the quote, and this is a lookalike's.
	then, now := p.selector.Counts, p.Count(p.selector)
	rarer := (now.Prefix < then.Prefix && hasWord(p.prefix.text)) || (now.Suffix < then.Suffix && hasWord(p.suffix.text))
	return gaps[0], !rarer
}

// isRewrite tells the quote reworded from another sentence in its place: either its own sentence goes on
// around the gap, or the gap has most of its words.
func (p placing) isRewrite(gap Span) bool {
	own := p.ownLetters()
	return own >= tellingLetters || 2*own >= letters(p.quote) || p.selector.label() != "" ||
		resembles(p.quote, p.folded[gap.Start:gap.End])
}
