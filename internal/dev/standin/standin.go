// Package standin stands in for a language model, so that the coding agents' real clients can be
// tested with no key and no network. It thinks nothing: a test takes each request and answers it.
package standin

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
)

// Request is one turn that a client asks of the model.
type Request struct {
	// Tools are the names of the tools on offer.
	Tools []string
	// News is all the text that has come since the model last spoke, or all of it in a first request.
	News string
	// Body is the request as it was sent.
	Body []byte

	// said holds what was said to the model in the user's name, oldest first.
	said  []string
	reply chan Reply
}

// Reply is the model's turn: a call of a tool or, if Tool is empty, its last words.
type Reply struct {
	Tool string
	// Input is the tool's arguments as JSON, or the text for a tool that takes plain text.
	Input string
	Text  string
}

// Answer sends the model's turn to the client.
func (r *Request) Answer(reply Reply) { r.reply <- reply }

// protocol is one vendor's API.
type protocol interface {
	read(body []byte) (Request, error)
	// write streams a reply. id is new for each.
	write(w io.Writer, id string, reply Reply)
}

// Model is an http.Handler that speaks the APIs of Anthropic, OpenAI and Google.
type Model struct {
	chats map[string]chan *Request
	turns atomic.Int64
}

// New returns a model that tells its chats apart by these prompts.
func New(prompts ...string) *Model {
	m := &Model{chats: map[string]chan *Request{}}
	for _, prompt := range prompts {
		m.chats[prompt] = make(chan *Request)
	}
	return m
}

// Requests gives the turns of the chat that began with a prompt. Each must be answered.
func (m *Model) Requests(prompt string) <-chan *Request { return m.chats[prompt] }

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var api protocol
	switch path := r.URL.Path; {
	case r.Method != http.MethodPost:
	case strings.HasSuffix(path, "/messages"):
		api = anthropic{}
	case strings.HasSuffix(path, "/responses"):
		api = openAI{}
	case strings.HasSuffix(path, ":streamGenerateContent"):
		api = google{}
	}
	if api == nil {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body) // a cut body does not parse
	request, err := api.read(body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	request.Body, request.reply = body, make(chan Reply, 1)
	if chat := m.chatOf(request); chat == nil {
		request.Answer(Reply{Text: "Fine."})
	} else {
		select {
		case chat <- &request:
		case <-r.Context().Done():
		}
	}
	select {
	case reply := <-request.reply:
		w.Header().Set("Content-Type", "text/event-stream")
		api.write(w, fmt.Sprint("turn_", m.turns.Add(1)), reply)
	case <-r.Context().Done():
	}
}

// chatOf goes by the latest prompt, since a subagent may inherit its parent's. It returns nil for
// what a client asks on the side, with no tools, such as a title for the chat.
func (m *Model) chatOf(request Request) chan *Request {
	if len(request.Tools) == 0 {
		return nil
	}
	for _, said := range slices.Backward(request.said) {
		for prompt, chat := range m.chats {
			if strings.Contains(said, prompt) {
				return chat
			}
		}
	}
	return nil
}

// textOf returns every string in a JSON value, one after another.
func textOf(data json.RawMessage) string {
	var text strings.Builder
	var walk func(value any)
	walk = func(value any) {
		switch value := value.(type) {
		case string:
			text.WriteString(value + "\n")
		case []any:
			for _, element := range value {
				walk(element)
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(value[key])
			}
		}
	}
	var value any
	_ = json.Unmarshal(data, &value) // what is absent has no text
	walk(value)
	return text.String()
}

// event writes one server-sent event, whose data has its name as "type" and then these members.
func event(w io.Writer, name, members string, args ...any) {
	_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", name, fmt.Sprintf(members, args...))
}

func quoted(text string) []byte {
	data, _ := json.Marshal(text) // a string always encodes
	return data
}
