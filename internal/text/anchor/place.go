package anchor

import (
	"cmp"
	"slices"
	"strings"
)

// Selector is a W3C TextQuoteSelector.
type Selector struct {
	Quote, Prefix, Suffix string
	// Counts is from when the selector was made; it is zero if nobody recorded it.
	Counts Counts
}

// Counts says how often each part of a selector occurred. Once a line is deleted, nothing else
// tells a surviving lookalike from a quote whose surroundings were edited.
type Counts struct{ Quote, Prefix, Suffix int }

// How says how a selector was placed.
type How string

// The outcomes, from the surest.
const (
	Exact      How = "exact"
	Normalized How = "normalized"
	Context    How = "context"
	Orphaned   How = "orphaned"
)

// Place finds a selector within scope. The span of an orphan is zero.
func (t *Text) Place(s Selector, scope Span) (Span, How) {
	if whole := findAll(t.raw, s.Prefix+s.Quote+s.Suffix, scope); len(whole) == 1 && s.Quote != "" {
		return Span{whole[0].Start + len(s.Prefix), whole[0].End - len(s.Suffix)}, Exact
	}
	quote := normalise(s.Quote)
	if quote == "" {
		return Span{}, Orphaned
	}
	search := placing{t, s, quote, newSide(s.Prefix, true), newSide(s.Suffix, false), t.toFolded(scope)}
	span, found := search.find()
	if !found {
		return Span{}, Orphaned
	}
	raw := t.toRaw(span)
	switch {
	case t.raw[raw.Start:raw.End] == strings.TrimSpace(s.Quote):
		return raw, Exact
	case t.folded[span.Start:span.End] == quote:
		return raw, Normalized
	}
	return raw, Context
}

// placing is the search for one selector. Its spans are in the folded text.
type placing struct {
	*Text
	selector       Selector
	quote          string
	prefix, suffix side
	scope          Span
}

// candidate is a place where the quote stands, and how its surroundings compare with the context.
type candidate struct {
	Span
	before, after likeness
}

func (c candidate) intact() bool   { return c.before.whole && c.after.whole }
func (c candidate) share() float64 { return c.before.share + c.after.share }

func (p placing) find() (Span, bool) {
	places := findAll(p.folded, p.quote, p.scope)
	if len(places) == mostPlaces {
		return Span{}, false
	}
	if label := p.selector.label(); label != "" {
		places = slices.DeleteFunc(places, func(at Span) bool { return p.isOtherItem(p.toRaw(at).Start, label) })
	}
	candidates := make([]candidate, len(places))
	for i, at := range places {
		candidates[i] = candidate{at, p.prefix.compare(p.folded[p.scope.Start:at.Start]), p.suffix.compare(p.folded[at.End:p.scope.End])}
	}
	if intact := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !c.intact() }); len(intact) > 0 {
		return intact[0].Span, len(intact) == 1
	}
	if len(candidates) == 1 && p.selector.Counts.Quote == 1 {
		return candidates[0].Span, true // it never had a lookalike
	}
	if gap, found := p.between(); found {
		if inside := findAll(p.folded, p.quote, gap); len(inside) == 1 {
			return inside[0], true
		}
		return gap, true
	}
	if len(candidates) == 0 {
		return Span{}, false
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.share(), a.share()) })
	return candidates[0].Span, p.trusts(candidates[0], candidates[1:])
}

// trusts judges the best candidate when none has its context intact.
func (p placing) trusts(best candidate, others []candidate) bool {
	const clearLead, mostWords, longQuote = 0.3, 0.5, 40
	then := p.selector.Counts.Quote
	if len(others) > 0 && best.share()-others[0].share() < clearLead {
		return false
	}
	sameSentence := best.before.sentence && best.after.sentence
	bothAlike := best.before.share >= mostWords && best.after.share >= mostWords
	switch {
	case then > 0 && p.Count(p.selector).Quote < then:
		return false // one of the repeats is gone, and it may have been this one
	case p.prefix.displaced(p.folded, best.before) || p.suffix.displaced(p.folded, best.after):
		return false
	case strings.Contains(p.prefix.text, p.quote) || strings.Contains(p.suffix.text, p.quote):
		return sameSentence && (len(others) > 0 || (p.prefix.own != "" && best.before.whole))
	case len(others) > 0:
		return (sameSentence && best.share() >= 1) || (bothAlike && best.share()-others[0].share() >= 1)
	}
	return bothAlike || p.prefix.vouches(best.before, best.after) || p.suffix.vouches(best.after, best.before) || len(p.quote) >= longQuote
}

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
	return gaps[0], (now.Prefix >= then.Prefix || !hasWord(p.prefix.text)) && (now.Suffix >= then.Suffix || !hasWord(p.suffix.text))
}
