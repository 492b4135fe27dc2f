package search

import (
	"math"
	"slices"
)

// sign is something known of the first hit that bears on whether it is right. Each runs from 0 to 1.
type sign int

const (
	always         sign = iota
	quotationShare      // how much the query has of the failure that the note quotes
	failureShare        // how much the note quotes of the query's failure

	// These count when a line of the hit and a line of the query are the same message.
	sameMessage
	messageShare     // how much of the two lines that message is
	otherNames       // the share of it that is names which differ
	specificWords    // how many telling words they share
	namesNotedFault  // how far the line names the failure in the note
	otherFailureSeen // the query has a graver line than any that the hit quotes
	messageLead      // how far the hit is ahead of its best rival

	// These count when there is only the likeness of words.
	lineShare // how much the note has of the words of one query line
	wordsLead // as messageLead
	signCount
)

type signs [signCount]float64

// judgement says whether the first hit can be relied on, and why.
type judgement struct {
	confident, close        bool
	signs                   signs
	resemblance, lead, odds float64
	// doubt is what rules out confidence, if anything does.
	doubt string
	// matched is the line of the query that speaks most for the hit.
	matched string
	differs []Difference
	also    []string
}

func (model *model) judge(q *query, ranked []*match) judgement {
	j := judgement{differs: []Difference{}, also: []string{}}
	if len(ranked) == 0 {
		return j
	}
	// Notes on the same failure bear each other out, so the lead is that over the first other one.
	first, also := q.stanceOf(ranked[0]), []string{}
	j.lead = 1
	for _, m := range ranked[1:] {
		other := q.stanceOf(m)
		if !first.sharesFailure(other) {
			j.lead = 1 - m.score/first.score
			break
		}
		asClose := other.renamed <= first.renamed && other.doubt == ""
		if asClose && m.doc.ID != first.doc.ID && !slices.Contains(also, m.doc.ID) {
			also = append(also, m.doc.ID)
		}
	}
	j.signs, j.doubt, j.differs = q.signsOf(first, j.lead), first.doubt, append(j.differs, first.differs...)
	j.resemblance = max(first.key.alike, first.lineCovered/2)
	if first.key.overlap > 0 {
		j.matched = q.lines[first.key.queryLine].text
	}
	j.odds = dot(model.signs[:], j.signs[:])
	if j.confident = j.odds >= confidenceBar && j.doubt == ""; j.confident {
		j.also = also
	}
	// A note on the same message with another name may still help a person.
	j.close = !j.confident && j.odds >= closeBar && (j.doubt == "" || first.restsOnName)
	return j
}

func (q *query) signsOf(s stance, lead float64) (v signs) {
	failure, quoted, wordForWord, gravestQuoted := 0.01, 0.0, 0.0, 0.0
	for _, line := range q.lines {
		failure += line.failure
	}
	for _, p := range s.same {
		if quoted += p.asked * p.agreement(); p.contrast.agrees() {
			gravestQuoted = max(gravestQuoted, p.asked)
		}
		if p.contrast.sameButForSpeaker() {
			wordForWord += p.asked
		}
	}
	v[always] = 1
	v[quotationShare] = s.evidence[quotationCovered]
	v[failureShare] = quoted / failure
	// In a store of few notes any hit leads by far, since its rivals have yet to be written.
	rivalsWritten := q.docs / (q.docs + imaginedDocs/2)
	if s.key.contrast.agrees() {
		v[sameMessage] = 1
		v[specificWords] = min(1, math.Log1p(float64(s.key.specific))/math.Log1p(manySpecificWords))
		v[namesNotedFault] = math.Sqrt(s.key.noted)
		v[otherFailureSeen] = q.alarm * (1 - math.Sqrt(gravestQuoted))
		v[messageShare] = s.key.agreement()
		v[otherNames] = float64(s.renamed) / float64(s.renamed+s.key.contrast.shared)
		// No such rival could do better on the share of the failure that the hit quotes word for word.
		v[messageLead] = math.Sqrt(lead) * (rivalsWritten + (1-rivalsWritten)*math.Sqrt(wordForWord/failure))
	} else {
		v[lineShare] = s.lineCovered
		v[wordsLead] = math.Sqrt(lead) * rivalsWritten
	}
	return v
}
