package secret

import (
	"strings"
	"testing"
)

// In these texts § stands for a secret, and everything else must stay.
var (
	anyPasswordIn = []string{
		"DB_PASS=§", "export DB_PASSWORD=§", "PGPASSWORD=§ psql -h db", "MYSQL_PWD=§", "+SMTP_PASS=§",
		"-API_TOKEN=§",
		"docker run -e POSTGRES_PASSWORD=§ postgres", "SECRET_KEY_BASE=§", "java -Ddb.password=§ -jar a.jar",
		"docker login -u bob --password § registry", "tool --api-key=§ run", "keytool -storepass § -list",
		"docker login -u bob -p § registry", "mysql -u root -p§ shop", "/usr/bin/mysqldump -p§ shop",
		"sshpass -p § ssh -p 22 host", "curl -u bob:§ https://example.com",
		"curl -s \\\n  -H 'Accept: */*' \\\n  --user bob:§ \\\n  example.com", "curl -fsSu bob:§ example.com",
		"redis-cli -h db -a § ping", "openssl rsa -passin pass:§ -in a", "smbclient -U bob%§ //h/s",
		"echo § | docker login --password-stdin", "> Authorization: Token §",
		"curl -H 'Authorization: Basic §' example.com", "map[Authorization:[Bearer §]]", "Cookie: §", "X-Api-Key: §",
		"postgres://app:§@db/x", "redis://:§@cache:6379", "app:§@tcp(db:3306)/shop", "  password: §",
		"+  db_password: § # rotated", "app.ini:12:password = §", "<password>§</password>",
		"- name: DB_PASSWORD\n  value: §\n- name: HOST", "password: |\n  §\nuser: bob", "Server=db;Pwd=§;Timeout=3",
		"\x1b[34mDB_\x1b[1mPASS\x1b[0m=\x1b[32m§\x1b[0m", `["A=1","DB_PASS=§","B=2"]`,
		"//registry.example.com/:_authToken=§", "DB_PASS=§\r\nHOST=db\r\n",
	}
	anyQuotedPasswordIn = []string{
		"export DB_PASSWORD='§'", `declare -x DB_PASS="§"`, `{"user":"bob","password":"§","port":1}`,
		`{'client_secret': '§'}`, `"{\"apiKey\": \"§\"}"`, `password = "§"`, `'password' => '§',`,
		`define('DB_PASSWORD', '§');`, `ENV['API_TOKEN'] = '§'`, `["login", "--password", "§"]`, `mysql -p'§' shop`,
		`curl -u "bob:§" example.com`, `<add key="DbPassword" value="§"/>`, `CREATE USER bob IDENTIFIED BY '§';`,
		`ALTER ROLE bob PASSWORD '§';`, "\x1b[34m\"password\"\x1b[0m: \x1b[32m\"§\"\x1b[0m", "password: §",
		"DB_PASS=§",
	}
	generatedIn = []string{
		"AccountName=a;AccountKey=§;Suffix=b", "https://example.com/a?sig=§&b=1", "GET /a?x=1&access_token=§ HTTP/1.1",
		`"auth": "§"`, "STRIPE_KEY=§", "token: §", "https://§@example.com/a.git", "machine a login bob password §",
		"the password is §", "aws configure set aws_secret_access_key §", "Authorization: §", "client-key-data: §",
		"ENV DB_PASS §",
	}
)

func TestEverydaySecretsAreMaskedWhole(t *testing.T) {
	const generated = "k9Xq2LmZ" + "7pRt4VwB"
	check := func(forms []string, secrets ...string) {
		for _, form := range forms {
			for _, secret := range secrets {
				if form == "Cookie: §" {
					secret = "theme=dark; sid=" + secret
				}
				text, want := strings.Replace(form, "§", secret, 1), strings.Replace(form, "§", "[secret]", 1)
				if got := Mask(text); got != want {
					t.Errorf("%q became %q", text, got)
				} else if again := Mask(got); again != got {
					t.Errorf("%q became %q", got, again)
				}
			}
		}
	}
	check(anyPasswordIn, generated, "hunter2", "swordfish", "Summer.2026.Horse", "p4ss@w0rd!x", generated+".x/y+z==")
	check(anyQuotedPasswordIn, generated, "swordfish", "correct horse battery staple")
	check(generatedIn, generated, generated+"-"+generated)
	check([]string{`{"password": "§"}`}, `a\"b c`, "a,b;c}d", "$ecret1")
	check([]string{`DB_PASS='§' ./run`}, `it'\''s`, "a#b c")
	check([]string{`DB_PASS=§ ./run`}, `two\ words`, "a;b&c,d")
}

func TestTokensAreMaskedWhereverTheyStand(t *testing.T) {
	filler := strings.Repeat("a1B2", 9)
	for _, token := range []string{
		"ghp_" + filler, "glrt-" + filler, "sk_test_" + filler, "whsec_" + filler, "xapp-1-" + filler, "ya29." + filler,
		"SG." + filler + "." + filler, "hvs." + filler, "dckr_pat_" + filler, "npm_" + filler,
		"sk-" + filler + "-" + filler, "eyJ" + filler + "." + filler + "." + filler,
	} {
		for _, form := range []string{"got § back", "\x1b[31m§\x1b[0m", `"a\n§\n"`, "x%3D§"} {
			if got := Mask(strings.Replace(form, "§", token, 1)); got != strings.Replace(form, "§", "[secret]", 1) {
				t.Errorf("%s in %q became %q", token, form, got)
			}
		}
	}
}

func TestPartOfAKeyIsMasked(t *testing.T) {
	begin, end := "-----BEGIN RSA "+"PRIVATE KEY-----", "-----END RSA "+"PRIVATE KEY-----"
	line := strings.Repeat("a1B2", 16)
	for _, key := range []string{
		begin + "\n" + line + "\na1B2",
		begin + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n" + line + "\nmake: failed",
		"+" + begin + "\n+" + line + "\n+" + line + "\nmake: failed", `{"k": "` + begin + `\n` + line + `\n` + line,
		line + "\n" + line + "\na1B2==\n" + end + "\nmake: failed",
		"12:00 " + begin + "\n12:00 " + line + "\nmake: failed",
	} {
		got := Mask("cat: reading\n" + key)
		if strings.Contains(got, "a1B2") || !strings.HasPrefix(got, "cat: reading\n") ||
			strings.HasSuffix(key, "failed") != strings.HasSuffix(got, "\nmake: failed") {
			t.Errorf("%q became %q", key, got)
		}
	}
}

func TestErrorsSurviveMasking(t *testing.T) {
	for text := range strings.Lines(`FATAL: password authentication failed for user "app"
Access denied for user 'root'@'localhost' (using password: YES)
SyntaxError: Unexpected token: '}'
--- PASS: TestParse2Tokens (0.00s)
# pass 12, pass=3 fail=0
PWD=/home/op/project2
error: --password is required
  --token TOKEN   the token to use
  --password string   Password
    conn = connect(password=password, token=self.token, secret=get_secret())
    password: str = None
    if password == other:
KeyError: 'DB_PASSWORD'
GITHUB_TOKEN=[secure] API_KEY=*** DB_PASS=$DB_PASS SECRET=${{ secrets.A }}
DB_PASSWORD_FILE=/run/secrets/db max_tokens=4096
Error: secret "db-credentials" not found
authorization: failed to fetch anonymous token
proxy_pass http://127.0.0.1:8080;
mysql -u root -p shop && mkdir -p out
gcc -I/usr/include/mysql -pthread a.c
docker run --name mysql -p3306:3306 -u 1000:1000 mysql
GET http://localhost:4873/@scope/pkg
Duplicate entry 'a' for key 'PRIMARY'
auth::token::Parser2 at src/token.rs:12:5
bob@host: Permission denied (publickey,password).
[sudo] password for bob:
`) {
		if got := Mask(text); got != text || (Known{}).Refuse("the body", text) != nil {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestLessCertainSecretsAreRefusedToo(t *testing.T) {
	for _, text := range []string{"DB_PASS=hunter2", "docker login --password k9Xq2", "Cookie: a=b1"} {
		if found := Find(text); (Known{}).Refuse("the body", text) == nil || len(found) != 1 || found[0].IsCertain() {
			t.Errorf("%q: found %v", text, found)
		}
	}
}

func TestNoCutLeavesHalfASecret(t *testing.T) {
	text := "Log in first.\nThen use ghp_" + strings.Repeat("Z7", 18) + " or postgres://app:Z7Z7Z7@db/x now.\nOK"
	for limit := 1; limit <= len(text); limit++ {
		if got := Mask(Shorten(text, limit)); strings.Contains(got, "Z") {
			t.Errorf("at %d: %q", limit, got)
		}
		if got := (Known{}).MaskTail(text[limit:]); strings.Contains(got, "Z") {
			t.Errorf("from %d: %q", limit, got)
		}
	}
}

func TestPrivateFiles(t *testing.T) {
	for want, files := range map[bool]string{
		true: `.env api/.env.local prod.env .ENV.bak .envrc tls/server.key cert.pem ~/.ssh/deploy
			C:\Users\op\.aws\credentials id_ed25519 .netrc .npmrc .docker/config.json /root/.kube/config
			config/secrets.yml prod.tfvars /run/secrets/db service-account.json .pgpass~`,
		false: `env.go environment.yml .venv/bin/python .env/lib/site.py id_rsa.pub keys.txt config.json credentials.go
			docs/secrets.md internal/text/secrets/store.go Makefile`,
	} {
		for file := range strings.FieldsSeq(files) {
			if IsPrivateFile(file) != want {
				t.Errorf("%s: want %t", file, want)
			}
		}
	}
}

// BenchmarkMask has texts that would make a careless scan quadratic, each at two sizes.
func BenchmarkMask(b *testing.B) {
	for name, unit := range map[string]string{

		"log":      "2026-03-03 04:10:22 worker[9042]: failed to read the response header: context deadline exceeded\n",
		"settings": "DB_PASS=hunter2\n", "names": "key=", "words": "token ", "quotes": `key=" `, "tags": "<key>",
		"cookies": "cookie: a ", "commands": "curl mysql -pabcdef ", "addresses": "a://b:c",
		"keys": "-----BEGIN " + "PRIVATE KEY-----\n", "colours": "\x1b[1mkey", "joined": "key curl \\\n",
		"manifests": "kind: Secret\ndata: {a: b}\n", "data": "kind: Secret data: ", "wraps": "a1B2c3D4e5F6g7H8\n",
		"literals": "create secret --from-literal=a=",
		"pipes":    "echo a | sudo ", "blocks": " password: |\n",
	} {
		for size, bytes := range map[string]int{"100kB": 1e5, "1MB": 1e6} {
			b.Run(name+"/"+size, func(b *testing.B) {
				text := strings.Repeat(unit, bytes/len(unit))
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Mask(text)
				}
			})
		}
	}
}
