// Package mcp serves the agents' tools over the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/tool"
	"fieldnotes/internal/workspace"
)

// Serve answers the requests on in until it ends. It reads the settings for each call, and so
// sees changed settings and a store that was made after the start.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version, groups string, where workspace.Options) error {
	tools, instructions, err := tool.Select(groups)
	if err != nil {
		return err
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "fieldnotes", Version: version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	server.AddReceivingMiddleware(surviving)
	open := workspace.Opener(where)
	for _, t := range tools {
		schema, err := t.Schema()
		if err != nil {
			return err
		}
		trim(schema)
		hints := &sdk.ToolAnnotations{ReadOnlyHint: t.ReadOnly, OpenWorldHint: new(false)}
		if !t.ReadOnly {
			// Unless it is told that a tool destroys nothing, `codex exec` cancels every call that writes.
			hints.DestructiveHint = new(false)
		}
		listed := &sdk.Tool{Name: t.Name, Description: t.Description, InputSchema: schema, Annotations: hints}
		server.AddTool(listed, handler(t, open))
	}
	return server.Run(ctx, newLines(in, out))
}

// trim takes out what every chat would pay for and no model needs: that a value may be null, and
// that other keys are refused. An object that is described in words does not list its keys too.
func trim(schema *jsonschema.Schema) {
	schema.Types = slices.DeleteFunc(slices.Clone(schema.Types), func(name string) bool { return name == "null" })
	if len(schema.Types) == 1 {
		schema.Type, schema.Types = schema.Types[0], nil
	}
	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Not != nil {
		schema.AdditionalProperties = nil
	}
	if schema.Description != "" {
		schema.Properties, schema.PropertyOrder, schema.Required = nil, nil, nil
	}
	for _, property := range schema.Properties {
		trim(property)
	}
	if schema.Items != nil {
		trim(schema.Items)
	}
}

// surviving keeps one request's panic from ending the server.
func surviving(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		defer fault.Recover(&err)
		return next(ctx, method, request)
	}
}

// handler replies in text alone: given structured content too, some agents drop the one and some the other.
func handler(t tool.Tool, open func() (*workspace.Workspace, error)) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var reply []byte
		ws, err := open()
		if err == nil {
			reply, err = t.Call(ctx, ws, withoutClientsKey(request.Params.Arguments))
		}
		if err != nil {
			reply = jsonio.Failure(err)
		}
		return &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: string(reply)}}}, nil
	}
}

// withoutClientsKey drops the argument that Gemini CLI adds to every tool for its own use, and passes on.
func withoutClientsKey(input json.RawMessage) []byte {
	const key = "wait_for_previous"
	var members map[string]json.RawMessage
	if json.Unmarshal(input, &members) != nil || members[key] == nil {
		return input
	}
	delete(members, key)
	rest, _ := json.Marshal(members) // they have just been decoded
	return rest
}
