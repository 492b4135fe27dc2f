package standin

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// google is the Gemini API.
type google struct{}

func (google) read(body []byte) (request Request, err error) {
	var sent struct {
		SystemInstruction json.RawMessage
		Tools             []struct{ FunctionDeclarations []struct{ Name string } }
		Contents          []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse json.RawMessage
			}
		}
	}
	err = json.Unmarshal(body, &sent)
	for _, tool := range sent.Tools {
		for _, function := range tool.FunctionDeclarations {
			request.Tools = append(request.Tools, function.Name)
		}
	}
	request.News = textOf(sent.SystemInstruction)
	for _, content := range sent.Contents {
		if content.Role == "model" {
			request.News = ""
			continue
		}
		for _, part := range content.Parts {
			request.News += part.Text + textOf(part.FunctionResponse)
			request.said = append(request.said, part.Text)
		}
	}
	return request, err
}

func (google) write(w io.Writer, _ string, reply Reply) {
	part := fmt.Sprintf(`"text":%s`, quoted(reply.Text))
	if reply.Tool != "" {
		oneLine := strings.ReplaceAll(reply.Input, "\n", " ")
		part = fmt.Sprintf(`"functionCall":{"name":%q,"args":%s}`, reply.Tool, oneLine)
	}
	const chunk = `{"candidates":[{"content":{"role":"model","parts":[{%s}]},"finishReason":"STOP"}],` +
		`"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}`
	_, _ = fmt.Fprintf(w, "data: "+chunk+"\n\n", part)
}
