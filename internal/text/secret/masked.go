package secret

import (
	"strings"
	"sync"
)

// wordStart also passes after the \n of a JSON string and the %3D of an address.
const wordStart = `(?:\b|\\[nrt]|%[[:xdigit:]]{2})`

// maskedRules find secrets by their shape, or by the program that they are given to.
var maskedRules = sync.OnceValue(func() []rule {
	return []rule{
		shape("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `(?:gh[pousr]|github_pat)_\w{20,}`),
		shape("glpat- glrt- gldt- glptt- glcbt-", `gl(?:pat|rt|dt|ptt|cbt)-[\w.-]{19,}\w`),
		shape("akia asia", `(?:AKIA|ASIA)[0-9A-Z]{16}\b`),
		shape("sk-", `sk-(?:[a-z]+-[\w-]{32,}|[A-Za-z0-9]{20}[\w-]*)`),
		shape("k_live_ k_test_ whsec_", `(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9+/=]{16,}`),
		shape("xox xapp-", `(?:xox[a-z]|xapp)-[\w.-]{9,}\w`),
		shape("ya29. gocspx- aiza", `(?:ya29\.|GOCSPX-|AIza)[\w.-]{20,}[\w-]`),
		shape("sg.", `SG\.[\w-]{16,}\.[\w-]{16,}`),
		shape("hvs. hvb.", `hv[sb]\.[\w-]{24,}`),
		shape("_v1_ dckr_ shpat_ shpss_", `(?:do[opr]_v1|dckr_[po]at|shpat|shpss)_[\w-]{20,}`),
		shape("npm_ hf_ glsa_ lin_api_ sbp_", `(?:npm|hf|glsa|lin_api|sbp)_[A-Za-z0-9]{30}\w*`),
		shape("tskey- age-secret- atatt", `(?:tskey-|AGE-SECRET-KEY-|ATATT)[\w=-]{20,}`),
		shape("eyj", `eyJ[\w-]{8,}(?:\.[\w-]*){1,3}\.[\w-]{8,}`),
		shape("ls0tls1crudjti", `LS0tLS1CRUdJTi[A-Za-z0-9+/=]{40,}`), // a PEM block in Base64
		newRule("a password's hash", "$2a$ $2b$ $2y$ $5$ $6$ $y$ $argon2 $apr1$",
			`\$(?:2[aby]|[56y]|argon2i?d?|apr1)\$[\w./$=,+]{20,}`, nil),
		newRule(accessToken, "/api/webhooks/", `discord(?:app)?\.com/api/webhooks/\d+/([\w-]{20,})`, nil),

		// People do not escape the @, / or # of a password, so it runs to the last @ before the host.
		newRule(inURL, "@", `://[^\s:/"'\[]*:([^\s"@]*(?:@[^\s"/@]*)*)@`, isURLPassword),
		newRule(inURL, "@", `://([\w-]{16,})(?::x-oauth-basic|:)?@`, looksRandom),
		newRule(inURL, "@tcp( @unix(", `\w:([^\s"]+)@(?:tcp|unix)\(`, isGiven),
		argument("bearer", `(?i)\bbearer +`, "",
			func(value string) bool { return len(value) >= 8 && looksRandom(value) }),
		argument("identified", `(?i)\bidentified (?:with \w+ )?by +`, "", looksRandom),
		newRule(passwordOrToken, "identified", `(?i)\bidentified (?:with \w+ )?by +'((?:[^'\n]|'')+)'`, isGiven),
		newRule(onCommandLine, "--password-stdin chpasswd sudo",
			`\becho +(?:-n +)?("[^"\n]+"|'[^'\n]+'|[^\s|]+) *\| *`+
				`(?:sudo +-S|(?:sudo +)?chpasswd|[^|\n]*--password-stdin)`,
			func(value string) bool { return isGiven(strings.Trim(value, `"'`)) }),

		option("curl", `-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =]+`, ":"),
		option("curl", `-b +`, "="),
		option("http https xh", `-a +`, ":"),
		option("mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump 7z 7za", `-p`, ""),
		option("login mongo mongosh mongodump mongorestore", `-p +`, ""),
		option("redis-cli valkey-cli", `-a +`, ""),
		option("sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub", `-P +`, ""),
		option("ldapsearch ldapadd ldapmodify ldapwhoami", `-w +`, ""),
		option("smbclient", `-U *`, "%"),
		option("openssl", `-(?:pass\w*|k) +(?:pass:)?`, ""),
		argument("sshpass", `\bsshpass +-p *`, "", isGiven),
	}
})

// shape is a token that names its issuer.
func shape(hints, pattern string) rule {
	return newRule(accessToken, hints, wordStart+"("+pattern+")", nil)
}

// argument is the word that follows a pattern.
func argument(hints, pattern, cutAt string, accept func(string) bool) rule {
	r := newRule(onCommandLine, hints, pattern, accept)
	r.argument, r.cutAt = true, cutAt
	return r
}

// option is a short flag that takes a password in these programs, and something else in others.
func option(programs, flag, cutAt string) rule {
	const start, others = "(?:^|[\\s\"'`(;|&]|bin/)", `(?:"[^"\n]*"|'[^'\n]*'|\\\r?\n|\S[&;]\S|[^\n|;&])*?`
	names := strings.Fields(programs)
	pattern := start + "(?:" + strings.Join(names, "|") + `)(?:\.exe)?(?: ` + others + `)?\s(?:` + flag + ")"
	r := argument("", pattern, cutAt, isOptionsPassword)
	for _, name := range names {
		r.hints = append(r.hints, name+" ", name+".exe ")
	}
	return r
}

// notPassword matches the next flag, Docker's ports, and where openssl is to find a password.
var notPassword = lazyPattern(`^(?:-|\d+:\d+$|(?:env|file|fd):|stdin$)`)

func isOptionsPassword(value string) bool { return isGiven(value) && !notPassword().MatchString(value) }

// portAndPath matches what stands before the @ of https://host:8443/@scope.
var portAndPath = lazyPattern(`^\d{0,5}[/\\]`)

func isURLPassword(value string) bool { return isGiven(value) && !portAndPath().MatchString(value) }
