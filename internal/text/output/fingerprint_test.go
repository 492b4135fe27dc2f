package output

import (
	"strings"
	"testing"
)

func TestFingerprintTellsFaultsApartButNotRuns(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"/srv/a/main.go:12:3: undefined: Open", "/home/b/main.go:90:11: undefined: Open", true},
		{"2026-03-03T04:10:22Z relayd[9]: error: lock held by pid 311", "2026-04-01T11:00:09Z relayd[77]: error: lock held by pid 8", true},
		{"error: cannot write /tmp/ccA8x2.o after 0.31s", "error: cannot write /tmp/ccQ91k.o after 12ms", true},
		{"error: login failed for DB_PASS=hunter2", "error: login failed for DB_PASS=[secret]", true},
		{"error: connect to 127.0.0.1:5432 refused", "error: connect to 127.0.0.1:6379 refused", false},
		{"ModuleNotFoundError: No module named 'yaml'", "ModuleNotFoundError: No module named 'requests'", false},
		{"error: request failed with status 404", "error: request failed with status 500", false},
		{"error: cannot load libssl.so.1.1", "error: cannot load libssl.so.3", false},
	} {
		if same := Read(c.a).Fingerprint() == Read(c.b).Fingerprint(); same != c.same {
			t.Errorf("%q and %q: same is %t", c.a, c.b, same)
		}
		if a, b := Form(c.a), Form(c.b); (a == b) != c.same && !strings.Contains(c.b, "[secret]") {
			t.Errorf("the forms are %q and %q", a, b)
		}
	}
}
