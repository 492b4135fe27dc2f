package search

import (
	"strings"

	"fieldnotes/internal/index"
	"fieldnotes/internal/text/terms"
)

// hitRow is what the index has of a Hit.
type hitRow struct {
	ID, Kind, Title, Type, Area, Status, Date, Tags, Summary, Path, Section, Fix, Store string
}

const selectHit = `SELECT id, kind, title, type, area, status, date, tags, summary, path, section, fix, store
	FROM docs JOIN texts USING (doc) JOIN files ON key = file `

func (r *hitRow) hit() Hit {
	return Hit{
		ID: r.ID, Kind: r.Kind, Title: r.Title, Type: r.Type, Area: r.Area, Status: r.Status, Date: r.Date,
		Tags: index.SplitTags(r.Tags), Summary: r.Summary, Path: r.Path, Section: r.Section, Fix: r.Fix,
		Store: r.Store,
	}
}

func list(tx index.Tx, query Query) (Result, error) {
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
	var rows []hitRow
	err := tx.Select(&rows, selectHit+`WHERE doc IN (SELECT doc FROM docs WHERE `+where+` ORDER BY sort_date DESC, id LIMIT ?)
		ORDER BY sort_date DESC, id, path`, append(args, limit)...)
	if err == nil && len(rows) != limit {
		err = index.Damaged("a document has lost its text")
	}
	for i := range rows {
		if rows[i].Section != "" { // the row stands for its whole file
			rows[i].Section, rows[i].Fix = "", ""
		}
		result.Hits = append(result.Hits, rows[i].hit())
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
