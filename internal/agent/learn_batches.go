package agent

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
	"fieldnotes/internal/fault"
	"fieldnotes/internal/format/failed"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/workspace"
)

const (
	// These bound memory, and the time for which hooks must wait while a batch is written.
	mostReaders, batchEvents, batchBytes = 4, 4000, 3 << 20
	// A chat whose transcript has changed so lately may go on.
	lately = 7 * 24 * time.Hour
	// bookmarkPace is about the most work that an interrupt can cost.
	bookmarkPace = 2 * time.Second
)

// unreadTranscript has something new after its bookmark.
type unreadTranscript struct {
	source
	mark failures.Bookmark
}

// learning is what the readers of one Learn share.
type learning struct {
	ws       *workspace.Workspace
	since    time.Time
	progress func(done, total int64)
	total    int64

	mu     sync.Mutex
	learnt *Learnt
	marks  map[string]failures.Bookmark
	saved  time.Time
}

// readAll gives each core whole transcripts, since a chat's events must stay in their order.
func (s *learning) readAll(ctx context.Context, unread []unreadTranscript) error {
	queue := make(chan unreadTranscript, len(unread))
	for _, u := range unread {
		queue <- u
		s.total += max(0, u.mark.Size-u.mark.End+u.mark.Unanswered)
	}
	close(queue)
	s.saved = time.Now()
	readers, running := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), mostReaders) {
		readers.Go(func() (err error) {
			defer fault.Recover(&err)
			b := batch{learning: s, ctx: running, ongoing: map[string]bool{}, done: map[string]failures.Bookmark{}}
			for u := range queue {
				b.read(u)
				if b.err != nil {
					return b.err
				}
			}
			b.keep()
			return b.err
		})
	}
	if err := readers.Wait(); err != nil {
		return err
	}
	return failures.SaveBookmarks(ctx, s.ws, s.marks)
}

// batch is what one reader has read, and not yet kept.
type batch struct {
	*learning
	ctx     context.Context
	buffers buffers

	events  []failures.Event
	bytes   int
	ongoing map[string]bool
	// done has the bookmarks that may be saved once the events are kept.
	done map[string]failures.Bookmark
	err  error
}

func (b *batch) read(u unreadTranscript) {
	t := transcript{path: u.path, Bookmark: u.mark, since: b.since, buffers: &b.buffers, advance: b.advance}
	now, old := b.ws.Now(), 0
	t.emit = func(event failures.Event) {
		if event.Exit != nil && *event.Exit != 0 && now.Sub(event.At) > failed.ShortLife {
			old++
		}
		b.add(event, now.Sub(u.ModTime()) < lately)
	}
	var err error
	if t.file, _, err = safefile.Open(u.path); err == nil {
		err = u.kindOf(t.file).read(&t)
		t.file.Close()
	}
	isForeign := t.skipped.Unknown > 0 || t.skipped.Torn > 1 // one line may still be being written
	if err == nil && u.mark.End == 0 && !t.isUnderstood && isForeign {
		err = errFormat // it gets no bookmark, and so is named each time
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err != nil {
		b.learnt.cannotRead(u.path, err)
		return
	}
	b.done[u.path] = t.Bookmark
	b.learnt.Transcripts++
	b.learnt.Old += old
	if t.skipped != (Skipped{}) {
		b.learnt.Skipped.add(t.skipped)
		b.learnt.SkippedIn = append(b.learnt.SkippedIn, u.path)
	}
}

func (b *batch) add(event failures.Event, mayGoOn bool) {
	b.events, b.bytes = append(b.events, event), b.bytes+len(event.Command)+len(event.Output)
	for _, edit := range event.Edits {
		b.bytes += len(edit.Diff) + len(edit.Old) + len(edit.New)
	}
	isFull := len(b.events) >= batchEvents || b.bytes >= batchBytes
	if isFull || mayGoOn {
		b.ongoing[event.Chat] = true
	}
	if isFull {
		b.keep()
	}
}

func (b *batch) keep() {
	defer func() {
		clear(b.events)
		clear(b.ongoing)
		clear(b.done)
		b.events, b.bytes = b.events[:0], 0
	}()
	var gained failures.Learnt
	if b.err == nil {
		gained, b.err = chat.Learn(b.ctx, b.ws, b.events, slices.Collect(maps.Keys(b.ongoing))...)
	}
	if b.err != nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	l := b.learnt
	l.Failures, l.New, l.Fixed = l.Failures+gained.Failures, l.New+gained.New, l.Fixed+gained.Fixed
	maps.Copy(b.marks, b.done)
	if time.Since(b.saved) > bookmarkPace {
		b.err, b.saved = failures.SaveBookmarks(b.ctx, b.ws, b.marks), time.Now()
	}
}

func (s *learning) advance(n int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.learnt.Bytes += n
	if s.progress != nil {
		s.progress(s.learnt.Bytes, s.total)
	}
}
