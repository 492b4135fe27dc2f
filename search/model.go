package search

import (
	"math"

	"fieldnotes/internal/text/terms"
)

// The constants of the ranking. `make fit` measures a change.

// BM25F, for a query's words anywhere in a document.
const (
	k1 = 3.0
	b  = 0.8

	titleWeight   = 5.0
	summaryWeight = 2.0
	tagWeight     = 3.0
	headWeight    = 0.3

	// typicalLength, in words, stands in for the average note in a store that has none.
	typicalLength = 100
	// Other records are a sentence or two. They count as this many times the average note, or
	// their brevity alone would put them first.
	recordLength = 2.0
)

// What a term is worth, beside its rarity.
const (
	partFactor     = 0.7 // a word within a camelCase name
	functionFactor = 0.1
	volatileFactor = 0.05
	// impliedFactor is for "no space left" when the query says "disk full", on a line whose weight
	// as the failure is at least leastImplying.
	impliedFactor = 0.5
	leastImplying = 0.5
	// impliedShare is how much of such a phrase a document must have to be a hit by it alone.
	impliedShare = 0.75

	infixStrength       = 0.3 // REFUSED in ECONNREFUSED, when it is a word of the store too
	onlyVariantStrength = 0.8 // and when it is not

	rarityPower = 1.2
	// imaginedDocs pad the store, so that one note still tells "spool" from "error" and "the".
	imaginedDocs = 20.0
)

// model holds the weights that `make fit` finds.
type model struct {
	// shares weigh the evidence, each kind of which runs from 0 to 1, into a score.
	shares evidence
	// signs weigh what is known of the first hit into the log odds that it is right.
	signs signs
}

var fitted = model{
	shares: evidence{
		sameFailure: 6.0, sameLine: 8.0, quotationCovered: 5.8, failureCovered: 3.8, linesCovered: 5.6,
		titleCovered: 5.0, overlap: 3.3,
	},
	signs: signs{
		always: -4.3, quotationShare: 1.5, failureShare: 1.4,
		sameMessage: -2.6, messageShare: 0.8, otherNames: -5.0, specificWords: 2.7, namesNotedFault: 2.9,
		otherFailureSeen: -1.2, messageLead: 3.6,
		lineShare: 4.1, wordsLead: 4.6,
	},
}

// What labelled data cannot tell.
const (
	literalShare  = 3.0 // the query, of several words, occurs as written
	spellingShare = 0.3 // its one word does
	minorFactor   = 0.9 // the document is retired, or is not a note

	// The log odds from which the first hit is confident, and close.
	confidenceBar = 1.6
	closeBar      = -0.5
	// manySpecificWords are as many as two lines need to share.
	manySpecificWords = 7
	// A line of at least this weight is a main line of its text's failure.
	mainFailure = 0.5
	// Against the pair of lines that speaks most for a hit, another pair must have this much at stake
	// to support it, or to dispute it. Another note's line must weigh this much to be its twin.
	supportShare, disputeShare, twinShare = 0.1, 0.5, 0.25
	// One telling word is enough if the hit has this share of the query's terms.
	mostOfQuery = 0.3
	// Reworded lines are siblings if they are this alike, and shorter than a paragraph.
	siblingAlike, paragraphWords = 0.4, 30
)

// Line against line.
const (
	// likenessPower makes "nearly the same line" count far more than "similar".
	likenessPower = 4.0
	// siblingFactor is for lines that differ in a word: in a long line, one hardly dents the likeness.
	siblingFactor = 0.6
	// qualifierSize is what org or apache in org.apache.hadoop adds, against a word of the message.
	qualifierSize = 0.1
	// valueCost is what a differing value (user=bob, /a/path) costs, against a differing word.
	valueCost = 0.1
	// nameCost is the same for a whole name, once the lines are known to agree.
	nameCost = 0.25
	// A word of the note's line that the paste lacks costs double: notes quote what matters.
	missingCost = 2.0
	// asideFactor is what a line counts that a note quotes beside its failure, such as a stack frame.
	asideFactor = 0.2
	// A block of pastedLines lines or more was pasted, not picked. A line of it is an aside if its
	// weight as the failure is below asideWeight.
	pastedLines, asideWeight = 4, 0.1
	// nameSlack is how many letters a package may have beside the name of what it provides.
	nameSlack = 3
	// A line of sentenceWords plain words is a message of its own.
	sentenceWords = 3
	// Pairs of lines less alike than leastAlike are not the same message, nor siblings.
	leastAlike = 0.3
	// mostCompared is how many pairs of lines of one document are compared word by word.
	mostCompared = 16
	// mostQuotations is how many messages within one line are.
	mostQuotations  = 4
	mostDifferences = 8
	// fullEvidence is the overlap at which a line is two thirds as convincing as a line can be.
	fullEvidence = 2.0
	// pairingBudget is the effort, in terms looked at, that one text may cost before it is hurried.
	pairingBudget = 1_000_000
	// A term on more than commonLines lines of the query pairs only those whose weight as the
	// failure is leastFailure or more.
	commonLines, leastFailure = 8, 0.02
	// A term is distinctive if at most distinctiveLines lines of the query have it.
	distinctiveLines = 4
)

// The first stage.
const (
	// minDepth is how many candidates are scored from their text, unless more hits are wanted.
	minDepth       = 40
	postingsBudget = 12_000
	leastLists     = 2
	maxLists       = 500
	// strongFrequency stands in for the frequency of a term with a strong posting.
	strongFrequency = 4.0
	// roughLineShare is the weight of the best query line, against 1 for the whole query.
	roughLineShare = 2
	// A term on more lines of the query than this does not help to pick the best one.
	everyLine = 200
)

func depthFor(limit int) int { return max(minDepth, limit) }

// rarity is a term's inverse document frequency, scaled so that the rarest term has 1.
func rarity(commonness terms.Commonness, docs, total float64) float64 {
	total += imaginedDocs
	idf := func(docs float64) float64 { return math.Log(1 + (total-docs+0.5)/(docs+0.5)) }
	docs, factor := max(docs, 1), 1.0
	switch commonness {
	case terms.Function:
		docs, factor = max(docs+imaginedDocs, total/2), functionFactor
	case terms.Routine:
		docs += imaginedDocs / 4
	case terms.Specific:
	}
	return factor * math.Pow(idf(min(docs, total))/idf(1), rarityPower)
}

// saturate is BM25's curve: the tenth use of a word adds less than the second.
func saturate(frequency, k float64) float64 { return frequency * (k + 1) / (frequency + k) }

// lengthNorm discounts a text by its length relative to the average.
func lengthNorm(relative float64) float64 { return 1 - b + b*relative }
