// Command fieldnotes is the working memory of an operator and their coding agent.
package main

import (
	"context"
	"os"

	"fieldnotes/internal/front/cli"
	"fieldnotes/internal/front/hook"
	"fieldnotes/internal/front/mcp"
	"fieldnotes/internal/store"
)

// version is set by the Makefile.
var version = "devel"

func main() {
	ctx, args := context.Background(), os.Args[1:]
	// An agent waits for its hook at every step, so the usual call skips setting up the command line.
	if len(args) == 2 && args[0] == "hook" && hook.Run(ctx, args[1], store.Options{}) == nil {
		return
	}
	os.Exit(cli.Run(ctx, args, cli.Program{Version: version, ServeMCP: mcp.Serve, Hook: hook.Run}))
}
