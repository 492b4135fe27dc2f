package logs

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"fieldnotes/internal/text/output"
)

// rows gives each fault as its first line's number and its count.
func rows(l *Log) (rows []string) {
	for _, g := range l.Groups {
		if g.Part != output.Quiet {
			rows = append(rows, fmt.Sprintf("%d:%d×", g.First.Line, g.Count))
		}
	}
	return rows
}

func TestWhatIsOneFault(t *testing.T) {
	const at = "Mar  3 04:10:22 web1 "
	for name, c := range map[string]struct{ log, want string }{
		"times, ids, addresses and counts": {
			at + "relayd[1]: job 9f4ef63a failed for 10.0.0.1 after 3 tries\nMar  4 05:00:00 web2 relayd[77]: job 0b1c22d7 failed for 10.9.8.7 after 12 tries", "1:2×",
		},
		"another reason":  {at + "a[1]: cannot open db: Permission denied\n" + at + "a[1]: cannot open db: File exists", "1:1× 2:1×"},
		"another name":    {"error: no module named 'yaml'\nok\nerror: no module named 'toml'", "1:1× 3:1×"},
		"another port":    {at + "a[1]: cannot reach 10.0.0.1:5432\n" + at + "a[1]: cannot reach 10.0.0.1:6379", "1:1× 2:1×"},
		"another code":    {at + "a[1]: upload failed with status 403\n" + at + "a[1]: upload failed with status 503", "1:1× 2:1×"},
		"another program": {at + "a[1]: cannot open db\n" + at + "b[2]: cannot open db", "1:1× 2:1×"},
		"a bare repeat":   {strings.Repeat("gpg: encryption failed: Unusable public key\n", 3), "1:3×"},
		"a trace": {
			"Traceback (most recent call last):\n  File \"a.py\", line 3, in <module>\n    run()\nKeyError: 'PORT'\nmake: *** [Makefile:2: all] Error 1", "4:1×",
		},
		"two services by turns": {
			"web-1 | Traceback (most recent call last):\ndb-1  | FATAL: the database is corrupt\nweb-1 |   File \"a.py\", line 3, in f\nweb-1 | KeyError: 'PORT'", "4:1× 2:1×",
		},
		"a late footer":      {"tar: a.dat: Cannot open: Permission denied\n+ du\n" + strings.Repeat("4 files\n", 15) + "stage finished with status 2", "1:1×"},
		"a footer by itself": {"tar: a.dat: Cannot open: Permission denied\n" + strings.Repeat("4 files\n", 40) + "stage finished with status 2", "1:1× 42:1×"},
		"passed tests":       {"ok 1 - cart reports an error on bad input\ntest_failure (a.B) ... ok\n--- PASS: TestError (0.00s)", ""},
		"advice and a tally": {"[ERROR] the pom is malformed\n[ERROR]     no version was given, which is an error\n[ERROR] For more on the error, read on\nFound 1 error in 1 file", "1:1×"},
		"a padded error":     {"[ERROR]    the disk is full", "1:1×"},
		"a CI job": {
			"2026-03-03T04:10:22.1Z error: the lock is invalid\n2026-03-03T04:10:22.2Z ##[error]Process completed with exit code 1.", "1:1×",
		},
		"a progress bar": {"10%\r50%\r100%\r\n\nerror: the disk is full\r\n", "3:1×"},
	} {
		if got := strings.Join(rows(Of(c.log)), " "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestALongLogIsReadAsAShortOne(t *testing.T) {
	var text strings.Builder
	for i := 0; text.Len() < 3*chunkSize; i++ {
		fmt.Fprintf(&text, "Traceback (most recent call last):\n  File \"a.py\", line %d, in f\nKeyError: 'PORT'\nserved %d\n", i, i)
	}
	text.WriteString(strings.Repeat("x", 2*chunkSize) + "\nerror: the last line is torn")
	l := New()
	if err := l.Read(iotest.HalfReader(strings.NewReader(text.String())), &Place{}); err != nil {
		t.Fatal(err)
	}
	l.Flush()
	if want := rows(Of(text.String())); len(want) != 2 || !slices.Equal(rows(l), want) {
		t.Errorf("got %v, want %v", rows(l), want)
	}
}

func TestFaultsPastTheLimitAreCounted(t *testing.T) {
	var text strings.Builder
	for i := range MostFaults + 5 {
		word := strings.Map(func(digit rune) rune { return digit - '0' + 'k' }, fmt.Sprint(1000+i))
		fmt.Fprintf(&text, "Mar  3 04:10:22 web1 a[1]: cannot %s the queue\n", word)
	}
	if l := Of(text.String()); len(l.Groups) != MostFaults || l.Ungrouped != 5 {
		t.Errorf("%d groups, and %d ungrouped", len(l.Groups), l.Ungrouped)
	}
}

func FuzzAnyBytesAreALog(f *testing.F) {
	f.Add("Mar  3 04:10:22 web1 a[1]: error: x\n\tat a.b(C.java:1)\n{\"msg\":\"\\n\"}\na=\"\n[\n##[\n\x00\xff\r1.2.3.4:5")
	f.Fuzz(func(t *testing.T, text string) {
		l := Of(text)
		for _, g := range l.Groups {
			if g.First.Line < 1 || g.LastLine < g.First.Line || g.LastLine > l.Lines {
				t.Errorf("lines %d to %d of %d", g.First.Line, g.LastLine, l.Lines)
			}
		}
	})
}
