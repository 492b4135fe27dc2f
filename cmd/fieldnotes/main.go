// Command fieldnotes is the working memory of an operator and their coding agent.
package main

import (
	"context"
	"os"
	"runtime/debug"

	"fieldnotes/internal/front/cli"
	"fieldnotes/internal/front/mcp"
	"fieldnotes/internal/front/web"
)

// version is set by the Makefile. Without it, the version is the one that Go recorded in the build.
var version string

func main() {
	if version == "" {
		version = recordedVersion()
	}
	program := cli.Program{Version: version, ServeMCP: mcp.Serve, ServeWeb: web.Serve}
	os.Exit(cli.Run(context.Background(), os.Args[1:], program))
}

func recordedVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
