package setup

import (
	"bytes"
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
			s.hooks = []hook{{"Stop", "", "fieldnotes hook claude", 10}, {"Before", "^Bash$", "fieldnotes hook claude", 10}}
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
