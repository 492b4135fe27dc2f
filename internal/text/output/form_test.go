package output_test

import (
	"strings"
	"testing"

	"fieldnotes/internal/dev/labelled"
	"fieldnotes/internal/text/output"
)

func signature(text string) string { return output.Read(text).Signature() }

func TestSignatureIgnoresOnlyWhatDiffersFromRunToRun(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"2026-03-03 04:10:22 relayd[9042]: error: spool lock held by pid 311",
			"2026-04-01 11:00:07 relayd[77]: error: spool lock held by pid 4", true},
		{"fatal: Unable to create '/home/ann/shop/.git/index.lock': File exists.",
			"fatal: Unable to create '/srv/my-blog/.git/index.lock': File exists.", true},
		{"main.c:12:5: error: expected declaration specifiers",
			"main.c:80:1: error: expected declaration specifiers", true},
		{"ModuleNotFoundError: No module named 'yaml'", "ModuleNotFoundError: No module named 'requests'", false},
		{"curl: (22) The requested URL returned error: 404", "curl: (22) The requested URL returned error: 503", false},
		{"error: exit status 1", "error: exit status 1", false},
	} {
		if a, b := signature(c.a), signature(c.b); (a != "" && a == b) != c.same {
			t.Errorf("%q gives %q, and %q gives %q", c.a, a, c.b, b)
		}
	}
}

func TestSignatureJoinsNoTwoFaults(t *testing.T) {
	faults, owners := labelled.Faults(), map[string]string{}
	twice, trimmed := 0, 0
	for _, f := range faults {
		a, b, lines := signature(f.A.Output), signature(f.B.Output), signature(strings.Join(f.A.ErrorLines, "\n"))
		if a != "" && a == b {
			twice++
		}
		if a != "" && a == lines {
			trimmed++
		}
		for _, s := range []string{a, b, lines} {
			if other := owners[s]; s != "" && other != "" && other != f.ID {
				t.Errorf("%s and %s share %q", other, f.ID, s)
			}
			owners[s] = f.ID
		}
	}
	t.Logf("of %d faults, %d are the same in two projects, and %d whole and trimmed", len(faults), twice, trimmed)
}
