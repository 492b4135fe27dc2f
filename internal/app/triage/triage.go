// Package triage says what is known and what is new in log files: in all of them, in what they have gained since
// the last time, or as they grow.
package triage

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"fieldnotes/internal/app"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/logfile"
	"fieldnotes/internal/text/logs"
	"fieldnotes/internal/text/output"
	"fieldnotes/internal/workspace"
)

// Stdin is the name of standard input among files.
const Stdin = logfile.Stdin

// MostFaults is how many distinct faults are told apart.
const MostFaults = logs.MostFaults

// Report is the faults of some logs.
type Report struct {
	Lines  int         `json:"lines"`
	Faults []app.Fault `json:"faults"`
	// Ungrouped counts the errors and warnings that have no row, because they came after MostFaults others.
	Ungrouped int `json:"ungrouped"`
	// Problems names the logs that were not read to their end.
	Problems []fault.Problem `json:"problems"`
}

// Files reads whole logs. One that cannot be read is a Problem, and does not stop the others.
func Files(ctx context.Context, ws *workspace.Workspace, paths []string) (Report, error) {
	if err := ws.Readable(); err != nil {
		return Report{}, err
	}
	return read(ctx, ws, paths, logfile.Read)
}

const errBinary = fault.Advised("it is not text; pipe it through the program that shows it, such as journalctl or xzcat")

func read(ctx context.Context, ws *workspace.Workspace, paths []string, open func(string, logfile.Use) error) (Report, error) {
	log, problems := logs.New(), []fault.Problem{}
	for _, path := range paths {
		lines, binary := log.Lines, log.Binary
		err := open(path, into(log))
		if err == nil && 2*(log.Binary-binary) > log.Lines-lines {
			err = errBinary
			// Its scraps of text are thousands, and each would be searched for.
			log.Groups = slices.DeleteFunc(log.Groups, func(g *logs.Group) bool { return g.First.File == path && g.Part == output.Quiet })
		}
		if err != nil {
			problems = append(problems, fault.Unreadable(path, err))
		}
	}
	log.Flush()
	faults, err := app.Faults(ctx, ws, log.Groups)
	return Report{Lines: log.Lines, Faults: faults, Ungrouped: log.Ungrouped, Problems: problems}, err
}

func into(log *logs.Log) logfile.Use {
	return func(name string, text io.Reader, linesBefore int) (int, error) {
		at := logs.Place{File: name, Line: linesBefore}
		err := log.Read(text, &at)
		return at.Line, err
	}
}

// Has reports whether some row that is not harmless is in one of the states.
func (r Report) Has(states ...app.FaultState) bool {
	return slices.ContainsFunc(r.Faults, func(f app.Fault) bool { return !f.Harmless && slices.Contains(states, f.State) })
}

// NoteBody starts a note on the fault at a place in a log, which is written as FILE:LINE. The quotation is masked.
func NoteBody(ws *workspace.Workspace, place, fix string) (string, error) {
	symptom, err := quote(place)
	return "## Symptom\n\n" + failed.Fenced("", ws.Secrets().Mask(symptom)) + "\n\n## Fix\n\n" + fix, err
}

func quote(place string) (string, error) {
	colon := strings.LastIndexByte(place, ':')
	line, err := strconv.Atoi(place[colon+1:])
	if colon < 1 || err != nil || line < 1 {
		return "", fmt.Errorf("%q is not FILE:LINE; give a place that `fieldnotes triage` shows, such as backup.log:12", place)
	}
	path, log := place[:colon], logs.New()
	log.Wanted = line
	err = logfile.Read(path, into(log))
	log.Flush()
	switch {
	case log.Found != nil:
		return log.Found.Plain(), nil
	case err != nil:
		return "", fault.Unreadable(path, err)
	case line > log.Lines:
		return "", fmt.Errorf("%s ends at line %d; if it was rotated, name the older file", path, log.Lines)
	}
	return "", fmt.Errorf("%s has no message at line %d; give a line that `fieldnotes triage` shows", path, line)
}
