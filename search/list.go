package search

import (
	"context"
	"strings"

	"fieldnotes/db"
	"fieldnotes/internal/index"
	"fieldnotes/internal/text/terms"
)

const selectHit = `SELECT id, kind, title, type, area, status, date, tags, summary, path, section, fix, store
	FROM docs JOIN texts USING (doc) JOIN files ON key = file `

func scanHit(row index.Row) (h Hit, err error) {
	var tags string
	err = row.Scan(&h.ID, &h.Kind, &h.Title, &h.Type, &h.Area, &h.Status, &h.Date, &tags, &h.Summary, &h.Path,
		&h.Section, &h.Fix, &h.Store)
	h.Tags = index.SplitTags(tags)
	return h, err
}

// List is Find for a listing that may be too long to hold: it gives each hit to take, and returns none. The query's
// Text is ignored. An import waits for it, and after an error the hits so far are not to be trusted.
func List(ctx context.Context, ix *db.Index, query Query, take func(Hit)) (result Result, err error) {
	err = index.Read(ctx, ix, func(tx index.Tx) error {
		result, err = list(tx, query, take)
		return err
	})
	return result, err
}

func list(tx index.Tx, query Query, take func(Hit)) (Result, error) {
	where, args := query.Filter.where()
	where += " AND " + index.IsRecord
	result := Result{Hits: []Hit{}, Failure: []string{}, Differs: []Difference{}, Also: []string{}}
	if err := tx.Get(&result.Total, `SELECT count(*) FROM docs WHERE `+where, args...); err != nil {
		return result, err
	}
	limit := result.Total
	if query.Limit > 0 {
		limit = min(limit, query.Limit)
	}
	const order = ` ORDER BY sort_date DESC, id`
	rows, err := tx.Query(selectHit+`WHERE doc IN (SELECT doc FROM docs WHERE `+where+order+` LIMIT ?)`+order+`, path`,
		append(args, limit)...)
	if err != nil {
		return result, err
	}
	defer rows.Close()
	for ; rows.Next(); limit-- {
		hit, err := scanHit(rows)
		if err != nil {
			return result, err
		}
		if hit.Section != "" { // the row stands for its whole file
			hit.Section, hit.Fix = "", ""
		}
		take(hit)
	}
	if err = rows.Err(); err == nil && limit != 0 {
		err = index.Damaged("a document has lost its text")
	}
	return result, err
}

// where returns the filter as a condition on the docs table. Values travel as arguments.
func (f Filter) where() (condition string, args []any) {
	conditions := []string{"true"}
	add := func(condition, value, argument string) {
		if value != "" {
			conditions, args = append(conditions, condition), append(args, argument)
		}
	}
	add("kind = ?", f.Kind, f.Kind)
	add("store = ?", f.Store, f.Store)
	add("type = ?", f.Type, f.Type)
	add("status = ?", f.Status, f.Status)
	add("sort_date >= ?", f.Since, f.Since)
	add("instr(labels, ?)", f.Area, index.AreaLabel(terms.Fold(f.Area)))
	for _, tag := range f.Tags {
		add("instr(labels, ?)", tag, index.TagLabel(terms.Fold(tag)))
	}
	return strings.Join(conditions, " AND "), args
}
