package workspace

import (
	"os"
	"path/filepath"
	"testing"
)

// newHome gives the test a home folder with these files, and returns it.
func newHome(t *testing.T, files map[string]string) string {
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, filepath.Join(home, name))
	}
	for _, name := range []string{"FIELDNOTES_CONFIG", "FIELDNOTES_STORE_DIR", "FIELD_NOTES_DIR", "FIELDNOTES_INDEX"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for name, text := range files {
		path := filepath.Join(home, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return home
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryStoreWithASayMustAllowAFailureToBeKept(t *testing.T) {
	home := newHome(t, map[string]string{
		"XDG_CONFIG_HOME/fieldnotes/config.jsonc": `{"field-notes": {"ignore": ["~/clients/*", "~/a[1]", "vault", "kubectl * secret", ""]}}`,
		"here/.fieldnotes/config.jsonc":           `{"field-notes": {"ignore": [], "failures": true}}`,
		"off/.fieldnotes/config.jsonc":            `{"field-notes": {"failures": false}}`,
		"broken/.fieldnotes/config.jsonc":         `{"field-notes": {"failures": fal`,
		"picky/.fieldnotes/config.jsonc":          `{"field-notes": {"ignore": ["../vendor", "data", "./deploy.sh"]}}`,
		"no-ai/.fieldnotes/state.json":            `{"ai": false}`,
	})
	ws, err := Open(Options{WorkDir: filepath.Join(home, "here")})
	must(t, err)
	for _, c := range []struct {
		dir, command    string
		person, ofAgent bool
	}{
		{"here", "make", true, true},
		{"no project", "make", true, true},
		{"off", "make", false, false},
		{"off/since/deleted", "make", false, false},
		{"broken", "make", false, false},
		{"no-ai", "make", true, false},
		{"clients/acme/src", "make", false, false},
		{"clients-list", "make", true, true},
		{"a[1]/src", "make", false, false},
		{"picky", "make", true, true},
		{"picky/vendor/x", "make", false, false},
		{"picky/data", "make", false, false},
		{"picky", "./deploy.sh prod", false, false},
		{"here", "./deploy.sh prod", true, true},
		{"here", "cd x&&sudo /bin/vault login", false, false},
		{"here", "make vaulted", true, true},
		{"here", "kubectl -n a  get 'secret' b | jq", false, false},
		{"here", "kubectl get pods", true, true},
	} {
		dir := filepath.Join(home, c.dir)
		person := ws.Stores().KeepsFailure(dir, c.command)
		ofAgent := ws.ForAgent().Stores().KeepsFailure(dir, c.command)
		if person != c.person || ofAgent != c.ofAgent {
			t.Errorf("%+v: a person's is kept: %v, an agent's: %v", c, person, ofAgent)
		}
	}
}
