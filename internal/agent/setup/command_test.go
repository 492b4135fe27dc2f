package setup

import (
	"slices"
	"testing"

	"fieldnotes/internal/text/shellwords"
)

func TestAHooksCommandIsQuotedForWhatRunsIt(t *testing.T) {
	for _, c := range []struct {
		runner                      Runner
		program, store, line, shell string
	}{
		{posixShell, "/o'b/fieldnotes", "/a b", `'/o'\''b/fieldnotes' hook x --store '/a b'`, ""},
		{NamedPowerShell, "C:/bin/fieldnotes.exe", "D:/notes", `C:/bin/fieldnotes.exe hook x --store D:/notes`, ""},
		{NamedPowerShell, "fieldnotes", "D:/a,b", `& fieldnotes hook x --store 'D:/a,b'`, "powershell"},
		{PowerShell, "C:/O'B $x/fieldnotes.exe", "D:/Jo’s", `& 'C:/O''B $x/fieldnotes.exe' hook x --store 'D:/Jo’’s'`, ""},
		{NoShell, "C:/O'B/fieldnotes.exe", "D:/a b", `"C:/O'B/fieldnotes.exe" hook x --store "D:/a b"`, ""},
	} {
		words := []string{c.program, "hook", "x", "--store", c.store}
		line := c.runner.line(words...)
		if line != c.line || c.runner.shellFor(line) != c.shell {
			t.Errorf("got %s for %q, want %s for %q", line, c.runner.shellFor(line), c.line, c.shell)
		}
		if back := shellwords.Simple(asPOSIX(line)); !isOurHook(line) || !slices.Equal(back, words) {
			t.Errorf("%s is read back as %q", line, back)
		}
	}
	if line := PowerShell.line(`C:\bin\fieldnotes.exe`); line != "C:/bin/fieldnotes.exe" {
		t.Errorf("a path of Windows became %s", line)
	}
}
