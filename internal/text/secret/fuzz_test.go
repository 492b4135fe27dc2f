package secret

import (
	"strings"
	"testing"
)

func FuzzRedactLeavesNoToken(f *testing.F) {
	f.Add("password=", "from 2001:db8::1: a@example.com", "/srv/me")
	f.Add("-----BEGIN PRIVATE KEY-----\n", "https://u:abc@host/", `C:\Users\me`)
	f.Fuzz(func(t *testing.T, before, after, home string) {
		const tail = "a1B2c3D4e5F6g7H8i9J0k1L2"
		text := before + " ghp_" + tail + " " + after
		if redacted, _ := (Known{}).Redact(text, home); strings.Contains(redacted, tail) && strings.Count(text, tail) == 1 {
			t.Errorf("%q became %q", text, redacted)
		}
	})
}

func FuzzMaskLeavesNoPassword(f *testing.F) {
	f.Add("Cookie: [", `password: "a\`)
	f.Add("\x1b[1mcurl -u ", "Authorization: \"Token \"\npassword: |")
	f.Fuzz(func(t *testing.T, before, after string) {
		const password = "k9Xq2LmZ"
		text := before + "\n\nrun DB_PASS=" + password + " " + after
		if masked := Mask(text); strings.Contains(masked, password) && strings.Count(text, password) == 1 {
			t.Errorf("%q became %q", text, masked)
		}
		Shorten(text, len(before)+1)
	})
}
