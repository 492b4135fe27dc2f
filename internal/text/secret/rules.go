package secret

import (
	"slices"
	"strings"
	"sync"
)

// The words for what several rules find.
const (
	accessToken     = "an access token"
	inHeader        = "an authorization header"
	inURL           = "a password in a URL"
	onCommandLine   = "a password on a command line"
	passwordOrToken = "a password or token"
)

// frozenRules are those with which the stored fingerprints were made, so they must keep finding the same.
// New knowledge goes into laterRules.
var frozenRules = sync.OnceValue(func() []rule {
	return []rule{
		scan(privateKey, wholeKeys).graded(certain).
			like("-----BEGIN ¶ PRIVATE KEY-----\n§§", "-----BEGIN PUBLIC KEY-----\n§§\n-----END PUBLIC KEY-----"),
		scan(privateKey, partialKeys).graded(certain).
			like("§§\n-----END ¶ PRIVATE KEY-----", "expected a PRIVATE KEY"),

		token("an AWS access key", "akia asia", `(?:AKIA|ASIA)[0-9A-Z]{16}\b`).like("AKIA¶", "ASIA_PACIFIC"),
		token("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `(?:gh[pousr]|github_pat)_\w{20,}`).
			like("ghp_§§", "ghp_import"),
		token("a GitLab token", "glpat- glrt- gldt- glptt- glcbt-", `gl(?:pat|rt|dt|ptt|cbt)-[\w.-]{19,}\w`).
			like("glpat-§§", "starts with glpat-"),
		token("a model provider's API key", "sk-",
			`sk-(?:[a-z]+-[\w-]{32,}|(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|[A-Za-z0-9]{20}[\w-]*)`).
			like("sk-proj-§", "disk-usage-report-for-the-whole-month-of-december-2026"),
		token("a Stripe key", "k_live_ k_test_ whsec_", `(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9+/=]{16,}`).
			like("sk_live_§", "task_test_runner"),
		token("a Slack token", "xox xapp- hooks.slack",
			`(?:xox[a-z]|xapp)-[\w.-]{9,}\w|hooks\.slack\.com/services/[A-Za-z0-9/]{20,}`).like("xoxb-§", "xapp-utils"),
		token("a Google API key", "ya29. gocspx- aiza", `(?:ya29\.|GOCSPX-|AIza)[\w.-]{20,}[\w-]`).
			like("AIza§§", "starts with AIza"),
		token(accessToken, "sg.", `SG\.[\w-]{16,}\.[\w-]{16,}`).like("SG.§.§", "MSG.txt"),
		token(accessToken, "hvs. hvb.", `hv[sb]\.[\w-]{24,}`).like("hvs.§§", "hvs.c"),
		token(accessToken, "_v1_ dckr_ shpat_ shpss_", `(?:do[opr]_v1|dckr_[po]at|shpat|shpss)_[\w-]{20,}`).
			like("dckr_pat_§§", "api_v1_list_all_the_open_orders"),
		token(accessToken, "npm_ hf_ glsa_ lin_api_ sbp_ gsk_ xai- pypi-",
			`(?:npm|hf|glsa|lin_api|sbp)_[A-Za-z0-9]{30}\w*|(?:gsk_|xai-)[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}`).
			like("npm_§§", "npm_config_cache_folder_of_this_project"),
		token(accessToken, "tskey- age-secret- atatt", `(?:tskey-|AGE-SECRET-KEY-|ATATT)[\w=-]{20,}`).
			like("tskey-§§", "tskey-auth"),
		token("a JSON web token", "eyj", `eyJ[\w-]{8,}(?:\.[\w-]*){1,3}\.[\w-]{8,}`).like("eyJ§.§.§", "keyJar.get.all"),
		token("a key in Base64", "ls0tls1crudjti", `LS0tLS1CRUdJTi[A-Za-z0-9+/=]{40,}`).
			like("LS0tLS1CRUdJTi§§§", "starts with LS0tLS1CRUdJTi"),
		pattern("a Telegram bot token", ":aa", `\d{8,10}:AA[\w-]{30,}`, nil).graded(certain).
			like("123456789:AA§§", "20260101:AAAA"),
		pattern("a password's hash", "$2a$ $2b$ $2y$ $5$ $6$ $y$ $argon2 $apr1$",
			`\$(?:2[aby]|[56y]|argon2i?d?|apr1)\$[\w./$=,+]{20,}`, nil).like("$6$§§", "awk '{print $5$6}'"),
		pattern(accessToken, "/api/webhooks/", `discord(?:app)?\.com/api/webhooks/\d+/([\w-]{20,})`, nil).
			like("discord.com/api/webhooks/1/§§", "discord.com/api/webhooks/1/TOKEN"),

		// People do not escape the @, / or # of a password, so it runs to the last @ before the host.
		pattern(inURL, "@", `://[^\s:/"'\[]*:([^\s"@]*(?:@[^\s"/@]*)*)@`, isURLPassword).graded(certain).
			like("postgres://app:§@db/x", "http://localhost:4873/@scope/pkg"),
		pattern(inURL, "@", `://([\w-]{16,})(?::x-oauth-basic|:)?@`, looksRandom).
			like("https://§@example.com", "ssh://continuous-delivery@example.com"),
		pattern(inURL, "@tcp( @unix(", `\w:([^\s"]+)@(?:tcp|unix)\(`, isGiven).
			like("app:§@tcp(db:3306)/shop", "app:$PASS@tcp(db:3306)/shop"),
		argument(inHeader, "bearer", `(?i)\bbearer +`, isBearerToken).like("Bearer §", "Bearer authentication-required"),
		argument(passwordOrToken, "identified", `(?i)\bidentified (?:with \w+ )?by +`, looksRandom).
			like(`IDENTIFIED BY "§"`, "identified by name"),
		pattern(passwordOrToken, "identified", `(?i)\bidentified (?:with \w+ )?by +'((?:[^'\n]|'')+)'`, isGiven).
			like("IDENTIFIED BY 'a §'", "IDENTIFIED BY 'password'"),
		pattern(onCommandLine, "--password-stdin chpasswd sudo",
			`\becho +(?:-n +)?("[^"\n]+"|'[^'\n]+'|[^\s|]+) *\| *`+
				`(?:sudo +-S|(?:sudo +)?chpasswd|[^|\n]*--password-stdin)`, isGivenInQuotes).
			like("echo § | sudo -S ls", "echo 1 | sudo tee /proc/sys/vm/drop_caches"),

		option("curl", `-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =]+`, ":").like("curl -u bob:§", "curl -u bob example.com"),
		option("curl", `-b +`, "=").like("curl -b sid=§", "curl -b cookies.txt"),
		option("http https xh", `-a +`, ":").like("http -a bob:§", "http -a bob example.com"),
		option("mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump 7z 7za", `-p`, "").
			like("mysql -p§", "gcc -I/usr/include/mysql -pthread"),
		option("login mongo mongosh mongodump mongorestore", `-p +`, "").
			like("docker login -p §", "docker run --name mongo -p 27017:27017"),
		option("redis-cli valkey-cli", `-a +`, "").like("redis-cli -a §", "redis-cli ping; ls -a logs"),
		option("sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub", `-P +`, "").
			like("unzip -P § a.zip", "unzip -p a.zip"),
		option("ldapsearch ldapadd ldapmodify ldapwhoami", `-w +`, "").like("ldapsearch -w §", "ldapsearch -W uid=bob"),
		option("smbclient", `-U *`, "%").like("smbclient -U bob%§", "smbclient -U bob"),
		option("openssl", `-(?:pass\w*|k) +(?:pass:)?`, "").like("openssl rsa -passin pass:§", "openssl rsa -passin stdin"),
		argument(onCommandLine, "sshpass", `\bsshpass +-p *`, isGiven).like("sshpass -p §", "sshpass -e ssh -p 2222 host"),

		scan(passwordOrToken, namedValues).like("DB_PASS=§", "password: authentication failed"),
	}
})

var laterRules = sync.OnceValue(func() []rule {
	return []rule{
		pattern(passwordOrToken, "pass secret",
			`(?:^|: )[+-]?(?:export )?[A-Z_]*(?:PASS(?:WORD|WD|PHRASE)?|SECRET)=([^\s"']\S*(?: [\pL\d]+){2,})\r?$`,
			isPassphrase).like("error: DB_PASSWORD=correct horse §", "DB_PASSWORD=$DB_PASSWORD make test all"),
		pattern(onCommandLine, "vault bao", `\b(?:vault|bao) (?:login|operator unseal)(?: -\S+)* ([\w.+/]+=*)(?:\s|$)`,
			looksRandom).like("vault login §", "vault login -method=oidc role=dev1"),
		argument(onCommandLine, "secret set", `\b(?:gh|glab) secret set [^\n|;&]*?(?:-b|--body)[ =]+`, isGiven).
			like("gh secret set FOO --body §", "gh issue create --body broken"),
		pattern(onCommandLine, "htpasswd", `\bhtpasswd +(?:-\w+ +)*-\w*b\w* +(?:-\w+ +)*(?:[^\s|>;&"']+ +){1,2}`+
			`("[^"\n]+"|'[^'\n]+'|[^\s|>;&`+"`"+`]+)`,
			isGivenInQuotes).like("htpasswd -b users bob §", "htpasswd -c users bob"),
		scan(onCommandLine, secretLiterals).
			like("kubectl create secret generic s --from-literal=db=§", "kubectl create configmap c --from-literal=db=shop2"),
		scan("a Kubernetes Secret's data", secretManifests).graded(certain).
			like("data:\n  smtp: §\nkind: Secret", "data:\n  smtp: mail.example.com\nkind: ConfigMap"),
		scan("a random token", randomTokens).graded(guessed).like("refused §§", "integrity sha512-§§"),
	}
})

// notPassword matches the next flag, Docker's ports, and where openssl is to find a password.
var notPassword = lazyPattern(`^(?:-|\d+:\d+$|(?:env|file|fd):|stdin$)`)

func isOptionsPassword(value string) bool { return isGiven(value) && !notPassword().MatchString(value) }

// portAndPath matches what stands before the @ of https://host:8443/@scope.
var portAndPath = lazyPattern(`^\d{0,5}[/\\]`)

func isURLPassword(value string) bool { return isGiven(value) && !portAndPath().MatchString(value) }

func isBearerToken(value string) bool { return len(value) >= 8 && looksRandom(value) }

func isGivenInQuotes(value string) bool { return isGiven(strings.Trim(value, `"'`)) }

// runners are the programs that most often follow a variable on a command line.
var runners = strings.Fields(`make npm npx pnpm yarn bun node deno go cargo python python3 pytest uv poetry bundle rails
	rake php composer mix mvn gradle dotnet java docker podman kubectl helm terraform psql mysql git sudo env just task`)

// isPassphrase tells a value of several words from a value and the command that it is set for.
func isPassphrase(value string) bool {
	words := strings.Fields(value)
	return isGiven(words[0]) && !slices.Contains(runners, words[1]) && !isRemark(words[1])
}
