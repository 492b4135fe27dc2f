package triage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"time"

	"fieldnotes/internal/app"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/logfile"
	"fieldnotes/internal/text/logs"
	"fieldnotes/internal/workspace"
)

// beat is how often files are looked at. A fault is whole once its log has been silent for that long.
const beat = 250 * time.Millisecond

// piece is some lines of a pipe or, with no place, its end.
type piece struct {
	text string
	at   *logs.Place
	path string
	err  error
}

// followedLog is a log that is being followed.
type followedLog struct {
	logfile.Position
	path string
	// trouble is the last error that was reported.
	trouble string
}

type follower struct {
	log   *logs.Log
	files []*followedLog
	told  *told
	// report gathers what is to be shown next. judged counts the groups that have been searched for.
	report Report
	judged int
}

// Follow shows each fault once, as it first appears. It reads files from their start and through their rotations,
// until ctx ends. With only pipes, it returns at their end. Ungrouped is set in one Report at most.
func Follow(ctx context.Context, ws *workspace.Workspace, paths []string, show func(Report) error) error {
	if err := ws.Readable(); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	f, pieces, pipes := follower{log: logs.New(), told: toldOf(ws, nil)}, make(chan piece), 0
	for _, path := range paths {
		if logfile.IsStream(path) {
			pipes++
			go readPipe(ctx, path, pieces)
		} else {
			f.files = append(f.files, &followedLog{path: path})
		}
	}
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	for linesAtBeat, saidFull := 0, false; pipes > 0 || len(f.files) > 0; {
		select {
		case <-ctx.Done():
			return nil
		case p := <-pieces:
			if p.at != nil {
				f.log.Add(p.text, p.at)
				continue
			}
			pipes--
			f.log.Flush()
			f.note(p.path, p.err)
		case <-ticker.C:
			f.readFiles()
			if f.log.Lines == linesAtBeat {
				f.log.Flush()
			}
			linesAtBeat = f.log.Lines
		}
		if !saidFull && f.log.Ungrouped > 0 {
			f.report.Ungrouped, saidFull = f.log.Ungrouped, true
		}
		if err := f.showNews(ctx, ws, show); err != nil {
			return err
		}
	}
	return nil
}

func readPipe(ctx context.Context, path string, pieces chan<- piece) {
	send := func(p piece) {
		select {
		case pieces <- p:
		case <-ctx.Done():
		}
	}
	var err error
	defer func() { send(piece{path: path, err: err}) }()
	defer fault.Recover(&err)
	at := &logs.Place{File: path}
	err = logfile.Read(path, func(_ string, text io.Reader, _ int) (int, error) {
		return 0, logs.Chunks(text, 1, func(lines string) { send(piece{text: lines, at: at}) })
	})
}

// readFiles reports each trouble once. A log that was there before may be missing for a while as it is rotated.
func (f *follower) readFiles() {
	for _, file := range f.files {
		err := file.ReadOn(file.path, into(f.log))
		switch {
		case err == nil:
			file.trouble = ""
		case errors.Is(err, fs.ErrNotExist) && !file.At.IsZero():
		case err.Error() != file.trouble:
			file.trouble = err.Error()
			f.note(file.path, err)
		}
	}
}

func (f *follower) note(path string, err error) {
	if err != nil {
		f.report.Problems = append(f.report.Problems, fault.Unreadable(path, err))
	}
}

func (f *follower) showNews(ctx context.Context, ws *workspace.Workspace, show func(Report) error) error {
	report := f.report
	faults, err := app.Faults(ctx, ws, f.log.Groups[f.judged:])
	if err != nil {
		return err
	}
	report.Lines, report.Faults = f.log.Lines, f.told.news(faults)
	f.report, f.judged = Report{}, len(f.log.Groups)
	if len(report.Faults)+len(report.Problems)+report.Ungrouped == 0 {
		return nil
	}
	return show(report)
}
