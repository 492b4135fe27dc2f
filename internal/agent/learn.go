package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/workspace"
)

// LearnRequest says which transcripts to read.
type LearnRequest struct {
	// Agent is empty for all. From is a folder or a file to read in place of the agents' own folders.
	Agent, From string
	// Since is a date, before which nothing is learnt.
	Since string
	// Progress, if set, is told how many bytes have been read, and how many there are.
	Progress func(done, total int64)
}

// Learnt is what came of reading transcripts.
type Learnt struct {
	// Folders are where they were looked for.
	Folders []string `json:"folders"`
	// Transcripts counts those that were read, and Unchanged those that had nothing new.
	Transcripts int   `json:"transcripts"`
	Unchanged   int   `json:"unchanged"`
	Bytes       int64 `json:"bytes"`
	// Failures counts the times that a command failed, New the records that were added, and Fixed
	// those that gained their first remedy.
	Failures int     `json:"failures"`
	New      int     `json:"new"`
	Fixed    int     `json:"fixed"`
	Skipped  Skipped `json:"skipped"`
	// Problems are the files that could not be read.
	Problems []fault.Problem `json:"problems"`
}

// Learnable returns the names of the agents whose transcripts we can read.
func Learnable() (names []string) {
	for _, a := range agents {
		if a.transcripts != nil {
			names = append(names, a.name)
		}
	}
	return names
}

// source is a transcript that has been found.
type source struct {
	path string
	fs.FileInfo
	// kinds are the formats that it may be in.
	kinds []*transcripts
}

// Learn keeps the failures of past chats, and what mended them. It only reads the transcripts.
func Learn(ctx context.Context, ws *workspace.Workspace, request LearnRequest) (Learnt, error) {
	learnt := Learnt{Problems: []fault.Problem{}}
	since, err := startOf(request.Since)
	if err != nil {
		return learnt, err
	}
	if _, err := chat.Learn(ctx, ws, nil); err != nil { // it refuses if nothing may be kept
		return learnt, err
	}
	sources, err := learnt.find(request, ws.WorkDir)
	if err != nil {
		return learnt, err
	}
	marks := failures.Bookmarks(ws)
	maps.DeleteFunc(marks, func(path string, _ failures.Bookmark) bool { return !safefile.Exists(path) })
	var unread []reading
	for _, s := range sources {
		mark, known := marks[s.path]
		if !known || since.Before(mark.Since) {
			mark = failures.Bookmark{}
		}
		if s.ModTime().Before(since) || mark.Size == s.Size() && mark.Modified.Equal(s.ModTime()) {
			learnt.Unchanged++
			continue
		}
		if mark.Size, mark.Modified = s.Size(), s.ModTime(); since.After(mark.Since) {
			mark.Since = since
		}
		unread = append(unread, reading{s, mark})
	}
	if len(unread) > 0 {
		all := study{ws: ws, since: since, progress: request.Progress, learnt: &learnt, marks: marks}
		err = all.readAll(ctx, unread)
	}
	return learnt, err
}

func startOf(date string) (time.Time, error) {
	if date == "" {
		return time.Time{}, nil
	}
	day, err := note.ParseDate(date)
	if err != nil {
		return time.Time{}, fmt.Errorf("since: %w", err)
	}
	return time.ParseInLocation(time.DateOnly, day, time.Local)
}

// find returns the transcripts, the oldest first, so that failures are met about in their order.
func (l *Learnt) find(request LearnRequest, workDir string) (sources []source, err error) {
	if request.Agent != "" && !slices.Contains(Learnable(), request.Agent) {
		return nil, plain.Allowed("agent", request.Agent, Learnable())
	}
	var kinds []*transcripts
	for _, a := range agents {
		if a.transcripts != nil && cmp.Or(request.Agent, a.name) == a.name {
			kinds = append(kinds, a.transcripts)
		}
	}
	if request.From != "" {
		from := workspace.Expand(request.From, workDir)
		if _, err := os.Stat(from); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w; give --from a folder of transcripts", from, fault.Cause(err))
		}
		sources = l.walk(from, kinds)
	} else {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("cannot find the agents' folders: %w; name one with --from", err)
		}
		for i, kind := range kinds {
			sources = append(sources, l.walk(kind.folder(setup.Place{Base: home, User: true}), kinds[i:i+1])...)
		}
	}
	slices.SortStableFunc(sources, func(a, b source) int { return a.ModTime().Compare(b.ModTime()) })
	return sources, nil
}

func (l *Learnt) walk(root string, kinds []*transcripts) (sources []source) {
	l.Folders = append(l.Folders, root)
	_ = filepath.WalkDir(safefile.Real(root), func(path string, _ fs.DirEntry, err error) error {
		fitting := slices.DeleteFunc(slices.Clone(kinds), func(k *transcripts) bool {
			return !strings.HasSuffix(path, k.suffix)
		})
		var info fs.FileInfo
		if err == nil && len(fitting) > 0 {
			info, err = os.Stat(path)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			l.Problems = append(l.Problems, fault.Unreadable(path, err))
		} else if info != nil && info.Mode().IsRegular() {
			sources = append(sources, source{path, fitting[0].latest(path, info), fitting})
		}
		return nil // one folder that cannot be read does not hide the others
	})
	return sources
}

// latest describes a transcript's log in its place, if that has changed since.
func (k *transcripts) latest(path string, info fs.FileInfo) fs.FileInfo {
	if k.logSuffix == "" {
		return info
	}
	if log, err := os.Stat(path + k.logSuffix); err == nil && !log.ModTime().Before(info.ModTime()) {
		return log
	}
	return info
}

// kindOf tells by a file's first bytes whose it is.
func (s source) kindOf(file *os.File) *transcripts {
	head := make([]byte, 512)
	_, _ = file.ReadAt(head, 0) // it may be shorter
	head, _, _ = bytes.Cut(head, []byte("\n"))
	kind := s.kinds[0]
	for _, k := range s.kinds {
		if k.signature != "" && bytes.Contains(head, []byte(k.signature)) {
			return k
		} else if k.signature == "" {
			kind = k
		}
	}
	return kind
}
