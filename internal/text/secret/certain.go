package secret

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// certainRules find what fails lint. They must never find more, because a store that once passed
// must still pass. New knowledge goes into maskedRules.
var certainRules = sync.OnceValue(func() []rule {
	return []rule{
		newRule("an AWS access key", "akia asia", `\b(?:AKIA|ASIA)[0-9A-Z]{16}\b`, nil),
		newRule("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
			`\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})`, nil),
		newRule("a GitLab token", "glpat-", `\bglpat-[\w-]{20,}`, nil),
		newRule("a model provider's API key", "sk-",
			`\bsk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|[A-Za-z0-9]{20,})`, nil),
		newRule("a Stripe key", "k_live_", `\b[sr]k_live_[A-Za-z0-9]{16,}`, nil),
		newRule("a Slack token", "xox hooks.slack",
			`\bxox[abeprs]-[A-Za-z0-9-]{10,}|hooks\.slack\.com/services/[A-Za-z0-9/]{20,}`, nil),
		newRule("a Google API key", "aiza", `\bAIza[\w-]{35}`, nil),
		newRule(accessToken, "npm_ hf_ gsk_ xai- pypi-",
			`\b(?:(?:npm_|hf_|gsk_|xai-)[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,})`, nil),
		newRule("a Telegram bot token", ":aa", `\d{8,10}:AA[\w-]{30,}`, nil),
		newRule("a JSON web token", "eyj", `\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`, nil),
		newRule(inHeader, "bearer basic", `(?i)\b(?:bearer|authorization: *basic) +([\w.~+/=-]{16,})`, looksRandom),
		newRule(inURL, "://", `://[^\s:/@]*:([^\s/@]{3,})@`, isNoPlaceholder),
		newRule(onCommandLine, "curl", `\bcurl\b.*? (?:-u|--user) +["']?[^\s:]+:([^\s"']{6,})`, looksRandom),
		newRule(onCommandLine, "mysql mariadb",
			`\b(?:mysql|mariadb)\S* (?:.*? )?-p["']?([^\s"']{6,})`, looksRandom),
		newRule(passwordOrToken, "passw passphrase secret token key",
			`(?i)(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|secret|private)[_-]?key)`+
				`\\?["']? *[:=] *\\?["']?([\w~+/=!@#%^&*-]{12,})`, looksRandom),
	}
})

// looksRandom keeps "token: not_found_in_cache" and "password=changeme" from counting.
func looksRandom(value string) bool {
	return strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter) &&
		isNoPlaceholder(value)
}

func isNoPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	return !strings.ContainsAny(value[:1], "$<{[*%") &&
		!strings.HasPrefix(lower, "xxx") && !strings.HasPrefix(lower, "your") &&
		!slices.Contains([]string{"pass", "password", "passwd", "secret", "token", "redacted", "..."}, lower)
}
