package search

import (
	"math"
	"slices"
	"strings"

	"fieldnotes/internal/text/output"
	"fieldnotes/internal/text/terms"
)

// verdicts are what people have said of notes and the query's failure: "this is that note", or "this is not".
// The latest are first.
type verdicts []verdict

type verdict struct {
	// store is "" for a note of either store, and section for a whole note.
	id, store, section string
	confirmed          bool
}

func (v verdict) concerns(doc *document) bool {
	return doc.IsNote() && doc.ID == v.id && (v.store == "" || v.store == doc.Store) &&
		(v.section == "" || v.section == output.SectionMark(doc.Title))
}

// latestOn returns the place of the verdict that holds for a match, or -1.
func (vs verdicts) latestOn(m *match) int {
	return slices.IndexFunc(vs, func(v verdict) bool { return v.concerns(m.doc) })
}

func (vs verdicts) say(confirmed bool, m *match) bool {
	at := vs.latestOn(m)
	return at >= 0 && vs[at].confirmed == confirmed
}

// against returns the rejections that no later confirmation has overruled.
func (vs verdicts) against() (rejected []Verdict) {
	for i, v := range vs {
		if !v.confirmed && !slices.Contains(vs[:i], verdict{v.id, v.store, v.section, true}) {
			rejected = append(rejected, Verdict{ID: v.id, Section: v.section, Store: v.store})
		}
	}
	return rejected
}

// verdicts adds to the caller's those that notes hold in their frontmatter, found by the failure's fingerprint.
func (s *searcher) verdicts(request Query) (vs verdicts, err error) {
	for _, given := range request.Verdicts {
		vs = append(vs, verdict{given.ID, given.Store, output.SectionMark(given.Section), given.Confirmed})
	}
	fingerprints := s.query.output.Fingerprints()
	if len(fingerprints) == 0 {
		return vs, nil
	}
	var quoted []string
	for _, fingerprint := range fingerprints {
		quoted = append(quoted, quote(terms.Stem(fingerprint)))
	}
	rows, err := s.matching(strings.Join(quoted, " OR "))
	for _, row := range rows {
		doc, err := s.load(row)
		if err != nil {
			return nil, err
		}
		lines := strings.Split(doc.Text, "\n")
		for _, v := range output.VerdictsIn(lines[:min(len(lines), doc.HeadLines)]) {
			if slices.Contains(fingerprints, v.Fingerprint) {
				vs = append(vs, verdict{doc.ID, doc.Store, v.Section, v.Confirmed})
			}
		}
	}
	return vs, err
}

// addConfirmed reads the confirmed notes that the query's words have not found.
func (s *searcher) addConfirmed(vs verdicts, ranked []*match) ([]*match, error) {
	for _, v := range vs {
		if !v.confirmed || slices.ContainsFunc(ranked, func(m *match) bool { return v.concerns(m.doc) }) {
			continue
		}
		rows, err := s.docsWhere("id = ?", v.id)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			doc, err := s.load(row)
			if err != nil {
				return nil, err
			}
			if v.concerns(doc) && (s.allowed == nil || s.allowed[row.Serial()]) {
				ranked = append(ranked, newScorer(s.query).score(doc, false))
			}
		}
	}
	return ranked, nil
}

// decide judges the ranked matches, and puts first the one that the judgement is about. The note that was
// confirmed last is sure. Rejected ones come right after the first, where a wrong verdict is seen.
// A kept failure never stands in the way of a sure note.
func (model *model) decide(q *query, vs verdicts, ranked []*match) ([]*match, judgement) {
	rejected, others := split(ranked, func(m *match) bool { return vs.say(false, m) })
	if confirmed, rest := split(others, func(m *match) bool { return vs.say(true, m) }); len(confirmed) > 0 {
		slices.SortStableFunc(confirmed, func(a, b *match) int { return vs.latestOn(a) - vs.latestOn(b) })
		j := model.judge(q, confirmed[:1])
		j.confident, j.close, j.doubt, j.odds = true, false, "", math.Inf(1)
		return slices.Concat(confirmed[:1], rejected, confirmed[1:], rest), j
	}
	q.preferExact(others)
	kept, written := split(others, func(m *match) bool { return m.doc.IsFailure() })
	j := model.judge(q, written)
	switch {
	case len(kept) == 0 || others[0] != kept[0]:
	case j.confident:
		others = slices.Concat(written[:1], slices.DeleteFunc(others, func(m *match) bool { return m == written[0] }))
	default:
		j = model.judge(q, kept)
	}
	return slices.Insert(others, min(1, len(others)), rejected...), j
}

func split(matches []*match, picks func(*match) bool) (picked, rest []*match) {
	for _, m := range matches {
		if picks(m) {
			picked = append(picked, m)
		} else {
			rest = append(rest, m)
		}
	}
	return picked, rest
}
