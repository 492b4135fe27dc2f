package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"fieldnotes/internal/workspace"
)

type webServer func(ctx context.Context, where workspace.Options, addr string, ready func(url string) error) error

func serveCommand(serve webServer) *cli.Command {
	return &cli.Command{
		Name: "serve", Category: groupWork, Usage: "search, write, review and follow plans in a browser",
		Description: "Prints an address that holds this run's token, and serves until Ctrl-C.",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "addr", Value: "127.0.0.1:0", Usage: "listen on the loopback `HOST:PORT`; port 0 picks a free one"}},
		Action: storeless(noWords, func(c *call) error {
			ctx, stop := signal.NotifyContext(c.ctx(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return serve(ctx, c.options(), c.String("addr"), func(url string) error {
				if isTerminal(os.Stderr) {
					warn("open this address in a browser; Ctrl-C stops the server")
				}
				return c.show(struct {
					URL string `json:"url"`
				}{url}, nil, func(p *printer) { p.linef("%s", url) })
			})
		}),
	}
}
