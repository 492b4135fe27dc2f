package search

import (
	"math"
	"slices"
	"strings"

	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/terms"
)

// contrast is how a line of the query and a line of a note differ, word by word.
type contrast struct {
	// names are the names that one line has in place of the other's.
	names []renaming
	// reworded says that one line has other words or codes in place of the other's: they are siblings.
	reworded bool
	// shared counts the words that both have. The others count those that only one has, within
	// the shared part and around it.
	shared, within, askedOnly, notedOnly int
	// askedMore and notedMore say that a line has words of its own after the first shared one.
	askedMore, notedMore bool
	// generic says that they share no more than the system's words for an error, which any program prints.
	generic bool
	// isSentence says that both lines have several words, and are no mere names.
	isSentence bool
}

// renaming is a name as the query has it, and as the note does.
type renaming struct{ asked, noted output.Field }

// minor reports whether the lines are about the same thing all the same: in another folder or
// source file, or with another count.
func (r renaming) minor() bool {
	return r.noted.Kind == output.Place || r.noted.Kind == output.Number || r.asked.Base() == r.noted.Base()
}

// agrees reports whether the lines are the same message, names aside.
func (c *contrast) agrees() bool {
	return c != nil && !c.reworded && 3*c.within < c.shared && min(c.askedOnly, c.notedOnly) < c.shared
}

// diverges reports whether each line says something that the other does not. A writer may put the same thing
// in other words, but a program does not.
func (c *contrast) diverges() bool { return c.reworded || c.askedMore && c.notedMore }

// sameButForSpeaker reports whether the lines differ only in names, and in what stands before the message.
func (c *contrast) sameButForSpeaker() bool { return c.agrees() && !c.askedMore && !c.notedMore }

// exact reports whether the lines differ in nothing but names.
func (c *contrast) exact() bool { return c.agrees() && c.within+c.askedOnly+c.notedOnly == 0 }

// likeness runs from 0 to 1, for lines that agree. Each name that differs costs as much as perName words.
func (c *contrast) likeness(perName float64) float64 {
	shared := float64(c.shared)
	lacking := missingCost*float64(c.within+c.notedOnly) + float64(c.askedOnly)/2 + perName*float64(len(c.names))
	return math.Pow(shared/(shared+lacking), likenessPower)
}

func (q *query) contrast(askedLine, notedLine string) *contrast {
	asked, noted := output.Fields(q.analyzer, askedLine), output.Fields(q.analyzer, notedLine)
	c := &contrast{isSentence: min(countWords(asked), countWords(noted)) >= sentenceWords}
	nextAsked, nextNoted, said := 0, 0, []string{}
	for i, j := range common(asked, noted) {
		c.reworded = c.reworded || isOtherOutcome(said, asked[nextAsked:i], noted[nextNoted:j])
		c.addGap(asked[nextAsked:i], noted[nextNoted:j], c.shared == 0, false)
		if nextAsked, nextNoted = i+1, j+1; asked[i].Kind != output.Filler && asked[i].Kind != output.Number {
			c.shared++
		}
		said = append(said, asked[i].Key)
	}
	c.reworded = c.reworded || isOtherOutcome(said, asked[nextAsked:], noted[nextNoted:])
	c.addGap(asked[nextAsked:], noted[nextNoted:], false, true)
	c.generic = terms.IsSystemError(strings.Join(said, " "))
	return c
}

// common yields the places of a longest common subsequence, in which a name may stand for another.
func common(a, b []output.Field) func(yield func(i, j int) bool) {
	width := len(b) + 1
	longest := make([]uint16, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			at := i*width + j
			if longest[at] = max(longest[at+1], longest[at+width]); a[i].Key == b[j].Key {
				longest[at] = longest[at+width+1] + 1
			}
		}
	}
	return func(yield func(i, j int) bool) {
		for i, j := 0, 0; i < len(a) && j < len(b); {
			switch at := i*width + j; {
			case a[i].Key == b[j].Key:
				if !yield(i, j) {
					return
				}
				i, j = i+1, j+1
			case longest[at+width] >= longest[at+1]:
				i++
			default:
				j++
			}
		}
	}
}

// addGap accounts for what stands between two shared fields. At the start of the lines, that is
// only who spoke; at their end, it is the reason.
func (c *contrast) addGap(asked, noted []output.Field, first, last bool) {
	has := func(fields []output.Field, kind output.Kind) bool {
		return slices.ContainsFunc(fields, func(f output.Field) bool { return f.Kind == kind })
	}
	c.reworded = c.reworded || has(asked, output.Reason) && has(noted, output.Reason)
	negated := func(fields []output.Field) bool {
		return slices.ContainsFunc(fields, func(f output.Field) bool { return f.Key == "not" })
	}
	c.reworded = c.reworded || !first && !last && negated(asked) != negated(noted)
	c.reworded = c.reworded || last && slices.ContainsFunc(noted, output.Field.IsBadState)
	// Names are paired from the side of the shared words.
	for len(asked) > 0 && len(noted) > 0 {
		i, j := 0, 0
		if first || !canRename(asked[0], noted[0]) {
			i, j = len(asked)-1, len(noted)-1
		}
		a, n := asked[i], noted[j]
		if !canRename(a, n) {
			break
		}
		c.reworded = c.reworded || !first && n.Kind != output.Unknown && (a.IsBadState() || n.IsBadState())
		if n.Kind != output.Unknown && (!a.Temporary() || !n.Temporary()) {
			c.names = append(c.names, renaming{a, n})
		}
		asked, noted = slices.Delete(slices.Clone(asked), i, i+1), slices.Delete(slices.Clone(noted), j, j+1)
	}
	askedWords, notedWords := countWords(asked), countWords(noted)
	c.reworded = c.reworded || !first && askedWords > 0 && notedWords > 0
	c.askedMore, c.notedMore = c.askedMore || !first && askedWords > 0, c.notedMore || !first && notedWords > 0
	if first || last {
		c.askedOnly, c.notedOnly = c.askedOnly+askedWords, c.notedOnly+notedWords
	} else {
		c.within += askedWords + notedWords
	}
}

// isOtherOutcome reports whether the lines, after the words that they have shared so far, differ in what
// happened: status=203/EXEC, result 'timeout'. Such a value looks like a name, and is none.
func isOtherOutcome(shared []string, asked, noted []output.Field) bool {
	if len(shared) == 0 || len(asked) == 0 || len(noted) == 0 || noted[0].Kind == output.Unknown {
		return false
	}
	return slices.Contains([]string{"code", "reason", "result", "signal", "state", "status"}, shared[len(shared)-1]) &&
		asked[0].Kind == output.Name && noted[0].Kind == output.Name
}

func canRename(asked, noted output.Field) bool {
	isName := func(f output.Field) bool {
		return f.Kind == output.Name || f.Kind == output.Place || f.Kind == output.Number || f.Kind == output.Unknown
	}
	switch {
	case noted.Kind == output.Unknown:
		return true
	case asked.Kind == output.Reason || noted.Kind == output.Reason:
		return false
	case asked.Kind == output.Number || noted.Kind == output.Number:
		return isName(asked) && isName(noted)
	case asked.Kind == output.Filler || noted.Kind == output.Filler:
		return false
	}
	return isName(asked) || isName(noted) || asked.Slot && noted.Slot
}

func countWords(fields []output.Field) (count int) {
	for _, f := range fields {
		if f.Kind == output.Word || f.Kind == output.Reason {
			count++
		}
	}
	return count
}
