package standin

import (
	"encoding/json"
	"io"
)

// anthropic is the Messages API, which Claude Code and opencode speak.
type anthropic struct{}

func (anthropic) read(body []byte) (request Request, err error) {
	var sent struct {
		System   json.RawMessage
		Tools    []struct{ Name string }
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
	}
	err = json.Unmarshal(body, &sent)
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	request.News = textOf(sent.System)
	for _, message := range sent.Messages {
		if message.Role == "assistant" {
			request.News = ""
			continue
		}
		request.News += textOf(message.Content)
		blocks := []struct{ Text string }{{}}
		if json.Unmarshal(message.Content, &blocks[0].Text) != nil {
			_ = json.Unmarshal(message.Content, &blocks) // it is a string or a list
		}
		for _, block := range blocks {
			request.said = append(request.said, block.Text)
		}
	}
	return request, err
}

func (anthropic) write(w io.Writer, id string, reply Reply) {
	const usage = `"usage":{"input_tokens":1,"output_tokens":1}`
	event(w, "message_start",
		`,"message":{"id":"msg_%s","type":"message","role":"assistant","model":"stand-in","content":[],%s}`, id, usage)
	reason := "tool_use"
	if reply.Tool == "" {
		reason = "end_turn"
		event(w, "content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
		event(w, "content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":%s}`, quoted(reply.Text))
	} else {
		event(w, "content_block_start",
			`,"index":0,"content_block":{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, id, reply.Tool)
		event(w, "content_block_delta",
			`,"index":0,"delta":{"type":"input_json_delta","partial_json":%s}`, quoted(reply.Input))
	}
	event(w, "content_block_stop", `,"index":0`)
	event(w, "message_delta", `,"delta":{"stop_reason":%q},%s`, reason, usage)
	event(w, "message_stop", "")
}
