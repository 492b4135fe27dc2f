package anchor

import (
	"slices"
	"strings"
)

// Selector is a W3C TextQuoteSelector.
type Selector struct {
	Quote, Prefix, Suffix string
	// Counts is from when the selector was made; it is zero if nobody recorded it.
	Counts Counts
	// Sentence is the quote's SentenceDigest from that time, or "".
	Sentence string
	// Lookalike is what Text.Lookalike gave then.
	Lookalike int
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

// Intact returns the one place within scope where the quote and all its context stand unchanged.
func (t *Text) Intact(s Selector, scope Span) (Span, bool) {
	whole := findAll(t.raw, s.Prefix+s.Quote+s.Suffix, scope)
	if len(whole) != 1 || s.Quote == "" {
		return Span{}, false
	}
	span := Span{whole[0].Start + len(s.Prefix), whole[0].End - len(s.Suffix)}
	return span, t.keepsWords(s, span)
}

// keepsWords reports whether a raw span cuts words only where the quote did.
func (t *Text) keepsWords(s Selector, at Span) bool {
	return (!t.cutsWord(at.Start) || joins(s.Prefix, s.Quote+s.Suffix)) &&
		(!t.cutsWord(at.End) || joins(s.Prefix+s.Quote, s.Suffix))
}

// Place finds a selector within scope. The span of an orphan is zero.
func (t *Text) Place(s Selector, scope Span) (Span, How) {
	span, intact := t.Intact(s, scope)
	if intact && !s.isWide() && (s.Sentence == "" || t.InSentence(s, span)) {
		return span, Exact
	}
	return t.search(s, scope, placing.find)
}

// InSentence reports whether a span stands in the sentence that the selector has recorded.
func (t *Text) InSentence(s Selector, span Span) bool {
	return s.Sentence != "" && t.digest(span) == s.Sentence
}

// Lookalike measures how much of the context of the quote at span its likest repeat within scope has too. A
// place that later has no more than this may well be that repeat.
func (t *Text) Lookalike(s Selector, span, scope Span) (most int) {
	t.search(s, scope, func(_ placing, candidates []candidate) (Span, bool) {
		for _, c := range candidates {
			if raw := t.toRaw(c.Span); raw.End <= span.Start || raw.Start >= span.End {
				most = max(most, c.kept())
			}
		}
		return Span{}, false
	})
	return most
}

// Moved finds a quote that has been taken elsewhere within scope, together with its sentence.
func (t *Text) Moved(s Selector, scope Span) (Span, How) { return t.search(s, scope, placing.moved) }

// search runs find on the places where the quote stands, and judges the folded span that it picks.
func (t *Text) search(s Selector, scope Span, find func(placing, []candidate) (Span, bool)) (Span, How) {
	prefix, suffix := s.sides()
	p := placing{t, s, normalise(s.Quote), prefix, suffix, t.toFolded(scope)}
	places := t.findFolded(s.Quote, scope)
	if p.quote == "" || len(places) == mostPlaces {
		return Span{}, Orphaned
	}
	places = append(places, t.shownAlike(s.Quote, scope, places)...)
	span, found := find(p, p.candidates(places))
	if !found {
		return Span{}, Orphaned
	}
	raw, quote := t.toRaw(span), strings.TrimSpace(s.Quote)
	if !slices.Contains(places, raw) {
		return raw, Context
	}
	// The markup at the quote's ends belongs to it, if it is still there.
	if lead := quote[:len(quote)-len(strings.TrimLeft(quote, markup+" "))]; strings.HasSuffix(t.raw[:raw.Start], lead) {
		raw.Start -= len(lead)
	}
	if trail := quote[len(strings.TrimRight(quote, markup+" ")):]; strings.HasPrefix(t.raw[raw.End:], trail) {
		raw.End += len(trail)
	}
	if t.raw[raw.Start:raw.End] == quote {
		return raw, Exact
	}
	return raw, Normalized
}

// HasSurroundings reports whether something that stood around the quote is still around a span where it has been
// placed: all the context on one side, or more of a sentence that is no stock phrase. A long passage needs neither.
func (t *Text) HasSurroundings(s Selector, span Span) bool {
	const stockWords, passageLetters = 4, 80
	prefix, suffix := s.sides()
	at := t.toFolded(span)
	hasPrefix := hasWord(prefix.outer) && prefix.compare(t.folded[:at.Start]).whole
	hasSuffix := hasWord(suffix.outer) && suffix.compare(t.folded[at.End:]).whole
	hasSentence := hasWord(prefix.own+suffix.own) && len(wordsOf(t.Sentence(span))) > stockWords
	return hasPrefix || hasSuffix || hasSentence || letters(s.Quote) >= passageLetters
}
