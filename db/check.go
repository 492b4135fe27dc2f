package db

import (
	"context"

	"fieldnotes/internal/index"
)

// Check reads the whole index, and returns an error that matches ErrDamaged if any part of it
// is wrong, or if Open had to start it afresh. It takes time in proportion to the index's size.
func (ix *Index) Check(ctx context.Context) error {
	if damage := ix.damage; damage != nil {
		ix.damage = nil
		return damage
	}
	return index.Read(ctx, ix, func(tx index.Tx) error {
		var verdict string
		if err := tx.Get(&verdict, `PRAGMA integrity_check(1)`); err != nil {
			return err
		}
		if verdict != "ok" {
			return index.Damaged("%s", verdict)
		}
		if err := checkCounts(tx); err != nil {
			return err
		}
		return checkTexts(tx)
	})
}

// checkCounts compares the tables that repeat each other.
func checkCounts(tx index.Tx) error {
	totals, err := tx.Totals()
	if err != nil {
		return err
	}
	const posted = `CREATE VIRTUAL TABLE IF NOT EXISTS temp.posted USING fts5vocab(main, postings, row)`
	if err := tx.Exec(posted); err != nil {
		return err
	}
	var agree bool
	err = tx.Get(&agree, `SELECT
		(SELECT count(*) FROM docs JOIN texts USING (doc) JOIN files ON key = file) = ?1
		AND (SELECT count(*) FROM docs) = ?1
		AND (SELECT count(*) FROM posted CROSS JOIN terms USING (term) WHERE posted.doc = terms.docs) = (SELECT count(*) FROM terms)
		AND (SELECT total(length(word) + 1) FROM words) = (SELECT total(length(words) + 1) FROM word_pages)`, totals.Docs)
	if err == nil && !agree {
		return index.Damaged("its tables disagree")
	}
	return err
}

func checkTexts(tx index.Tx) error {
	rows, err := tx.Query(index.SelectContent)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if _, err := index.ScanContent(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
