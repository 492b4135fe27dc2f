package anchor

import (
	"cmp"
	"slices"
	"strings"
)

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
	// inSentence says that its sentence has the recorded digest.
	inSentence bool
}

func (c candidate) intact() bool   { return c.before.whole && c.after.whole }
func (c candidate) kept() int      { return c.before.kept + c.after.kept }
func (c candidate) share() float64 { return c.before.share + c.after.share }

// candidates compares the raw places of the quote with its context, and leaves out those that cannot be it.
func (p placing) candidates(places []Span) (candidates []candidate) {
	label, wasShown := p.selector.label(), !p.selector.isInSyntax()
	for _, raw := range places {
		if wasShown && p.isHidden(raw) {
			continue
		}
		inSentence := p.InSentence(p.selector, raw)
		if !p.keepsWords(p.selector, raw) || (!inSentence && label != "" && p.isOtherItem(raw.Start, label)) {
			continue
		}
		at := p.toFolded(raw)
		before, after := p.folded[p.scope.Start:at.Start], p.folded[at.End:p.scope.End]
		candidates = append(candidates, candidate{at, p.prefix.compare(before), p.suffix.compare(after), inSentence})
	}
	return candidates
}

func those(candidates []candidate, keep func(candidate) bool) []candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !keep(c) })
}

func (p placing) find(candidates []candidate) (Span, bool) {
	if p.selector.isWide() {
		return p.amongTwins(candidates)
	}
	if same := those(candidates, func(c candidate) bool { return c.inSentence }); len(same) == 1 {
		return same[0].Span, true
	}
	if intact := those(candidates, candidate.intact); len(intact) > 0 {
		return intact[0].Span, len(intact) == 1 && !p.mayBeLookalike() && p.beatsLookalike(intact[0])
	}
	if gap, found := p.between(); found {
		inside := those(candidates, func(c candidate) bool { return gap.Start <= c.Start && c.End <= gap.End })
		if !p.isRewrite(gap) {
			return p.best(candidates)
		} else if len(inside) == 1 {
			return inside[0].Span, true
		}
		return gap, len(inside) == 0 && !p.mayBeLongerTwin(gap)
	}
	return p.best(candidates)
}

// mayBeLookalike reports whether a lookalike may have come to stand in the quote's context, though none has its sentence.
func (p placing) mayBeLookalike() bool { return p.selector.Sentence != "" && p.hasLostRepeat() }

// hasLostRepeat reports whether a repeat of the quote is gone, with one of its neighbours.
func (p placing) hasLostRepeat() bool {
	then, now := p.selector.Counts, p.Count(p.selector)
	return now.Quote < then.Quote && (now.Prefix < then.Prefix || now.Suffix < then.Suffix)
}

// best picks among candidates of which none has its context intact.
func (p placing) best(candidates []candidate) (Span, bool) {
	if len(candidates) == 0 {
		return Span{}, false
	}
	if len(candidates) == 1 && p.selector.Counts.Quote == 1 {
		return candidates[0].Span, p.hasSomeContext(candidates[0])
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.kept(), a.kept()) })
	if p.standsOut(candidates[0], candidates[1:]) {
		return candidates[0].Span, p.beatsLookalike(candidates[0])
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.share(), a.share()) })
	best := candidates[0]
	return best.Span, p.trusts(best, candidates[1:]) && p.hasSomeContext(best) && !p.mayBeTwin(best) && p.beatsLookalike(best)
}

func (p placing) beatsLookalike(c candidate) bool {
	return p.selector.Lookalike == 0 || c.kept() > p.selector.Lookalike
}

// standsOut reports whether one repeat has much of the context, and far more than any other, while none has gone.
func (p placing) standsOut(best candidate, others []candidate) bool {
	const much, lead = 22, 10
	then := p.selector.Counts.Quote
	return then > 0 && !p.hadCloseRepeat() && min(best.before.kept, best.after.kept) > 0 &&
		best.kept() >= much && (len(others) == 0 || best.kept() >= others[0].kept()+lead) &&
		p.hasSomeContext(best) && p.Count(p.selector).Quote >= then
}

// hadCloseRepeat reports whether the quote stands in its own context too, where it shares most of that context.
func (p placing) hadCloseRepeat() bool {
	return strings.Contains(p.prefix.text, p.quote) || strings.Contains(p.suffix.text, p.quote)
}

// moved accepts only the quote's own sentence. Without its digest, that takes a quote that had no repeat.
func (p placing) moved(candidates []candidate) (Span, bool) {
	same := those(candidates, func(c candidate) bool {
		return c.inSentence || (p.selector.Counts.Quote == 1 && p.hasOwnWords(c))
	})
	if len(same) != 1 {
		return Span{}, false
	}
	return same[0].Span, true
}

// tellingLetters is how much of a sentence must survive for it to be known again.
const tellingLetters = 8

func (p placing) ownLetters() int { return letters(p.prefix.own) + letters(p.suffix.own) }

// hasOwnWords reports whether a candidate has all that the context holds of the quote's sentence. If that is
// nothing, the candidate must be a whole sentence too.
func (p placing) hasOwnWords(c candidate) bool {
	if !c.before.sentence || !c.after.sentence {
		return false
	}
	sentence := normalise(p.Sentence(p.toRaw(c.Span)))
	return p.ownLetters() >= tellingLetters || letters(sentence) == p.ownLetters()+letters(p.quote)
}

// hasSomeContext tells the quote from the same words written anew. The shorter it is, the more it needs.
func (p placing) hasSomeContext(c candidate) bool {
	const phrase, passage = 16, 40
	touching := c.before.touching + c.after.touching
	switch {
	case p.hasOwnWords(c) || len(p.quote) >= passage:
		return true
	case p.prefix.leftBehind(p.folded, c.before, c.after) || p.suffix.leftBehind(p.folded, c.after, c.before):
		return false
	}
	least := 14
	if len(p.quote) >= phrase {
		least = 12
	}
	// Context that is only close by may be that of a sentence which has since been rewritten.
	weaker := min(c.before.kept, c.after.kept)
	return touching >= least || (c.kept() >= least && (weaker >= tellingLetters || (weaker > 0 && touching >= 3)))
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
	case p.hadCloseRepeat():
		raw := p.toRaw(best.Span)
		endsAlike := p.suffix.own != "" || !hasWord(p.raw[raw.End:p.sentenceAround(raw).End])
		return sameSentence && endsAlike && (len(others) > 0 || (p.prefix.own != "" && best.before.whole))
	case len(others) > 0:
		return (sameSentence && best.share() >= 1) || (bothAlike && best.share()-others[0].share() >= 1)
	}
	vouched := p.prefix.vouches(best.before, best.after) || p.suffix.vouches(best.after, best.before)
	return bothAlike || vouched || len(p.quote) >= longQuote
}
