package setup

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"fieldnotes/internal/text/textfile"
)

func FuzzSetupTwiceIsSetupOnce(f *testing.F) {
	f.Add(uint8(0), []byte("// mine\r\n{\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"x\"}]},]}, /* c */ \"a\": 1}"))
	f.Add(uint8(1), []byte("model = \"m\"\n[mcp_servers.other]\nargs = [\n\"a\"]\n# end"))
	f.Add(uint8(2), []byte("# mine\nhooks:\n  Stop:\n  - command: x\nmcp_servers: {}\nk: [a, {b: c}]\n"))
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		s := settings{format: []format{jsonFormat{}, tomlFormat{}, yamlFormat{}}[kind%3], server: &server{"fieldnotes", []string{"mcp"}}}
		if kind%3 != 1 {
			s.hooks = []hook{{"Stop", "", "fieldnotes hook claude", "", 10}, {"Before", "^Bash$", "fieldnotes hook claude", "", 10}}
		}
		var err error
		if s.tree, err = s.format.decode(textfile.Read(data)); err != nil {
			return
		}
		once, err := s.edited(data, s.add)
		if err != nil {
			return
		}
		if twice, err := s.edited(once, s.add); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("%q became %q, and then %q, %v", data, once, twice, err)
		}
		_, _ = s.edited(once, s.strip) // it may refuse, but not hang or crash
	})
}

func FuzzStartUpFileComesBackAsItWas(f *testing.F) {
	f.Add([]byte("alias l=ls\r\n" + blockEnd))
	f.Add([]byte("a\n" + blockStart + "\nold\n" + blockEnd + createdMark + "\nb"))
	path := filepath.Join(f.TempDir(), ".bashrc")
	f.Fuzz(func(t *testing.T, data []byte) {
		edit := func(old []byte, remove bool) ([]byte, error) {
			if err := os.WriteFile(path, old, 0o600); err != nil {
				t.Fatal(err)
			}
			file, err := startupFile{shell: "bash", path: path, line: rcLine}.plan(Request{Program: "/bin/fieldnotes", Remove: remove})
			return file.after, err
		}
		once, err := edit(data, false)
		if err != nil {
			return
		}
		twice, _ := edit(once, false)
		removed, _ := edit(once, true)
		if !bytes.Equal(once, twice) || !bytes.Contains(data, []byte(blockStart)) && !bytes.Equal(removed, data) {
			t.Errorf("%q became %q, %q and %q", data, once, twice, removed)
		}
	})
}

func FuzzPluginsWiringReadsBack(f *testing.F) {
	f.Add("/my \"tools\"/fieldnotes", "const wiring = \n")
	f.Fuzz(func(t *testing.T, program, store string) {
		wiringOf([]byte(wiringLine + store))
		request := Request{Program: string([]rune(program)), Flags: []string{"--store", string([]rune(store))}}
		plugin := Layout{PluginSource: "// Ours.\n" + wiringLine + "WIRING\n"}.plugin(request)
		if got := wiringOf([]byte(plugin)); got.Command != request.Program || got.Args[2] != request.Flags[1] {
			t.Errorf("%s reads as %+v", plugin, got)
		}
	})
}
