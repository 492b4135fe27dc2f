package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"fieldnotes/internal/index"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/terms"
)

const (
	// maxVariants is how many longer words a word of the query may stand for.
	maxVariants = 24
	// shortestWord is the fewest characters that are looked for inside other words, or as a typo.
	shortestWord = 3
)

// lookUpTerms learns how common the query's terms are, and for a short query, which other words
// of the store it may mean.
func (s *searcher) lookUpTerms() error {
	q := s.query
	texts := make([]string, 0, len(q.terms))
	for i := range q.terms {
		if q.terms[i].count > 0 {
			texts = append(texts, q.terms[i].text)
		}
	}
	counts, err := s.docCounts(texts)
	if err != nil {
		return err
	}
	for i := range q.terms {
		q.terms[i].docs = counts[q.terms[i].text]
	}
	for _, word := range q.words {
		if err := s.addVariants(word.Word); err != nil {
			return err
		}
	}
	q.weigh()
	q.analyzer.Focus()
	return nil
}

func (s *searcher) docCounts(texts []string) (map[string]int, error) {
	counts := make(map[string]int, len(texts))
	rows, err := s.tx.Query(`SELECT term, docs FROM json_each(?) CROSS JOIN terms ON term = value`, index.List(texts))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var term string
		var docs int
		if err := rows.Scan(&term, &docs); err != nil {
			return nil, err
		}
		counts[term] = docs
	}
	return counts, rows.Err()
}

func (s *searcher) addVariants(word *terms.Word) error {
	q := s.query
	t := &q.terms[word.Term]
	length := utf8.RuneCountInString(word.Text)
	if !t.telling || t.variants != nil || length < shortestWord || word.Shape == terms.Char || word.Shape == terms.Pair {
		return nil
	}
	stems, err := s.stemsOfWords(word.Text, strings.Contains)
	if err != nil {
		return err
	}
	typo := len(stems) == 0 && t.docs == 0 && word.Shape == terms.Letters && !q.phrase
	if typo {
		if stems, err = s.stemsOfTypos(word.Text); err != nil {
			return err
		}
	}
	stems = slices.DeleteFunc(stems, func(stem string) bool { return stem == t.text })
	stems = stems[:min(len(stems), maxVariants)]
	counts, err := s.docCounts(stems)
	for _, stem := range stems {
		v := variant{of: word.Term, text: stem, docs: counts[stem], strength: infixStrength, typo: typo}
		if t.docs == 0 {
			v.strength = onlyVariantStrength
		}
		id := q.analyzer.Intern(stem)
		for len(q.variants) <= int(id) {
			q.variants = append(q.variants, nil)
		}
		t.variants, q.variants[id] = append(t.variants, v), append(q.variants[id], v)
	}
	return err
}

// vocabulary returns the pages of the store's words, one a line, in which a word like this could be.
func (s *searcher) vocabulary(like string) (pages []string, err error) {
	numbers := strings.Trim(like, "0123456789.") == ""
	if pages = s.wordPages[numbers]; pages == nil {
		err = s.tx.Select(&pages, `SELECT words FROM word_pages WHERE ? OR NOT only_numbers`, numbers)
		s.wordPages[numbers] = pages
	}
	return pages, err
}

// stemsOfWords returns the terms of the store's words that hold part in the way that fits
// asks, shortest first.
func (s *searcher) stemsOfWords(part string, fits func(word, part string) bool) ([]string, error) {
	pages, err := s.vocabulary(part)
	words, known := s.holding[part]
	for i := 0; i < len(pages) && !known; i++ {
		page := pages[i]
		for at := strings.Index(page, part); at >= 0; at = strings.Index(page, part) {
			rest, after, _ := strings.Cut(page[at:], "\n")
			words, page = append(words, page[strings.LastIndexByte(page[:at], '\n')+1:at+len(rest)]), after
		}
	}
	s.holding[part] = words
	return stemsOf(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !fits(word, part) })), err
}

func (s *searcher) stemsOfTypos(typed string) ([]string, error) {
	pages, err := s.vocabulary(typed)
	var words []string
	for _, page := range pages {
		for word := range strings.SplitSeq(page, "\n") {
			if gap := len(word) - len(typed); gap >= -utf8.UTFMax && gap <= utf8.UTFMax && plain.OneEditApart(word, typed) && isLikelySlip(word, typed) {
				words = append(words, word)
			}
		}
	}
	return stemsOf(words), err
}

// isLikelySlip lets a shortest word only lack a letter or swap two: any other slip makes a different word.
func isLikelySlip(word, typed string) bool {
	letters := func(text string) []rune { return slices.Sorted(slices.Values([]rune(text))) }
	return max(utf8.RuneCountInString(word), utf8.RuneCountInString(typed)) > shortestWord || slices.Equal(letters(word), letters(typed))
}

// maxStems is more than any caller can use; it spares stemming half of the vocabulary.
const maxStems = 128

func stemsOf(words []string) []string {
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	var stems []string
	for _, word := range words {
		if stem := terms.Stem(word); !slices.Contains(stems, stem) {
			if stems = append(stems, stem); len(stems) == maxStems {
				break
			}
		}
	}
	return stems
}
