package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

func TestOnlyACancelledCallGetsNoReply(t *testing.T) {
	var out strings.Builder
	l := newLines(strings.NewReader(`{"jsonrpc":"2.0","id":5,"method":"ping"}
{"jsonrpc":"2.0","id":"5","method":"ping"}
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":5}}
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":6}}
{"jsonrpc":"2.0","id":6,"method":"ping"}
`), &out)
	var calls []jsonrpc.ID
	for range 5 {
		message, err := l.Read(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if request := message.(*jsonrpc.Request); request.IsCall() {
			calls = append(calls, request.ID)
		}
	}
	for _, id := range calls {
		if err := l.Write(t.Context(), &jsonrpc.Response{ID: id, Result: json.RawMessage("{}")}); err != nil {
			t.Fatal(err)
		}
	}
	if want := `{"jsonrpc":"2.0","id":"5","result":{}}` + "\n" + `{"jsonrpc":"2.0","id":6,"result":{}}` + "\n"; out.String() != want {
		t.Errorf("the replies are %s", &out)
	}
}
