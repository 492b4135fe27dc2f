// Command manual writes the man page and the shell completions below a folder such as
// /usr/local/share. Both come from the command line's own definitions.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"fieldnotes/internal/front/cli"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: manual FOLDER VERSION")
		os.Exit(1)
	}
	if err := write(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "manual:", err)
		os.Exit(1)
	}
}

func write(share, version string) error {
	app := cli.Describe(cli.Program{Version: version})
	for name, text := range map[string]string{
		"man/man1/fieldnotes.1":                     manPage(app),
		"bash-completion/completions/fieldnotes":    cli.Completion(app, "bash"),
		"zsh/site-functions/_fieldnotes":            cli.Completion(app, "zsh"),
		"fish/vendor_completions.d/fieldnotes.fish": cli.Completion(app, "fish"),
	} {
		path := filepath.Join(share, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
