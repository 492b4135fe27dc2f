package standin

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// openAI is the Responses API, which Codex speaks. A tool in a namespace is named NAMESPACE.TOOL.
type openAI struct{}

type openAITool struct {
	Name  string
	Tools []openAITool
}

func (openAI) read(body []byte) (request Request, err error) {
	var sent struct {
		Tools []openAITool
		Input []struct {
			Type, Role      string
			Content, Output json.RawMessage
			// Tools are those that a search has found.
			Tools []openAITool
		}
	}
	err = json.Unmarshal(body, &sent)
	for _, item := range sent.Input {
		sent.Tools = append(sent.Tools, item.Tools...)
		if item.Role == "assistant" || strings.HasSuffix(item.Type, "_call") {
			request.News = ""
			continue
		}
		request.News += textOf(item.Content) + textOf(item.Output)
		if item.Role == "user" {
			request.said = append(request.said, textOf(item.Content))
		}
	}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Name)
		for _, inner := range tool.Tools {
			request.Tools = append(request.Tools, tool.Name+"."+inner.Name)
		}
	}
	return request, err
}

func (openAI) write(w io.Writer, id string, reply Reply) {
	call := fmt.Sprintf(`"call_id":"call_%s","name":%q`, id, reply.Tool)
	if namespace, name, found := strings.Cut(reply.Tool, "."); found {
		call = fmt.Sprintf(`"call_id":"call_%s","namespace":%q,"name":%q`, id, namespace, name)
	}
	var item string
	switch {
	case reply.Tool == "":
		const message = `"type":"message","role":"assistant","content":[{"type":"output_text","text":%s}]`
		item = fmt.Sprintf(message, quoted(reply.Text))
	case reply.Tool == "tool_search":
		item = fmt.Sprintf(`"type":"tool_search_call","call_id":"call_%s","execution":"client","arguments":%s`,
			id, reply.Input)
	case json.Valid([]byte(reply.Input)):
		item = fmt.Sprintf(`"type":"function_call",%s,"arguments":%s`, call, quoted(reply.Input))
	default:
		item = fmt.Sprintf(`"type":"custom_tool_call",%s,"input":%s`, call, quoted(reply.Input))
	}
	event(w, "response.created", `,"response":{"id":%q}`, id)
	event(w, "response.output_item.done", `,"item":{%s}`, item)
	event(w, "response.completed",
		`,"response":{"id":%q,"usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}`, id)
}
