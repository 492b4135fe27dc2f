package exporter

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/dump"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/noteid"
	"fieldnotes/internal/records"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/text/textfile"
)

// DumpOptions say what to dump and how.
type DumpOptions struct {
	// Format is "json", "jsonl", "csv" or "markdown". The first two hold the files' exact bytes.
	Format string
	// IDs picks notes, each by its id or a unique part of it. None means all.
	IDs []string
	// Redact masks secrets, home folders and addresses.
	Redact bool
	// Secrets are values that Redact masks wherever they stand.
	Secrets []string
}

// Dump writes a store's notes to w, from the files. A file that cannot be read does not stop
// the rest: the dump is completed, and the error names what it lacks.
func Dump(w io.Writer, store string, opts DumpOptions) error {
	layout, err := layoutFor(opts.Format)
	if err != nil {
		return err
	}
	files, problems := records.Own(store)
	if len(opts.IDs) > 0 {
		if files, err = pickAll(files, opts.IDs); err != nil {
			return err
		}
		problems = nil
	}
	out := bufio.NewWriter(w) // keeps its first error for Flush
	_, _ = out.WriteString(layout.opening)
	separator := ""
	// Attachments and verdicts cannot be redacted, so they are left out.
	var attachments *records.Attachments
	var verdicts map[string][]records.VerdictFile
	if !opts.Redact && strings.HasPrefix(opts.Format, "json") {
		var unread []fault.Problem
		verdicts, unread = records.VerdictsByNote(store)
		attachments, problems = new(records.Attachments), append(problems, unread...)
	}
	for _, file := range files {
		record, problem := readRecord(file, opts, attachments)
		if problem != nil {
			problems = append(problems, *problem)
			continue
		}
		for _, v := range verdicts[file.ID()] {
			record.Verdicts = append(record.Verdicts, v.Data)
		}
		text, err := layout.record(record)
		if err != nil {
			return err
		}
		_, _ = out.WriteString(separator + text)
		separator = layout.separator
	}
	_, _ = out.WriteString(layout.closing)
	if err := out.Flush(); err != nil {
		return fmt.Errorf("cannot write the export: %w", err)
	}
	var lacking []error
	for _, problem := range problems {
		lacking = append(lacking, fmt.Errorf("the export lacks %w", problem))
	}
	return errors.Join(lacking...)
}

func pickAll(files []records.File, ids []string) ([]records.File, error) {
	var picked []records.File
	for _, id := range ids {
		file, err := noteid.Pick(files, id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(picked, file) {
			picked = append(picked, file)
		}
	}
	return picked, nil
}

func readRecord(file records.File, opts DumpOptions, attachments *records.Attachments) (dump.Record, *fault.Problem) {
	files, problem := file.Bundle()
	if problem != nil {
		return dump.Record{}, problem
	}
	if opts.Redact {
		redactFiles(files, secret.Known{}.WithValues(opts.Secrets))
	}
	own := files[len(files)-1]
	n := note.Parse(records.Stem(own.Path), own.Data())
	record := dump.Record{
		ID: n.ID, Title: n.Title, Type: n.Type, Area: n.Area, Status: n.Status, Date: n.Date, Tags: n.Tags,
		Summary: n.Summary, Extra: n.Extra(), Body: n.Body, Files: files,
	}
	if attachments != nil {
		record.Attachments = attachments.Read(file, n.Links())
	}
	return record, nil
}

// redactFiles masks the files' text, and their names too: an id is made from the title.
func redactFiles(files []dump.File, known secret.Known) {
	home, _ := os.UserHomeDir()
	var removed []string
	for i, f := range files {
		text, found := known.Redact(textfile.Read(f.Data()), home)
		files[i], removed = dump.File{Path: f.Path, Text: text}, append(removed, found...)
	}
	stem := records.Stem(files[len(files)-1].Path)
	masked, _ := known.Redact(stem, home)
	for _, private := range removed {
		if slug := note.Slug(private); strings.Contains(slug, "-") || len(slug) > len("root") {
			masked = strings.ReplaceAll(masked, slug, "redacted")
		}
	}
	for i := range files {
		files[i].Path = masked + strings.TrimPrefix(files[i].Path, stem)
		files[i].Text = strings.ReplaceAll(files[i].Text, stem, masked)
	}
}
