package secret

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
)

type privatePatterns struct{ home, email, mac, ipv4, ipv6 *regexp.Regexp }

var private = sync.OnceValue(func() privatePatterns {
	return privatePatterns{
		home:  regexp.MustCompile(`(?i:[a-z]:[\\/]+Users[\\/]+[^\\/\s"':]+)|/(?:home|Users)/[^/\s"':\\]+|\B/root\b`),
		email: regexp.MustCompile(`[\pL\d._%+-]+@[\pL\d-]+(?:\.[\pL\d-]+)*\.\pL{2,}`),
		mac:   regexp.MustCompile(`\b(?:[[:xdigit:]]{2}[:-]){5}[[:xdigit:]]{2}\b`),
		ipv4:  regexp.MustCompile(`(?:\bv)?\d{1,3}(?:\.\d{1,3}){3}`),
		ipv6:  regexp.MustCompile(`\w*:[\w:]*:\w*`),
	}
})

// Redact masks secrets, home folders, and e-mail, network and hardware addresses. home is the
// user's own home folder, which may lie anywhere. Loopback addresses stay: they identify nobody.
// It also returns what it took out, so that the caller can look for other spellings of it.
func (k Known) Redact(text, home string) (redacted string, removed []string) {
	for _, f := range k.Find(text) {
		removed = append(removed, text[f.start:f.end])
	}
	text = k.Mask(text)
	mask := func(pattern *regexp.Regexp, with string, isPrivate func(string) bool) {
		text = pattern.ReplaceAllStringFunc(text, func(match string) string {
			if isPrivate != nil && !isPrivate(match) {
				return match
			}
			removed = append(removed, match)
			return with
		})
	}
	if without := WithoutHome(text, home); without != text {
		text, removed = without, append(removed, home)
	}
	p := private()
	mask(p.home, "~", nil)
	mask(p.email, "[email]", isNoUnit)
	mask(p.ipv4, "[address]", isRemoteAddress)
	text = p.ipv6.ReplaceAllStringFunc(text, func(match string) string {
		address := match
		if !isRemoteAddress(address) {
			address = strings.TrimSuffix(match, ":") // "from 2001:db8::1: refused"
		}
		if !isRemoteAddress(address) || !strings.ContainsAny(address, "0123456789") {
			return match
		}
		removed = append(removed, address)
		return "[address]" + match[len(address):]
	})
	mask(p.mac, "[address]", nil)
	return text, removed
}

// WithoutHome writes ~ for the user's own home folder.
func WithoutHome(text, home string) string {
	if len(home) <= len(`C:\`) || !strings.Contains(text, home) {
		return text
	}
	return regexp.MustCompile(`\B`+regexp.QuoteMeta(strings.ToValidUTF8(home, "\uFFFD"))+`\b`).ReplaceAllString(text, "~")
}

// isNoUnit keeps the name of a systemd unit, such as getty@tty1.service.
func isNoUnit(address string) bool {
	_, domain, _ := strings.Cut(address, "@")
	_, suffix, _ := strings.Cut(domain, ".")
	return !slices.Contains([]string{"service", "socket", "timer"}, suffix)
}

func isRemoteAddress(text string) bool {
	address, err := netip.ParseAddr(text)
	return err == nil && !address.IsLoopback() && !address.IsUnspecified()
}
