package importer

import (
	"errors"
	"io/fs"
	"slices"

	"fieldnotes/internal/index"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/terms"
)

// writer applies changes to the index within one transaction. Its statements per file touch one
// row each and never say OR REPLACE: anything more opens a savepoint, at which FTS5 flushes.
type writer struct {
	tx      index.Tx
	serial  int64
	totals  index.Totals
	digests digests
	// outdated documents are deleted last and in order: FTS5 flushes whenever a row id falls.
	outdated  []index.Doc
	wordPages map[int64]bool // to be rewritten
	touched   bool
	report    Report
	problems  []Problem
}

func newWriter(tx index.Tx) (*writer, error) {
	w := &writer{tx: tx, wordPages: map[int64]bool{}}
	var last index.Doc
	if err := tx.Exec(`PRAGMA cache_size = -6144`); err != nil {
		return nil, err
	}
	if err := tx.Get(&last, `SELECT coalesce(max(doc), 0) FROM docs`); err != nil {
		return nil, err
	}
	var err error
	w.serial = last.Serial()
	w.totals, err = tx.Totals()
	return w, err
}

func (w *writer) exec(query string, args ...any) error {
	w.touched = true
	return w.tx.Exec(query, args...)
}

func (w *writer) write(batch *parsedBatch) error {
	for i := range batch.files {
		if err := w.writeFile(&batch.files[i]); err != nil {
			return err
		}
	}
	if batch.counts == nil {
		return nil
	}
	return w.applyCounts(batch.counts, +1)
}

func (w *writer) writeFile(p *parsedFile) error {
	stamp := p.stamp
	if p.recent || p.unfinished {
		stamp = untrusted
	}
	count := func(files *int) {
		if !p.counted {
			*files++
		}
	}
	switch {
	case errors.Is(p.err, fs.ErrNotExist) && p.old != nil:
		return w.removeFile(p.old)
	case errors.Is(p.err, fs.ErrNotExist):
		return nil
	case p.err != nil: // its stamp stays different, so the next Sync tries again
		w.problems = append(w.problems, unreadable(p.path, p.err))
		return nil //nolint:nilerr // reported as a problem
	case p.unchanged():
		count(&w.report.Unchanged)
		if stamp == p.old.Stamp {
			return nil
		}
		w.digests.remove(p.key, p.old.Stamp)
		w.digests.add(p.key, stamp)
		return w.exec(`UPDATE files SET stamp = ? WHERE key = ?`, stamp, p.key)
	case p.old != nil:
		count(&w.report.Updated)
		if err := w.retire(p.old, p.grown); err != nil {
			return err
		}
	default:
		count(&w.report.Added)
	}
	w.digests.add(p.key, stamp)
	for i := range p.docs {
		if err := w.insertDoc(p.key, &p.docs[i]); err != nil {
			return err
		}
	}
	return w.exec(`INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, p.key, p.path, stamp, p.hash, p.length, p.problem.Message, p.problem.Line, p.skipped)
}

func (w *writer) insertDoc(file int64, d *parsedDoc) error {
	w.serial++
	c := &d.content
	doc := int64(index.NewDoc(w.serial, c.ID, d.length, d.Retired || d.Kind != records.Note))
	labels := index.AreaLabel(terms.Fold(d.Area))
	for _, tag := range d.Tags {
		labels += index.TagLabel(terms.Fold(tag))
	}
	err := w.exec(`INSERT INTO docs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		doc, file, c.ID, d.Kind, d.Type, d.Area, d.Status, d.Date, d.SortDate(), labels, c.Tags, d.Title, c.Summary,
		d.Section, c.LinesBefore, c.Store)
	if err == nil {
		err = w.exec(`INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?)`,
			doc, c.Sum(), c.Line, c.HeadLines, d.Fix, c.Attached, c.Text)
	}
	if err != nil {
		return err
	}
	return w.exec(`INSERT INTO postings (rowid, terms) VALUES (?, ?)`, doc, d.postings)
}

func (w *writer) removeFile(old *storedFile) error {
	w.report.Removed++
	return w.retire(old, false)
}

// retire deletes a file's row and queues its documents for deletion, unless they are kept.
func (w *writer) retire(old *storedFile, keepDocs bool) error {
	w.digests.remove(old.Key, old.Stamp)
	if err := w.exec(`DELETE FROM files WHERE key = ?`, old.Key); err != nil || keepDocs {
		return err
	}
	var docs []index.Doc
	err := w.tx.Select(&docs, `SELECT doc FROM docs WHERE file = ?`, old.Key)
	w.outdated = append(w.outdated, docs...)
	return err
}

func (w *writer) deleteOutdated() error {
	slices.Sort(w.outdated)
	t := newTally()
	for i, doc := range w.outdated {
		content, err := index.ScanContent(w.tx.QueryRow(index.SelectContent+` WHERE doc = ?`, doc))
		if err != nil {
			return err
		}
		postings, _ := t.add(content)
		err = w.exec(`INSERT INTO postings (postings, rowid, terms) VALUES ('delete', ?, ?)`, doc, postings)
		if err == nil {
			err = w.exec(`DELETE FROM docs WHERE doc = ?`, doc)
		}
		if err == nil {
			err = w.exec(`DELETE FROM texts WHERE doc = ?`, doc)
		}
		if err == nil && (t.full() || i == len(w.outdated)-1) {
			err, t = w.applyCounts(t.counts(), -1), newTally()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// finish completes the import. If nothing changed it writes nothing, so that a file which
// stays unreadable does not cost every search a commit.
func (w *writer) finish(roots []byte) error {
	if err := w.deleteOutdated(); err != nil {
		return err
	}
	if err := w.rewriteWordPages(); err != nil {
		return err
	}
	stored, err := w.tx.Meta(index.MetaRoots)
	if err != nil || (!w.touched && slices.Equal(stored, roots)) {
		return err
	}
	w.totals.Changes += int64(w.report.Added + w.report.Updated + w.report.Removed)
	if err := w.tx.SetTotals(w.totals); err != nil {
		return err
	}
	if err := w.tx.SetMeta(index.MetaRoots, roots); err != nil {
		return err
	}
	return w.tx.SetMeta(index.MetaDigests, w.digests.bytes())
}
