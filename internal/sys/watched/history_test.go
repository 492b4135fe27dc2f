package watched

import "testing"

func TestALineThatBashLeftOutIsSeenOnlyIfItIsARepeat(t *testing.T) {
	const entry = "7\t make test\n"
	for _, trial := range []struct {
		control  string
		filtered bool
		keys     string
		isRepeat bool
	}{
		{"ignoredups", false, "", true}, // as bash-preexec leaves it
		{"ignoreboth", false, "make test\r", true},
		{"ignoreboth", false, "\x1b[A\r", true},
		{"ignoreboth", false, "\x1bOA\x1bOA\x1bOB\r", true},
		{"ignoreboth", false, "!!\r", true},
		{"ignoreboth", false, "ma\t tw\x7fest\r", true},
		{"ignoreboth", false, "\x12ke t\r", true},
		{"ignoreboth", false, "\x1b[200~make test\x1b[201~\r", true},
		{"ignoreboth", true, "make test\r", true},
		{"ignoreboth", false, "", false},
		{"ignoreboth", false, " secret\r", false},
		{"ignorespace:ignoredups", false, " make test\r", false},
		{"ignoreboth", false, "x\x7f secret\r", false},
		{"ignoreboth", false, "secret\x01 \r", false},
		{"ignoreboth", false, "x secret\x01\x04\r", false},
		{"ignoreboth", false, "x\x15 secret\r", false},
		{"ignoreboth", false, "\x1b[A\x1b[H \r", false},
		{"ignoreboth", false, "\x1b[200~ secret\x1b[201~\r", false},
		{"ignoreboth", false, "answer\r secret\r", false},
		{"", true, "secret\r", false},
	} {
		line := historyLine{control: trial.control, filtered: trial.filtered, before: entry, last: entry}
		if got := line.text(trial.keys); (got == "make test") != trial.isRepeat || !trial.isRepeat && got != "" {
			t.Errorf("%+v: %q", trial, got)
		}
	}
}

func TestHalfALineTypedAheadBelongsToTheNext(t *testing.T) {
	var typed typing
	typed.add([]byte("dropped\x03make\r sec"))
	typed.taken()
	typed.add([]byte("ret\r"))
	if got := string(typed.keys); got != " secret\r" {
		t.Errorf("the next line's keys are %q", got)
	}
}
