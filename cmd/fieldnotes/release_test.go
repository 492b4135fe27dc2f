package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	urfave "github.com/urfave/cli/v2"

	"fieldnotes/internal/app"
	"fieldnotes/internal/front/cli"
)

// names lists every command, flag, tool and tool argument.
func names(t *testing.T) (all []string) {
	var add func(path string, flags []urfave.Flag, below []*urfave.Command)
	add = func(path string, flags []urfave.Flag, below []*urfave.Command) {
		for _, flag := range flags {
			for _, name := range flag.Names() {
				all = append(all, path+" --"+name)
			}
		}
		for _, command := range below {
			for _, name := range command.Names() {
				all = append(all, path+" "+name)
			}
			add(path+" "+command.Name, command.Flags, command.Subcommands)
		}
	}
	program := cli.Describe(cli.Program{})
	add("fieldnotes", program.Flags, program.Commands)
	for _, tool := range app.Tools() {
		schema, err := tool.Schema()
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, "tool "+tool.Name)
		for argument := range schema.Properties {
			all = append(all, "tool "+tool.Name+" "+argument)
		}
	}
	return all
}

func TestReleasedNamesAreKept(t *testing.T) {
	lists, _ := filepath.Glob("testdata/releases/*/names.txt")
	if lists == nil {
		t.Fatal("no release has a list of names")
	}
	now := names(t)
	for _, list := range lists {
		text, err := os.ReadFile(list)
		if err != nil {
			t.Fatal(err)
		}
		for name := range strings.Lines(string(text)) {
			if name = strings.TrimSpace(name); !slices.Contains(now, name) {
				t.Errorf("%s has %q, which is gone", list, name)
			}
		}
	}
}
