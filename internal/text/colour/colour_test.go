package colour_test

import (
	"testing"

	"fieldnotes/internal/text/colour"
)

func TestCodesGoAndTextStays(t *testing.T) {
	for written, want := range map[string]string{
		"\x1b[1;31mred\x1b[m\x1b[K \x1b[38:5:1mdeep\x1b[200~\x1b[1 q":   "red deep",
		`\033[31ma\e[0m ^[[1mb#033[0m \u001b[2Kc [32md[0m`:              "a b c d",
		"\x1b]0;title\a\x1b]8;;https://x.example\x1b\\link\x1b(B\x1b= ": "link ",
		"[30m] [35ms] a[1] list[i] [":                                   "[30m] [35ms] a[1] list[i] [",
		"cut \x1b":                                                      "cut ",
	} {
		if got := colour.StripAll(written); got != want {
			t.Errorf("%q gives %q, want %q", written, got, want)
		}
	}
}
