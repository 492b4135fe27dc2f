package output

import "testing"

func TestPackagesAreToldFromAProjectsOwnNames(t *testing.T) {
	for _, c := range []struct {
		line, name string
		want       bool
	}{
		{"no module named 'yaml'", "yaml", true},
		{"cannot find module './routes'", "./routes", false},
		{"cannot open 'yaml'", "yaml", false},
		{"libssl.so.3: cannot open", "libssl.so.3", true},
		{"cannot find -lssl", "-lssl", true},
	} {
		if got := IsLibrary(c.name) || NamesPackage(c.line, c.name); got != c.want {
			t.Errorf("%s in %q: got %t", c.name, c.line, got)
		}
	}
}
