package main

import (
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var managers = flag.String("managers", "", "the folder that has pnpm, yarn, bun and patch-package")

// manifest is a package.json, and with Dist a registry's entry for it.
type manifest struct {
	Name         string            `json:"name"`
	Version      string            `json:"version"`
	Dependencies map[string]string `json:"dependencies,omitempty"`
	Dist         map[string]string `json:"dist,omitempty"`
}

// TestRealPackageManagers runs the stories in testdata/managers, against a registry of its own. In it,
// clock needs @relay/tick 1.0.0, of which 2.0.0 adds a line, and 3.0.0 has the patch's.
func TestRealPackageManagers(t *testing.T) {
	if *managers == "" {
		t.Skip("`make manager-test` installs the package managers, and runs this")
	}
	mux := http.NewServeMux()
	registry := httptest.NewServer(mux)
	t.Cleanup(registry.Close)
	env := []string{
		"PATH=" + strings.Join([]string{filepath.Dir(binary), *managers, os.Getenv("PATH")}, string(os.PathListSeparator)),
		"npm_config_registry=" + registry.URL, "npm_config_audit=false", "npm_config_update_notifier=false",
		"YARN_NPM_REGISTRY_SERVER=" + registry.URL, "YARN_UNSAFE_HTTP_WHITELIST=127.0.0.1", "YARN_ENABLE_TELEMETRY=0",
		"YARN_NODE_LINKER=node-modules", "YARN_ENABLE_IMMUTABLE_INSTALLS=false", "DO_NOT_TRACK=1",
	}
	const tick = "const wait = 1;\nconst retries = %d;\nconst limit = 2;\nmodule.exports = retries;\n%s"
	known := map[string]map[string]manifest{"@relay/tick": {}, "clock": {}}
	tarballs := map[string][]byte{}
	for code, m := range map[string]manifest{
		fmt.Sprintf(tick, 1, ""):                     {Name: "@relay/tick", Version: "1.0.0"},
		fmt.Sprintf(tick, 1, "const next = 2;\n"):    {Name: "@relay/tick", Version: "2.0.0"},
		fmt.Sprintf(tick, 5, "const next = 3;\n"):    {Name: "@relay/tick", Version: "3.0.0"},
		"module.exports = require('@relay/tick');\n": {Name: "clock", Version: "1.0.0", Dependencies: map[string]string{"@relay/tick": "1.0.0"}},
	} {
		tarball, at := pack(t, m, code, env), "/"+m.Name+"/-/"+filepath.Base(m.Name)+"-"+m.Version+".tgz"
		sum := sha512.Sum512(tarball)
		m.Dist = map[string]string{"tarball": registry.URL + at, "integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:])}
		known[m.Name][m.Version] = m
		tarballs[at] = tarball
	}
	mux.HandleFunc("/{name...}", func(w http.ResponseWriter, r *http.Request) {
		if tarball, found := tarballs[r.URL.Path]; found { // yarn escapes the slash of a scope
			_, _ = w.Write(tarball)
			return
		}
		name, times := r.PathValue("name"), map[string]string{}
		for version := range known[name] {
			times[version] = "2020-01-01T00:00:00Z" // some managers wait before they take a new release
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{
			"name": name, "versions": known[name], "time": times, "dist-tags": map[string]string{"latest": "1.0.0"},
		})
	})
	runScripts(t, "managers", env...)
}

// pack returns what `npm pack` makes of a package with one file.
func pack(t *testing.T, m manifest, code string, env []string) []byte {
	u := &user{T: t, store: t.TempDir()}
	data, err := json.Marshal(m)
	u.must(err)
	u.write("package.json", string(data))
	u.write("index.js", code)
	cmd := exec.Command("npm", "pack", "--silent")
	cmd.Dir, cmd.Env = u.store, append(environment(t.TempDir()), env...)
	name, err := cmd.Output()
	u.must(err)
	return []byte(u.read(strings.TrimSpace(string(name))))
}
