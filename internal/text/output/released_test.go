package output_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"fieldnotes/internal/dev/labelled"
	"fieldnotes/internal/text/output"
)

// oddOutputs have what the recorded faults lack: a terminal's codes, secrets, and no error at all.
var oddOutputs = []string{
	"fetching 10%\rfetching 100%\r\n\x1b]0;title\a\x1b[1;31merror\x1b[0m: the spool is locked\r\n",
	"\x1b[01m\x1b[Kmain.c:3:1:\x1b[m\x1b[K \x1b[01;31m\x1b[Kerror: \x1b[m\x1b[K\x1b]8;;https://x.example\x1b\\expected\x1b]8;;\x1b\\ a name\x1b(B",
	"error: \x1b[4:3mcurly\x1b[0m \x1b[200~pasted\x1bPq\x1b\\ \x1b[1 q\x1bc\x1b=words\a",
	`\033[31mfatal\033[0m: no ^[[1mring^[[0m #033[0m [31mhere[0m`,
	"error: login failed for DB_PASS=hunter2",
	"fatal: cannot reach postgres://shop:s3cretpw@db.internal:5432/shop: Connection refused",
	"curl: (22) 401 with Authorization: Bearer abcdef0123456789abcdef",
	"error: the token ghp_" + strings.Repeat("a1B2", 9) + " has expired",
	"Dec 29 01:00:00 web2 app[3]: psycopg2.OperationalError: FATAL: sorry, too many clients already",
	"2026-03-03T04:10:22.311Z ERROR [pool-1] cannot write /tmp/ccA8x2.o after 0.31s\n2026-03-03T04:10:23Z INFO bye",
	`{"level":"error","ts":1767000000.5,"msg":"dial tcp 10.0.0.7:6379: connect: connection refused\nretrying"}`,
	"one\ntwo\nthree\nfour",
	"ошибка: не удалось открыть файл «ключ»: Отказано в доступе",
	"error: " + strings.Repeat("a very long line ", 100) + "\xff\x00",
}

// Notes hold these fingerprints, so testdata/released.txt never changes. If this test fails, undo
// the change, or make it part of a new kind of fingerprint.
func TestReleasedFingerprintsStillMatch(t *testing.T) {
	outputs := map[string]string{}
	for i, text := range oddOutputs {
		outputs[fmt.Sprint("odd-", i)] = text
	}
	for _, f := range labelled.Faults() {
		outputs[f.ID+"/a"], outputs[f.ID+"/b"] = f.A.Output, f.B.Output
	}
	pinned, err := os.ReadFile("testdata/released.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(pinned)) {
		want, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if got := output.Read(outputs[name]).Fingerprint(); got != want {
			t.Errorf("%s has the fingerprint %s, and the release wrote %s", name, got, want)
		}
	}
}
