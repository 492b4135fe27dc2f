package search

import (
	"slices"
	"strings"

	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/terms"
)

// stance is how a document stands to the query's failure.
type stance struct {
	*match
	// key is the pair of lines that speaks most for it.
	key     pairing
	differs []Difference
	// renamed counts the differences that are not minor.
	renamed int
	// doubt is what rules out confidence. restsOnName says that a differing name does.
	doubt       string
	restsOnName bool
}

// sharesFailure reports whether both documents quote, as their failure, the same failing line of the query.
func (s stance) sharesFailure(other stance) bool {
	isMain := s.key.contrast.agrees() && s.key.asked >= mainFailure
	return isMain && slices.ContainsFunc(other.same, func(p pairing) bool {
		return p.queryLine == s.key.queryLine && p.contrast.agrees() && p.noted >= twinShare*s.key.noted
	})
}

// preferExact puts the second match first if both quote the query's failure, and only the second word for word. The
// first may be ahead by no more than a host's name that is spelt alike.
func (q *query) preferExact(ranked []*match) {
	if len(ranked) < 2 {
		return
	}
	first, second := q.stanceOf(ranked[0]), q.stanceOf(ranked[1])
	isCloser := second.key.contrast.exact() && !first.key.contrast.exact() && second.doubt == "" && second.renamed <= first.renamed+1
	if isCloser && first.sharesFailure(second) && first.key.queryLine == second.key.queryLine && first.doc.row.Minor() == second.doc.row.Minor() {
		first.score, second.score = second.score, first.score
		ranked[0], ranked[1] = ranked[1], ranked[0]
	}
}

func (q *query) stanceOf(m *match) stance {
	s := stance{match: m, key: m.best}
	if len(m.same) > 0 {
		s.key = m.same[0]
	}
	specific := s.key.specific
	for _, p := range m.same[min(1, len(m.same)):] {
		if p.contrast.agrees() && p.stake() >= supportShare*s.key.stake() {
			specific += p.specific
		}
	}
	// "error: exit status 1" is the same line in a thousand faults.
	exact := s.key.contrast.exact()
	telling := specific > 1 || specific == 1 && exact && (m.covered > mostOfQuery || s.key.stake() > mainFailure)
	switch {
	case m.typo:
		s.doubt = "it rests on a guess at a typo"
	case !telling, s.key.contrast != nil && s.key.contrast.generic && (!exact || len(s.key.contrast.names) > 0):
		s.doubt = "the lines share only words that any failure prints"
	case s.isAside():
		s.doubt = "the line that they share does not name the failure"
	case output.OfOtherPrograms(s.key.askedMessage, s.key.message):
		s.restsOnName, s.doubt = true, "another program has logged the line that the note quotes"
	}
	for _, p := range m.same {
		answered := slices.ContainsFunc(m.same, func(other pairing) bool {
			return other.docLine == p.docLine && other.contrast.agrees() && other.alike > p.alike
		})
		if p.contrast == nil || answered || p.stake() < disputeShare*s.key.stake() {
			continue
		}
		if isSibling := p.otherFault || p.contrast.diverges() && p.isMessage(q); isSibling {
			s.restsOnName, s.doubt = false, "the note quotes a like line with another reason"
		} else if p.contrast.agrees() {
			s.addNames(q, p)
		}
	}
	return s
}

// isMessage tells a line that a program printed from a title or paragraph that someone wrote.
func (p *pairing) isMessage(q *query) bool {
	return p.isPrinted(q) && p.contrast.shared < paragraphWords && p.alike > siblingAlike
}

// isPrinted is false of a title, unless the query's line has the form of a program's message.
func (p *pairing) isPrinted(q *query) bool {
	return p.zone == inBody || strings.Contains(q.lines[p.queryLine].text, ": ")
}

// isAside reports whether the shared line merely came along with the output that the note quotes.
// A line that someone chose to quote is never an aside.
func (s *stance) isAside() bool {
	b := s.blocks.at(s.key.index)
	return s.key.inBlock() && b != nil && len(b.output.Lines) >= pastedLines && min(s.key.asked, s.key.noted) < asideWeight
}

func (s *stance) addNames(q *query, p pairing) {
	for _, r := range p.contrast.names {
		difference := Difference{Note: r.noted.Text, Query: r.asked.Text}
		if slices.Contains(s.differs, difference) || len(s.differs) == mostDifferences {
			continue
		}
		if s.differs = append(s.differs, difference); !r.minor() {
			s.renamed++
		}
		// What was done about one name says nothing about another, while a note may explain them all.
		barsRemedy := s.doc.IsFailure() && !r.minor()
		if s.doubt == "" && (barsRemedy || s.restsOn(q, r, terms.Fold(q.lines[p.queryLine].text))) {
			s.restsOnName = true
			s.doubt = "the note's own words rest on " + r.noted.Base() + ", and the query has " + r.asked.Base()
		}
	}
}
