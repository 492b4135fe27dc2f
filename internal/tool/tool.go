// Package tool defines each of the agents' tools once, for `fieldnotes mcp` and `fieldnotes tool`
// alike, and keeps every reply short enough for an agent's context.
package tool

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"fieldnotes/internal/fault"
	"fieldnotes/internal/sys/shell"
	"fieldnotes/internal/text/jsonio"
	"fieldnotes/internal/text/plain"
	"fieldnotes/internal/text/secret"
	"fieldnotes/internal/workspace"
)

// Tool is an operation that an agent may call.
type Tool struct {
	Name        string
	Description string
	ReadOnly    bool

	// quotes says that the result holds the text of notes, and so must be marked as quoted.
	quotes bool
	// rest tells an agent how to get what had to be cut from a reply.
	rest  string
	input reflect.Type
	run   func(context.Context, *workspace.Workspace, []byte) (any, error)
}

// define completes a tool with its function. In's json and jsonschema tags give the input schema.
func define[In, Out any](t Tool, run func(context.Context, *workspace.Workspace, In) (Out, error)) Tool {
	t.Description, t.rest = shell.Runnable(t.Description), shell.Runnable(t.rest)
	t.input = reflect.TypeFor[In]()
	t.run = func(ctx context.Context, ws *workspace.Workspace, input []byte) (any, error) {
		var in In
		if len(bytes.TrimSpace(input)) > 0 {
			if err := jsonio.DecodeStrict(input, &in); err != nil {
				return nil, fmt.Errorf("bad input for %s: %s; %s", t.Name, jsonio.Message(err), t.usage())
			}
		}
		return run(ctx, ws, in)
	}
	return t
}

// Call runs the tool, unless the operator has switched agents off. It returns the JSON object
// of a success, which is shorter than MaxReply. Secrets are masked in that, and in an error.
func (t Tool) Call(ctx context.Context, ws *workspace.Workspace, input []byte) (reply []byte, err error) {
	defer fault.Recover(&err)
	on, err := ws.AI()
	if err != nil {
		return nil, err
	}
	if !on {
		const next = "carry on without it, or ask them to run `fieldnotes ai on`"
		return nil, fmt.Errorf("the operator has switched AI access off for %s; %s", ws.Dir, shell.Runnable(next))
	}
	result, err := t.run(ctx, ws.ForAgent(), input)
	if err != nil {
		return nil, refusal{err, ws.Secrets()}
	}
	return t.reply(result, ws.Secrets())
}

// refusal keeps an error that quotes a huge input within a reply. The advice is at its end.
type refusal struct {
	error
	known secret.Known
}

func (r refusal) Unwrap() error { return r.error }

func (r refusal) Error() string {
	const kept = MaxReply / 16 // JSON may spend six bytes on one
	return strings.ToValidUTF8(plain.Ends(shell.Runnable(r.known.Mask(r.error.Error())), kept, " … "), "")
}

// Schema returns the JSON schema of the tool's input.
func (t Tool) Schema() (*jsonschema.Schema, error) {
	return jsonschema.ForType(t.input, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[jsonio.Strings]():  {Types: []string{"array", "string"}, Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[jsonio.Embedded](): {Types: []string{"object", "string"}},
	}})
}

func (t Tool) usage() string {
	schema, err := t.Schema()
	if err != nil || len(schema.Properties) == 0 {
		return "it takes {}"
	}
	return "it takes an object with " + strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", ")
}
