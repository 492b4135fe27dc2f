package exporter

import (
	"encoding/csv"
	"fmt"
	"strings"

	"fieldnotes/internal/format/dump"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
)

// layout is how one dump format lays out its records.
type layout struct {
	opening, separator, closing string
	record                      func(dump.Record) (string, error)
}

func layoutFor(format string) (layout, error) {
	switch format {
	case "json":
		return layout{dump.Opening + "\n", ",", "]}\n", jsonLine}, nil
	case "jsonl":
		return layout{record: jsonLine}, nil
	case "csv":
		return layout{opening: "id,title,type,area,status,date,tags,summary,body\n", record: csvRow}, nil
	case "markdown":
		return layout{separator: "\n---\n\n", record: markdownSection}, nil
	}
	return layout{}, fmt.Errorf("invalid format %q; allowed: json, jsonl, csv, markdown", format)
}

func jsonLine(r dump.Record) (string, error) {
	data, err := jsonio.Marshal(r)
	return string(data) + "\n", err
}

func csvRow(r dump.Record) (string, error) {
	cells := []string{r.ID, r.Title, r.Type, r.Area, r.Status, r.Date, strings.Join(r.Tags, ", "), r.Summary, strings.Trim(r.Body, "\n")}
	for i, cell := range cells {
		cells[i] = plain.Text(cell)
		// A spreadsheet would run such a cell as a formula.
		if start := strings.TrimSpace(cell); strings.HasPrefix(cell, "\t") || (start != "" && strings.ContainsAny(start[:1], "=+-@")) {
			cells[i] = "'" + cells[i]
		}
	}
	var row strings.Builder
	err := csv.NewWriter(&row).WriteAll([][]string{cells})
	return row.String(), err
}

func markdownSection(r dump.Record) (string, error) {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n", plain.Markdown(r.Title))
	for _, field := range [][2]string{
		{"Id", r.ID}, {"Date", r.Date}, {"Type", r.Type}, {"Area", r.Area}, {"Status", r.Status},
		{"Tags", strings.Join(r.Tags, ", ")}, {"Summary", r.Summary},
	} {
		if field[1] != "" {
			fmt.Fprintf(&b, "- **%s:** %s\n", field[0], plain.Markdown(field[1]))
		}
	}
	if body := note.WithoutTitle(r.Body, r.Title); body != "" {
		fmt.Fprintf(&b, "\n%s\n", plain.Text(body))
	}
	return b.String(), nil
}
