package terminal

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fieldnotes/internal/dev/seeded"
)

func TestMarksAreFoundHoweverTheOutputIsCut(t *testing.T) {
	const ours = "\x1b]133;D;1;fieldnotes=TOKEN;7;/a b\a"
	pieces := []string{ours, "text", "\x1b", "\x1b]133;", "\x1b]133;A\x1b\\", "\x1b]133;D;0;fieldnotes=GUESS;\a",
		"\a", "\xff\n"}
	seeded.Check(t, 500, func(t *rapid.T) {
		output := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "output"), "")
		var got strings.Builder
		scanner := markScanner{token: "TOKEN", text: func(text []byte) { got.Write(text) }}
		scanner.mark = func(mark Mark) { got.WriteString("<" + mark.Kind + "|" + mark.Detail + ">") }
		for rest := output; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			scanner.scan([]byte(rest[:n]))
			rest = rest[n:]
		}
		if want := strings.ReplaceAll(output, ours, "<D;1|7;/a b>"); got.String()+string(scanner.held) != want {
			t.Fatalf("got %q and holds %q, want %q", &got, scanner.held, want)
		}
	})
}

func TestShownText(t *testing.T) {
	for written, want := range map[string]string{
		"\x1b[01;31m\x1b[Kerror:\x1b[m x\r\n":                "error: x\n",
		"10%\r50%\r\x1b[Kfailed\r\n":                         "failed\n",
		"|\x1b[1G\x1b[0Knpm error\r\n":                       "npm error\n",
		"\x1b]0;title\a\x1b]8;;file:///a\x1b\\a.c\x1b(B\r\n": "a.c\n",
		"no end\x1b[1m\x1b[7m%\x1b[27m\x1b[0m    \r \r":      "no end",
	} {
		if got := shownText(written); got != want {
			t.Errorf("%q gave %q, want %q", written, got, want)
		}
	}
}

func FuzzOutputWithoutOurTokenPassesUnchanged(f *testing.F) {
	f.Add("\x1b]133;D;0;fieldnotes=GUESS;\a10%\r\x1b[K\x1b]0;title\x1b\\done\r\n", uint8(9))
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		var got []byte
		// No mark can hold this token.
		scanner := markScanner{token: "\n", text: func(text []byte) { got = append(got, text...) }}
		for rest := output; rest != ""; {
			n := min(len(rest), int(size)+1)
			scanner.scan([]byte(rest[:n]))
			rest = rest[n:]
		}
		if passed := string(got) + string(scanner.held); passed != output || len(shownText(output)) > 3*len(output) {
			t.Errorf("%q passed as %q, and shows as %q", output, passed, shownText(output))
		}
	})
}
