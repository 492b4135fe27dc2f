package importer

import (
	"maps"
	"slices"
)

// wordsPerPage keeps a page quick to rewrite after an edit, and the pages few.
const wordsPerPage = 1024

// applyCounts adds counts to the vocabulary and the totals, or with sign -1 takes them away.
// Sorted, so that each B-tree page is visited once.
func (w *writer) applyCounts(c *counts, sign int) error {
	w.totals.Docs += int64(sign * c.docs)
	w.totals.Notes += int64(sign * c.notes)
	w.totals.Words += int64(sign * c.length)
	for _, term := range slices.Sorted(maps.Keys(c.terms)) {
		err := w.exec(`INSERT INTO terms VALUES (?, ?) ON CONFLICT DO UPDATE SET docs = docs + excluded.docs`, term, sign*c.terms[term])
		if err == nil && sign < 0 {
			err = w.exec(`DELETE FROM terms WHERE term = ? AND docs = 0`, term)
		}
		if err != nil {
			return err
		}
	}
	if sign < 0 {
		return w.removeWords(c.words)
	}
	return w.addWords(c.words)
}

func (w *writer) addWords(uses map[string]int) error {
	const lastID = `SELECT coalesce(max(id), 0) FROM words`
	var before, after int64
	if err := w.tx.Get(&before, lastID); err != nil {
		return err
	}
	for _, word := range slices.Sorted(maps.Keys(uses)) {
		if err := w.exec(`INSERT INTO words (word, uses) VALUES (?, ?) ON CONFLICT (word) DO UPDATE SET uses = uses + excluded.uses`, word, uses[word]); err != nil {
			return err
		}
	}
	err := w.tx.Get(&after, lastID)
	for page := before / wordsPerPage; after > before && page <= after/wordsPerPage; page++ {
		w.wordPages[page] = true
	}
	return err
}

func (w *writer) removeWords(uses map[string]int) error {
	const drop = `DELETE FROM words WHERE word = ? AND uses = 0 RETURNING id`
	for _, word := range slices.Sorted(maps.Keys(uses)) {
		if err := w.exec(`UPDATE words SET uses = uses - ? WHERE word = ?`, uses[word], word); err != nil {
			return err
		}
		var dropped []int64
		if err := w.tx.Select(&dropped, drop, word); err != nil {
			return err
		}
		for _, id := range dropped {
			w.wordPages[id/wordsPerPage] = true
		}
	}
	return nil
}

func (w *writer) rewriteWordPages() error {
	for _, page := range slices.Sorted(maps.Keys(w.wordPages)) {
		if err := w.exec(`DELETE FROM word_pages WHERE page = ?`, page); err != nil {
			return err
		}
		err := w.exec(`INSERT INTO word_pages SELECT ?, sum(word GLOB '*[^0-9.]*') = 0, group_concat(word, char(10))
			FROM words WHERE id BETWEEN ? AND ? HAVING count(*) > 0`,
			page, page*wordsPerPage, (page+1)*wordsPerPage-1)
		if err != nil {
			return err
		}
	}
	return nil
}
