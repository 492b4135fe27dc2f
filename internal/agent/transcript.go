package agent

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldnotes/internal/agent/setup"
	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/app/failures"
)

// These bound memory. No agent keeps a command's output at the length of longestRecord; pictures reach it.
const (
	longestRecord = 8 << 20
	largestWindow = 128 << 20 // of a compressed transcript, as for the zstd program
)

// transcripts is where and how an agent keeps its past chats.
type transcripts struct {
	// folders hold them, at any depth unless isFlat is set.
	folders func(setup.Place) []string
	isFlat  bool
	// names are the patterns of their files' names, and unread those of chats in a format that we do not read.
	names, unread []string
	// logSuffix, after a transcript's name, names a file to which the latest changes go first.
	logSuffix string
	// signature is among the first bytes of each, and tells whose a file is when no agent was named.
	// An agent without one gets the files that no other claims.
	signature string
	// read tells what is new in one file since its bookmark, and moves that on.
	read func(*transcript) error
}

// transcript is one file while it is read.
type transcript struct {
	path string
	file *os.File
	failures.Bookmark
	// since is the time before which events are left out.
	since time.Time
	// emit takes each command that has ended and each edit that was made, in their order.
	emit func(failures.Event)
	// advance is told how many more bytes have been read.
	advance func(n int64)
	skipped Skipped
	// isUnderstood says that some record was of a kind that we know.
	isUnderstood bool
	// waiting has the calls whose results a later record will bring.
	waiting map[string]waitingCall
	*buffers
	// offset is where the record at hand starts, and known where the new records do.
	offset, known int64
}

type waitingCall struct {
	chat.Event
	// offset is where its record starts.
	offset int64
}

func (t *transcript) waitFor(key string, call waitingCall) {
	const mostWaiting = 100
	if t.waiting == nil {
		t.waiting = map[string]waitingCall{}
	}
	t.waiting[key] = call
	if len(t.waiting) > mostWaiting {
		byAge := func(a, b string) int { return cmp.Compare(t.waiting[a].offset, t.waiting[b].offset) }
		delete(t.waiting, slices.MinFunc(slices.Collect(maps.Keys(t.waiting)), byAge))
	}
}

// Skipped counts the records of transcripts that could not be used.
type Skipped struct {
	Torn    int `json:"torn"`
	Huge    int `json:"huge"`
	Unknown int `json:"unknown"`
}

func (s *Skipped) add(more Skipped) {
	s.Torn, s.Huge, s.Unknown = s.Torn+more.Torn, s.Huge+more.Huge, s.Unknown+more.Unknown
}

// tell passes on what a hook would have seen of a tool's call.
func (t *transcript) tell(event chat.Event, at time.Time) {
	event.Moment = chat.AfterTool
	if event.Chat == "" {
		event.Chat = strings.TrimSuffix(filepath.Base(t.path), filepath.Ext(t.path))
	}
	seen, ok := event.Step()
	seen.At, seen.Output = at, withoutInjected(seen.Output)
	if at.IsZero() {
		seen.At = t.Modified
	}
	if ok && t.offset >= t.known && !seen.At.Before(t.since) {
		t.emit(seen)
	}
}

// needsOutput is false for the long output of a command that passed and only shows files, which
// tells nothing. Looking at the command takes less time than decoding that.
func needsOutput(command *chat.Command, output []byte) bool {
	return *command.Exit != 0 || !hasLong(output) || !failures.OnlyShows(command.Text)
}

// withoutInjected takes out of a tool's result what the agent or a hook has added to it. Our own
// words quote errors and remedies, and must not be learnt as new ones.
func withoutInjected(text string) string {
	for _, tag := range []string{"system-reminder>", "hook_context>"} {
		for {
			before, rest, found := strings.Cut(text, "<"+tag)
			_, after, closed := strings.Cut(rest, "</"+tag)
			if !found || !closed {
				break
			}
			text = before + after
		}
	}
	if strings.HasPrefix(text, "[fieldnotes] ") {
		return ""
	}
	text, _, _ = strings.Cut(text, "\n[fieldnotes] ") // it comes last
	return text
}
