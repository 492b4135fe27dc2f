package secret

import (
	"strings"
	"testing"
)

func TestSecretsAreFoundAndMasked(t *testing.T) {
	// Put together here, so that scanners do not take this file for a leak.
	filler := strings.Repeat("a1B2", 9)
	for _, secret := range []string{
		"AKIA" + strings.Repeat("A1", 8), "ghp_" + filler, "github_pat_" + filler, "sk-ant-api03-" + filler, "sk-" + filler,
		"xoxb-" + filler, "AIza" + filler[:35], "glpat-" + filler, "123456789:AA" + filler, "eyJ" + filler + ".eyJ" + filler + "." + filler,
		"-----BEGIN RSA " + "PRIVATE KEY-----\n" + filler + "\n-----END RSA PRIVATE KEY-----", "-----BEGIN " + "PRIVATE KEY-----\n" + filler,
		"Authorization: Bearer " + filler, "postgres://app:" + filler + "@db/x", "curl -s -u admin:" + filler, "mysql -u root -p" + filler, `"db_password": "` + filler + `"`,
	} {
		text := "first line\nuse " + secret + " here"
		found, masked := Find(text), Mask(text)
		if len(found) != 1 || found[0].Line != 2 || strings.Contains(masked, "a1B2") || strings.Contains(masked, "A1A1") || !strings.HasSuffix(masked, " here") {
			t.Errorf("%q: found %v, masked as %q", secret, found, masked)
		}
	}
}

func TestOrdinaryTextIsNoSecret(t *testing.T) {
	for _, text := range []string{
		"password: authentication failed", "token: not_found_in_cache", "api_key=${API_KEY_2024}", "postgres://app:password@db/x",
		"disk-usage-report-for-the-whole-month-2026", "commit 3f0c1b527a414d0e9c552b8e6f1a9d30", "https://example.com:8443/a@b", "Bearer authentication-required",
	} {
		if found := Find(text); len(found) > 0 {
			t.Errorf("%q: %v", text, found)
		}
	}
}

func TestRedact(t *testing.T) {
	got, _ := Known{}.Redact(`/srv/op/x C:\Users\op\y /root/z /var/root 10.1.2.3:80 ::1 fe80::1 00:1a:2b:3c:4d:5e 04:10:22 std::vec op@example.org 4.7.12 v4.7.12.1 getty@tty1.service`, "/srv/op")
	if want := `~/x ~\y ~/z /var/root [address]:80 ::1 [address] [address] 04:10:22 std::vec [email] 4.7.12 v4.7.12.1 getty@tty1.service`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
