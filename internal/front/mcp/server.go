// Package mcp serves the agents' tools over the Model Context Protocol.
package mcp

import (
	"context"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/jsonio"
	"fieldnotes/internal/op"
	"fieldnotes/internal/store"
)

// Serve answers the requests on in until it ends. Each call finds the store anew, and so sees
// changed settings and a store that was made after the start.
func Serve(ctx context.Context, in io.Reader, out io.Writer, offer op.Offer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "fieldnotes", Version: offer.Version}, &sdk.ServerOptions{
		Instructions: offer.Instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	server.AddReceivingMiddleware(surviving)
	for _, tool := range offer.Tools {
		schema, err := tool.Schema()
		if err != nil {
			return err
		}
		server.AddTool(&sdk.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: schema,
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, OpenWorldHint: new(false)},
		}, handler(tool, offer.Store))
	}
	return server.Run(ctx, newLines(in, out))
}

// surviving keeps one request's panic from ending the server.
func surviving(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		defer fault.Recover(&err)
		return next(ctx, method, request)
	}
}

// handler replies in text alone: given structured content too, some agents drop the one and some the other.
func handler(tool op.Op, where store.Options) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		reply, err := call(ctx, tool, where, request.Params.Arguments)
		if err != nil {
			reply = jsonio.Failure(err)
		}
		return &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: string(reply)}}}, nil
	}
}

func call(ctx context.Context, tool op.Op, where store.Options, input []byte) ([]byte, error) {
	s, err := store.Find(where)
	if err != nil {
		return nil, err
	}
	result, err := tool.Call(ctx, s, input)
	if err != nil {
		return nil, err
	}
	return jsonio.Success(result)
}
