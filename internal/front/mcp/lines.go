package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fieldnotes/internal/sys/safefile"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/textfile"
)

// lastReplies is how long calls may go on after the input has ended. It outlasts a wait for a lock.
const lastReplies = time.Minute

// lines is a connection with one message a line. The SDK's own ends at the first bad line, and
// drops the replies that are due when its input ends.
type lines struct {
	in *bufio.Reader
	// due holds a *call by the id of each request that has no reply yet.
	due sync.Map

	mu  sync.Mutex
	out io.Writer
}

// call is a request that is being worked on.
type call struct {
	ended     chan struct{}
	cancelled atomic.Bool
}

func newLines(in io.Reader, out io.Writer) *lines {
	return &lines{in: bufio.NewReaderSize(in, 64<<10), out: out}
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) { return l, nil }
func (l *lines) SessionID() string                               { return "" }
func (l *lines) Close() error                                    { return nil }

// Read returns the next message, having answered every bad line before it.
func (l *lines) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, err := l.next()
		if len(bytes.TrimSpace(line)) == 0 {
			if err != nil {
				l.awaitReplies()
				return nil, err
			}
			continue
		}
		message, refusal := decode(line)
		if refusal != nil {
			if err := l.refuse(line, refusal); err != nil {
				return nil, err
			}
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok {
			l.track(request)
		}
		return message, nil
	}
}

// track notes which replies are due. A subscription is never answered, and nor is a cancelled call.
func (l *lines) track(request *jsonrpc.Request) {
	switch {
	case request.IsCall() && request.Method != "subscriptions/listen":
		l.due.LoadOrStore(request.ID, &call{ended: make(chan struct{})})
	case request.Method == "notifications/cancelled":
		var params sdk.CancelledParams
		if json.Unmarshal(request.Params, &params) != nil {
			return
		}
		id, err := jsonrpc.MakeID(params.RequestID)
		if due, ok := l.due.Load(id); ok && err == nil {
			due.(*call).cancelled.Store(true)
		}
	}
}

// next returns a line, of which it keeps little more than the limit.
func (l *lines) next() (line []byte, err error) {
	for {
		part, err := l.in.ReadSlice('\n')
		if len(line) <= safefile.MaxSize {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimPrefix(line, []byte(textfile.Mark)), err
		}
	}
}

func decode(line []byte) (jsonrpc.Message, *jsonrpc.Error) {
	if len(line) > safefile.MaxSize {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the message is over the limit of 16 MiB; send less"}
	}
	if err := jsonio.DecodeStrict(line, new(json.RawMessage)); err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: jsonio.Message(err) + "; send one JSON object a line"}
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "this is no JSON-RPC 2.0 message; send one request a line, and no batches"}
	}
	return message, nil
}

func (l *lines) refuse(line []byte, refusal *jsonrpc.Error) error {
	return l.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, idOf(line), refusal.Code, jsonio.Quote(refusal.Message)))
}

// idOf finds the id in what can be read of a bad line, so that its sender does not wait for ever.
func idOf(line []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(line))
	for opening, _ := decoder.Token(); opening == json.Delim('{'); {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || key == json.Delim('}') || decoder.Decode(&value) != nil {
			break
		}
		if key == "id" && bytes.ContainsAny(value[:1], `"-0123456789`) {
			return value
		}
	}
	return json.RawMessage("null")
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		if due, ok := l.due.Load(response.ID); ok {
			defer l.end(response.ID)
			if due.(*call).cancelled.Load() {
				return nil
			}
		}
	}
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return l.send(data)
}

func (l *lines) end(id jsonrpc.ID) {
	if due, ok := l.due.LoadAndDelete(id); ok {
		close(due.(*call).ended)
	}
}

func (l *lines) send(data []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, err := l.out.Write(append(data, '\n'))
	return err
}

func (l *lines) awaitReplies() {
	limit := time.After(lastReplies)
	for _, due := range l.due.Range {
		select {
		case <-due.(*call).ended:
		case <-limit:
			return
		}
	}
}
