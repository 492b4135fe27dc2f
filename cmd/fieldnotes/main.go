// Command fieldnotes is the working memory of an operator and their coding agent.
package main

import (
	"context"
	"os"

	"fieldnotes/internal/front/cli"
	"fieldnotes/internal/front/hook"
	"fieldnotes/internal/front/mcp"
	"fieldnotes/internal/front/web"
)

// version is set by the Makefile.
var version = "devel"

func main() {
	ctx, args := context.Background(), os.Args[1:]
	if hook.Shortcut(ctx, args) {
		return
	}
	os.Exit(cli.Run(ctx, args, cli.Program{Version: version, ServeMCP: mcp.Serve, ServeWeb: web.Serve, Hook: hook.Run}))
}
