//go:build agents

// Package agenttest plays the model for the coding agents' real clients, and judges fieldnotes by
// what reaches the model. `make agent-test` runs it.
package agenttest

import (
	"flag"
	"fmt"
	"net"
	"os"
	"testing"
)

var (
	program = flag.String("program", "", "the built fieldnotes")
	modules = flag.String("modules", "", "the node_modules folder that holds the clients")
	agents  = flag.String("agents", "", "the clients to try, with spaces between them")
	node    = flag.String("node", "", "Node 22 or later; without it Gemini CLI is skipped")
)

// TestMain starts no client where it could reach a network.
func TestMain(m *testing.M) {
	flag.Parse()
	interfaces, err := net.Interfaces()
	offline := err == nil
	for _, each := range interfaces {
		offline = offline && (each.Flags&net.FlagLoopback != 0 || each.Flags&net.FlagUp == 0)
	}
	if !offline || *modules == "" {
		fmt.Fprintln(os.Stderr, "these tests need a network that has only loopback; run them with `make agent-test`")
		os.Exit(1)
	}
	os.Exit(m.Run())
}
