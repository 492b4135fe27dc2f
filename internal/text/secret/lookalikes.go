package secret

import (
	"slices"
	"strings"
)

// statement is a name that may be a secret's, with what stands around it.
type statement struct {
	before, name, link, after string
	// sign is the link's = or :, if it has one.
	sign   string
	isFlag bool
}

// lookalike is a form in which a secret's name stands before something that is no secret.
type lookalike struct {
	// The tests check that example is left alone, and that counter is still masked. § stands for random text.
	example, counter string
	matches          func(statement) bool
}

// frozenLookalikes go with frozenRules. Stored fingerprints rest on them too, so they must not change.
var frozenLookalikes = []lookalike{
	{"if password==other2026", "password=§", func(s statement) bool {
		return s.sign != "" && s.after[0] == s.sign[len(s.sign)-1]
	}},
	{"--- PASS: TestParse2Tokens", "DB_PASS: §", func(s statement) bool {
		return s.link == ": " && (s.name == "PASS" || s.name == "XPASS")
	}},
	{"libsecret1:amd64v2", "secret1: §", func(s statement) bool {
		return s.link == ":" && (strings.HasSuffix(s.name, "pass") || isDigit(s.name[len(s.name)-1]))
	}},
	{"the second pass removed2 nodes", "requirepass §", func(s statement) bool {
		return s.sign == "" && !s.isFlag && strings.HasSuffix(s.name, "pass") && s.name != "requirepass"
	}},
}

var (
	versionRange = lazyPattern(`^\\?["']?(?:(?:[\^~]|[<>]=?|~>) ?v?\d+(?:\.[\dx*]+)*|v?\d+\.\d+(?:\.[\dx*]+)*|` +
		`latest|workspace:[\d.*^~]+|catalog:\w*)(?:[-+][a-z\d.+~-]{1,24})?(?:$|[\s"'\\,;)(]|\.(?:\s|$))`)
	artifact = lazyPattern(`^[a-z][\w.-]*(?:(?::[a-z-]+)?:v?\d+\.\d|:?(?:$|[\s"',)]))`)
	group    = lazyPattern(`^(?:io|com|org|net|dev)\.`)
	imageTag = lazyPattern(`^(?:latest|stable|main|edge|nightly|sha-[[:xdigit:]]{7,40}|v?\d{1,4}(?:-[a-z\d.]+)?)\b`)
)

var allLookalikes = slices.Concat(frozenLookalikes, []lookalike{
	{`"jsonwebtoken": "^9.0.2"`, `"password": "9.0.2"`, func(s statement) bool {
		isSetting := s.name == strings.ToUpper(s.name) || strings.HasPrefix(strings.ToLower(s.name), "pass")
		return !isSetting && versionRange().MatchString(s.after)
	}},
	{"io.jsonwebtoken:jjwt-impl:0.11.5", "db.password:§", func(s statement) bool {
		return s.link == ":" && group().MatchString(s.name) && artifact().MatchString(s.after)
	}},
	{"ghcr.io/acme/vault-secret:sha-3f0c1b5", "run/db-secret:§", func(s statement) bool {
		return s.link == ":" && strings.HasSuffix(s.before, "/") && imageTag().MatchString(s.after)
	}},
})
