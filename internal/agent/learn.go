package agent

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/note"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

// readerVersion goes up when we come to understand more of a transcript, so that each is read once more.
const readerVersion = 1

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
	Failures int `json:"failures"`
	New      int `json:"new"`
	Fixed    int `json:"fixed"`
	// Old counts the commands that failed so long ago that they are kept only if they were mended.
	Old     int     `json:"old"`
	Skipped Skipped `json:"skipped"`
	// SkippedIn are the transcripts that had such records.
	SkippedIn []string `json:"skipped_in"`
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

// Learn keeps the failures of past chats, and what mended them. It only reads the transcripts.
func Learn(ctx context.Context, ws *workspace.Workspace, request LearnRequest) (Learnt, error) {
	learnt := Learnt{SkippedIn: []string{}, Problems: []fault.Problem{}}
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
	var unread []unreadTranscript
	for _, s := range sources {
		mark, known := marks[s.path]
		if !known || since.Before(mark.Since) || mark.Reader != readerVersion {
			mark = failures.Bookmark{Reader: readerVersion}
		}
		if s.ModTime().Before(since) || mark.Size == s.Size() && mark.Modified.Equal(s.ModTime()) {
			learnt.Unchanged++
			continue
		}
		mark.Size, mark.Modified = s.Size(), s.ModTime()
		if since.After(mark.Since) {
			mark.Since = since
		}
		unread = append(unread, unreadTranscript{s, mark})
	}
	if len(unread) > 0 {
		all := learning{ws: ws, since: since, progress: request.Progress, learnt: &learnt, marks: marks}
		err = all.readAll(ctx, unread)
	}
	slices.Sort(learnt.SkippedIn)
	slices.SortFunc(learnt.Problems, func(a, b fault.Problem) int { return strings.Compare(a.Path, b.Path) })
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
