package mcp

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func FuzzNoLineCostsTheNextRequest(f *testing.F) {
	f.Add(`{"id": 7, "method": ` + "\n[1]\n\ufeff")
	f.Add(`{"jsonrpc":"2.0","id":"a","method":"ping"}`)
	f.Fuzz(func(t *testing.T, text string) {
		var out bytes.Buffer
		l := newLines(strings.NewReader(text+"\n"+`{"jsonrpc":"2.0","method":"last"}`+"\n"), &out)
		for sawLast := false; !sawLast; {
			message, err := l.Read(t.Context())
			if err != nil {
				t.Fatalf("after %q: %v", text, err)
			}
			data, _ := json.Marshal(message)
			sawLast = bytes.Contains(data, []byte(`"last"`))
		}
		for line := range bytes.Lines(out.Bytes()) {
			if !json.Valid(line) {
				t.Errorf("%q is answered with %q", text, line)
			}
		}
	})
}
