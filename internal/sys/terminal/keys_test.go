package terminal

import "testing"

func TestATerminalsRepliesAreNotTyping(t *testing.T) {
	for input, want := range map[string]string{
		"\x1b[12;40R": "",
		"\x1b]11;rgb:1e1e/1e1e/1e1e\x1b\\\x1b[1;1R":     "",
		"\x1b]10;rgb:ff/ff/ff\a":                        "",
		"\x1b[?62;22c\x1b[>0;276;0c\x1b[0n":             "",
		"\x1bP>|tmux 3.3a\x1b\\\x1b[?2026;2$y\x1b[?0u":  "",
		"\x1b[8;30;200t\x1b[I\x1b[O\x1b_Gi=31;OK\x1b\\": "",
		"pin\x1b[3;1R42\r":                              "pin42\r",
		"\x1b[A\x1bOB\x1b[97u\x1b[3~\x1b":               "\x1b[A\x1bOB\x1b[97u\x1b[3~\x1b",
		"\x1b[200~pasted\x1b[201~":                      "\x1b[200~pasted\x1b[201~",
	} {
		if got := string(typedIn([]byte(input))); got != want {
			t.Errorf("%q: typed %q, want %q", input, got, want)
		}
	}
}
