package output

import (
	"slices"
	"testing"
)

func TestALoggersPrefixIsTakenOff(t *testing.T) {
	const message = "cannot open the spool"
	for _, c := range []struct {
		line, source string
		level        Level
	}{
		{message, "", NoLevel},
		{"\x1b[31m" + message + "\x1b[0m", "", NoLevel},
		{"Mar  3 04:10:22 web1 relayd[90]: " + message, "relayd", NoLevel},
		{"2026-03-03T04:10:22+0100 web1 kernel: " + message, "kernel", NoLevel},
		{"2026/03/03 04:10:22 [error] 46#46: *16 " + message, "", Error},
		{"2026-03-03 04:10:22.311 UTC [8841] FATAL:  " + message, "", Error},
		{"2026-03-03 04:10:22,311 WARN [main] " + message, "", Warning},
		{`{"level":"error","msg":"` + message + `"}`, "", Error},
		{`{"PRIORITY":"3","SYSLOG_IDENTIFIER":"relayd","MESSAGE":"` + message + `"}`, "relayd", Error},
		{`{"log":"` + message + `\n","stream":"stderr"}`, "", NoLevel},
		{`time=2026-03-03T04:10:22Z level=warn msg="` + message + `"`, "", Warning},
		{"web-1  | " + message, "web-1", NoLevel},
		{"[pod/shop-7d9/web] " + message, "web", NoLevel},
		{"2026-03-03T04:10:22.1Z stderr F " + message, "", NoLevel},
		{"2026-03-03T04:10:22.1234567Z ##[error]" + message, "", Error},
	} {
		if got := ReadEntry(c.line); got.Message != message || got.Source != c.source || got.Level != c.level {
			t.Errorf("%s\nwas read as %+v", c.line, got)
		}
	}
}

func TestWhatALineIsToItsLog(t *testing.T) {
	for line, want := range map[string]Part{
		"relayd: spool index is torn at offset 4096":                            Fault,
		"Mar  3 04:10:22 web1 relayd[9]: Connection refused":                    Fault,
		`10.0.0.1 - - [03/Mar/2026:04:10:22 +0000] "GET /shop HTTP/1.1" 502 1`:  Fault,
		`10.0.0.1 - - [03/Mar/2026:04:10:22 +0000] "GET /error HTTP/1.1" 200 1`: Quiet,
		"12 passed, 0 failed": Quiet,
		"2026-03-03 04:10:22 INFO cache: Not warming, because too many keys": Quiet,
		"2026-03-03 04:10:22 INFO Skipping backup.d: not found":              Quiet,
		"2026-03-03 04:10:22 ERROR Not starting: the port is already in use": Fault,
		"copied src/error.go":                                  Quiet,
		"level=debug msg=\"cannot reuse the buffer\"":          Quiet,
		"warning: could not read the cache":                    Caution,
		"make: *** [Makefile:7: main] Error 1":                 Footer,
		"error: aborting due to 2 previous errors":             Footer,
		"Traceback (most recent call last):":                   Heading,
		"ERROR: test_sum (test_cart.CartTest.test_sum)":        Heading,
		"ERROR: the test database is unreachable":              Fault,
		"a.c:2:1: note: each undeclared name is reported once": Sequel,
	} {
		if got := ReadAlone(line).Part; got != want {
			t.Errorf("%s\nis part %d, not %d", line, got, want)
		}
	}
}

func TestAFingerprintIsKnownBehindAPrefix(t *testing.T) {
	const message = "relayd: cannot seal the vault: quorum lost"
	for _, prefixed := range []string{
		"Mar  3 04:10:22 web1 relayd[90]: cannot seal the vault: quorum lost", "Mar  3 04:10:22 web1 start.sh[90]: " + message,
	} {
		if !slices.Contains(Read(prefixed).Fingerprints(), Read(message).Fingerprint()) {
			t.Errorf("%s is taken for another failure", prefixed)
		}
	}
}
