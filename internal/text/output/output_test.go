package output_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fieldnotes/internal/text/output"
)

func progress(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "[%d/%d] Compiling part %c%c\n", i, lines, 'a'+i%26, 'a'+i/26%26)
	}
	return text.String()
}

func TestTheFailureIsNamedAndItsSceneryIsNot(t *testing.T) {
	for name, c := range map[string]struct{ text, want, not string }{
		"a linker": {
			progress(5) + "/usr/bin/ld: cannot find -lzstd: No such file or directory\n" +
				"collect2: error: ld returned 1 exit status\nmake: *** [Makefile:4: app] Error 1\n",
			"/usr/bin/ld: cannot find -lzstd: No such file or directory", "make: ***",
		},
		"a panic": {
			"panic: runtime error: index out of range [3] with length 3\n\ngoroutine 1 [running]:\nmain.main()\n" +
				"\t/src/app/main.go:9 +0x1d\nexit status 2\n",
			"panic: runtime error: index out of range [3] with length 3", "main.go",
		},
		"a traceback": {
			"Traceback (most recent call last):\n  File \"app.py\", line 3, in <module>\n    import yaml\n" +
				"ModuleNotFoundError: No module named 'yaml'\n",
			"ModuleNotFoundError: No module named 'yaml'", "app.py",
		},
		"colours and a progress bar": {
			"fetching 10%\rfetching 100%\r\n\x1b]0;title\a\x1b[1;31merror\x1b[0m: the spool is locked\r\n",
			"error: the spool is locked", "fetching",
		},
		"the middle of a long log": {
			progress(300) + "fatal: cannot read the key ring: Permission denied\n" + progress(300),
			"fatal: cannot read the key ring: Permission denied", "Compiling",
		},
	} {
		named := output.Read(c.text).Errors()
		if !slices.Contains(named, c.want) || strings.Contains(strings.Join(named, "\n"), c.not) {
			t.Errorf("%s: named %q", name, named)
		}
	}
}

func TestAnOutputOfProgressNamesNoFailure(t *testing.T) {
	if named := output.Read(progress(40) + "Finished in 3s\n").Errors(); len(named) > 0 {
		t.Errorf("named %q", named)
	}
}

func TestADigestKeepsAFailureInTheMiddle(t *testing.T) {
	const line = "fatal: cannot read the key ring: Permission denied"
	digest := output.Read("first\n" + progress(9000) + line + "\n" + progress(9000) + "last").Digest().Text
	kept := strings.HasPrefix(digest, "first") && strings.Contains(digest, line) && strings.HasSuffix(digest, "last\n")
	if !kept || len(digest) > 50_000 {
		t.Errorf("the digest has %d bytes, and is whole: %t", len(digest), kept)
	}
}

func FuzzAnyBytesAreAnOutput(f *testing.F) {
	for _, seed := range []string{"", "\x1b[", "a:1\r\x00\xff", "error: x\n\t at y (z.js:1:2)", "#1", "é1 \v\n:9", "\u00a0"} {
		f.Add(seed)
	}
	f.Add(strings.Repeat("error: no luck\nerror: none at all\n", 30))
	f.Fuzz(func(t *testing.T, text string) {
		named := output.Read(text).Errors()
		if len(named) > output.MostErrors || strings.ContainsAny(strings.Join(named, ""), "\x1b\r\n") {
			t.Errorf("named %q", named)
		}
	})
}

// The time a byte should not grow with the size.
func BenchmarkRead(b *testing.B) {
	for _, lines := range []int{100, 10_000, 1_000_000} {
		text := strings.ReplaceAll(progress(lines), "Compiling", "error: cannot build")
		b.Run(fmt.Sprint(lines, " lines"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				output.Read(text).Errors()
			}
		})
	}
}
