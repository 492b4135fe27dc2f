package terminal

import (
	"crypto/rand"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"fieldnotes/internal/dev/seeded"
)

func TestMarksAreFoundHoweverTheOutputIsCut(t *testing.T) {
	const ours = "\x1b]133;fieldnotes=TOKEN;D\x1f7\x1fa\r\n\a\x1bbTOKEN\a"
	const endless = "\x1b]133;fieldnotes=TOKEN;C\x1fcut sho"
	pieces := []string{ours, "text", "\x1b", "\x1b]133;", "\x1b]133;A\x1b\\", "\x1b]133;fieldnotes=GUESS;DGUESS\a",
		"\a", "\xff\n", endless + ours}
	seeded.Check(t, 500, func(t *rapid.T) {
		output := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "output"), "")
		var got strings.Builder
		scanner := newMarkScanner("TOKEN", func(text []byte) { got.Write(text) },
			func(mark Mark) { got.WriteString("<" + mark.Kind + "|" + strings.Join(mark.Fields, "|") + ">") })
		for rest := output; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			scanner.scan([]byte(rest[:n]))
			rest = rest[n:]
		}
		want := strings.NewReplacer(ours, "<D|7|a\n\a\x1bb>", endless, "").Replace(output)
		if got.String()+string(scanner.held) != want {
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
	f.Add("\x1b]133;fieldnotes=GUESS;DGUESS\a10%\r\x1b[K\x1b]0;title\x1b\\done\r\n", uint8(9))
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		var got []byte
		scanner := newMarkScanner(rand.Text(), func(text []byte) { got = append(got, text...) }, nil)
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
