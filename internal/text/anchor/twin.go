package anchor

import (
	"slices"
	"unicode/utf8"
)

// isUncounted reports whether nobody has recorded if the quote had lookalikes.
func (p placing) isUncounted() bool { return p.selector.Counts.Quote == 0 }

// mayBeTwin reports whether a candidate may be a similar sentence, and not the quote's own. It matters only if
// lookalikes were not counted. After an edit, the old context resumes further out, whereas a similar sentence
// agrees for a few words on each side and then differs for good.
func (p placing) mayBeTwin(c candidate) bool {
	isEdited := c.before.whole || c.after.whole || (c.before.resumes && c.after.resumes)
	return p.isUncounted() && !isEdited && !p.hasOwnWords(c)
}

// mayBeLongerTwin doubts a gap for an uncounted selector, if nothing of the quote was reworded and yet most of the
// gap is new.
func (p placing) mayBeLongerTwin(gap Span) bool {
	then, now := wordsOf(p.quote), wordsOf(p.folded[gap.Start:gap.End])
	if !p.isUncounted() || len(now) <= 2*len(then) {
		return false
	}
	for cut := 1; cut < len(then); cut++ {
		if slices.Equal(then[:cut], now[:cut]) && slices.Equal(then[cut:], now[len(now)-len(then)+cut:]) {
			return true
		}
	}
	return false
}

// isWide reports whether the selector had perfect twins, from which only a wider context could tell it.
func (s Selector) isWide() bool {
	widest := max(utf8.RuneCountInString(s.Prefix), utf8.RuneCountInString(s.Suffix))
	return widest > ContextSize && s.Sentence == "" && s.Counts.Quote > 1
}

// amongTwins places a wide selector. Likeness says nothing there, so a side that only the quote had must be whole.
func (p placing) amongTwins(candidates []candidate) (Span, bool) {
	then := p.selector.Counts
	told := those(candidates, func(c candidate) bool {
		return c.intact() || (c.before.whole && then.Prefix == 1) || (c.after.whole && then.Suffix == 1)
	})
	if len(told) == 0 {
		return p.between()
	}
	return told[0].Span, len(told) == 1 && !p.hasLostRepeat()
}
