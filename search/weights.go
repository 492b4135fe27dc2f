package search

import "fieldnotes/internal/terms"

// The ranking's constants. docs/ranking.md explains them; `make eval` measures a change.
var (
	k1 = 3.0
	b  = 0.9

	titleWeight   = 5.0
	summaryWeight = 2.0
	tagWeight     = 3.0
	headWeight    = 0.3

	partFactor     = 1.0
	mixedFactor    = 0.5
	numberFactor   = 0.5
	volatileFactor = 0.05
	charFactor     = 1.0

	infixStrength       = 0.3
	onlyVariantStrength = 0.8

	imaginedDocs = 20.0
	commonShare  = 0.5

	strongFrequency         = 4.0
	roughLineWeight float32 = 3
	postingsBudget          = 50_000
	maxLists                = 2000
	minorFactor             = 0.9
)

const minDepth = 100

// depthFor is how many candidates are scored from their text to return limit hits.
func depthFor(limit int) int { return max(minDepth, limit) }

func factorOf(token terms.Token, volatile bool) float64 {
	switch {
	case volatile:
		return volatileFactor
	case token.Shape == terms.Number:
		return numberFactor
	case token.Shape == terms.Mixed, token.Shape == terms.Hex:
		return mixedFactor
	case token.Shape == terms.Char:
		return charFactor
	}
	return 1
}

// saturate is BM25's curve: the tenth use of a word adds less than the second.
func saturate(frequency float64) float64 { return frequency * (k1 + 1) / (frequency + k1) }

// lengthNorm discounts a text by its length relative to the average.
func lengthNorm(relative float64) float64 { return 1 - b + b*relative }
