package agent

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"fieldnotes/internal/app/chat"
	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
)

// keptAtEachEnd is what is read of a vast output. More, in very short lines, takes too much memory to rate.
const keptAtEachEnd = 256 << 10

// TimeLimit returns the time within which a hook ends. A very large store or a slow disk can be given
// longer. The limit holds even with an error.
func TimeLimit() (time.Duration, error) {
	const variable, usual, most = "FIELDNOTES_HOOK_SECONDS", 2 * time.Second, 600
	value := os.Getenv(variable)
	if value == "" {
		return usual, nil
	}
	seconds, err := strconv.Atoi(value)
	if err != nil || seconds < 1 || seconds > most {
		return usual, fmt.Errorf("%s is %q, and was ignored; give 1 to %d", variable, value, most)
	}
	return time.Duration(seconds) * time.Second, nil
}

// ReadEvent translates what the agent sends to its hook. The Moment is zero for an event that we did not ask for.
func (a Dialect) ReadEvent(input io.Reader) (chat.Event, error) {
	p := a.payload()
	data, err := readAbridged(input)
	if err == nil {
		err = jsonio.Decode(data, p)
	}
	if err != nil {
		return chat.Event{}, fmt.Errorf("standard input holds no event: %w; send the agent's JSON object", err)
	}
	return a.event(p)
}

// readAbridged keeps only the ends of the long strings of a vast event. Nothing more of an output is searched.
func readAbridged(input io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(input, safefile.MaxSize+1))
	if err != nil || len(data) <= safefile.MaxSize {
		return data, err
	}
	return jsonio.Abridge(io.MultiReader(bytes.NewReader(data), input), keptAtEachEnd, safefile.MaxSize)
}

// endsOf returns a file's text, or of a vast one the whole lines at its two ends.
func endsOf(file *os.File) string {
	head := make([]byte, 2*keptAtEachEnd)
	if read, err := file.ReadAt(head, 0); err != nil {
		return string(head[:read])
	}
	head = head[:bytes.LastIndexByte(head[:keptAtEachEnd], '\n')+1]
	tail := tailOf(file, keptAtEachEnd)
	return string(head) + string(tail[bytes.IndexByte(tail[:len(tail)/2], '\n')+1:])
}

func tailOf(file *os.File, size int64) []byte {
	length, _ := file.Seek(0, io.SeekEnd) // what cannot be read is empty
	tail := make([]byte, min(size, length))
	read, _ := file.ReadAt(tail, length-int64(len(tail)))
	return tail[:read]
}

// Reply words a reaction as the agent takes it from its hook. It is nil if there is nothing to say.
func (a Dialect) Reply(event chat.Event, reaction chat.Reaction) ([]byte, error) {
	if reaction.IsSilent() {
		return nil, nil
	}
	return jsonio.Marshal(a.reply(event, reaction))
}

// ReadsStderr reports whether the agent would take a warning for a reply.
func (a Dialect) ReadsStderr() bool { return a.readsStderr }
