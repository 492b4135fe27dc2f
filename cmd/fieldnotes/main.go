// Command fieldnotes is the working memory of an operator and their coding agent.
package main

import (
	"context"
	"os"

	"fieldnotes/internal/front/cli"
	"fieldnotes/internal/front/web"
)

// version is set by the Makefile.
var version = "devel"

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], version, web.Serve))
}
