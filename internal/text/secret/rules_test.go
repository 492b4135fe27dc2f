package secret

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const random, capitals = "k9Xq2LmZ" + "7pRt4VwB", "K9XQ2LMZ" + "7PRT4VWB"

var filled = strings.NewReplacer("§", random, "¶", capitals).Replace

func TestEachRuleFindsItsExampleAndSparesItsCounterExample(t *testing.T) {
	for _, r := range slices.Concat(frozenRules(), laterRules()) {
		example, counter := filled(r.example), filled(r.counter)
		got := replace(example, merge(example, apply([]rule{r}, newSubject(example, allLookalikes))))
		if got == example || strings.Contains(strings.ToUpper(got), "7PRT") {
			t.Errorf("%s: %q became %q", r.what, example, got)
		}
		if got := Mask(counter); counter == "" || got != counter {
			t.Errorf("%s: %q became %q", r.what, counter, got)
		}
	}
}

func TestEachLookalikeIsNeededAndSparesNoMore(t *testing.T) {
	for i, l := range allLookalikes {
		others := slices.Delete(slices.Clone(allLookalikes), i, i+1)
		if namedValues(newSubject(l.example, others)) == nil || Mask(l.example) != l.example {
			t.Errorf("%q is not spared by its row alone: %q", l.example, Mask(l.example))
		}
		if counter := filled(l.counter); namedValues(newSubject(counter, allLookalikes)) == nil {
			t.Errorf("%q is spared", counter)
		}
	}
}

func TestFormsWithNoTellingName(t *testing.T) {
	for _, form := range []string{
		"STRIPE_THING=§", "Incorrect API key provided: §.", "vault login -no-print §", "gh secret set FOO -b '§' --env prod",
		"try mysql -p§ or else mysql -p§", "curl -u bob:§ -U proxy:§ depot", "on “curl -u bob:§ depot”",
		"htpasswd -nbB bob § > users", "htpasswd -bc users bob § && ls",
		"kubectl create secret generic s \\\n  --from-literal=a=§ \\\n  --from-literal='b=§' -n shop",
		"kind: Secret\nmetadata:\n  name: mailer\nstringData:\n  a: \"§\"\n  b: |\n    §\ntype: Opaque",
		"items:\n- data:\n    a: b1\n  kind: ConfigMap\n- data:\n    a: §\n  kind: Secret\n- data:\n    a: b2",
		"data:\n  a: b1\nkind: ConfigMap\n---\nkind: Secret\ndata:\n  a: §\n---\ndata:\n  a: b2",
		"+kind: Secret\n+data:\n+  a: §", `{"data":{"a":"§","b":"§"},"kind":"Secret","metadata":{"name":"mailer"}}`,
		"{\n  \"data\": {\n    \"a\": \"§\"\n  },\n  \"kind\": \"Secret\"\n}",
		"data:\n  a: §\nkind: Secret\nmetadata:\n  annotations:\n    last: |\n      {\"data\":{\"a\":\"§\"},\"kind\":\"Secret\"}",
	} {
		if got, want := Mask(filled(form)), strings.ReplaceAll(form, "§", Masked); got != want {
			t.Errorf("%q became %q", form, got)
		}
	}
}

func TestWhatPeopleSearchForStays(t *testing.T) {
	for text := range strings.Lines(filled(`"@types/jsonwebtoken": "~9.0.2", "registry-auth-token": ">=5 <6", "csrf-token": "latest"
jsonwebtoken = "9.3.0-beta.1"
libsecret: 0.20.5-3
Could not find io.jsonwebtoken:jjwt-impl:jar:0.11.5 or com.acme.secret:client.
pulling quay.io/acme/external-secret:v0.9.1 and acme/refresh-token:latest
commit 3f0c1b527a414d0e9c552b8e6f1a9d303f0c1b52 in /nix/store/b6gvzjyb2pg0kjfwrjmg1vfhh54ad73z-git-2.44
golang.org/x/sys v0.1.0 h1:§§/abc=
"integrity": "sha512-§§+§==", fingerprint is SHA256:§§
request id: §§, req_§§, "traceId":"§§"
open /tmp/§§/out and build/§§.js, see https://example.com/d/§§/edit
undefined reference to _ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_createERmm
TestHTTP2ServerGetsV3KeyFromS3 TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 x86_64-pc-linux-gnu-GCC12-O2
unit pandoc-2.6-§§ of ShopKitTests-44BB840C-3CF1-4D18-9CEC-E6585025ED18
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI§§ bob
`)) {
		if got := Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestABlockLargerThanAKeyIsData(t *testing.T) {
	line := filled("§§§§\n")
	if key, picture := strings.Repeat(line, 50), strings.Repeat(line, 60); Find(key) == nil || Find(picture) != nil {
		t.Errorf("found %v and %v", Find(key), Find(picture))
	}
}

func TestAWrappedTokenIsMaskedOnBothLines(t *testing.T) {
	const lead = "error: the server has refused the login with "
	token := filled("ghp_§§a1B2")
	for at := len("ghp_") + 1; at < len(token)-1; at++ {
		for _, end := range []string{"\n", "\r\n"} {
			if got := Mask(lead + token[:at] + end + token[at:] + " today"); got != lead+Masked+" today" {
				t.Errorf("broken at %d: %q", at, got)
			}
		}
	}
	for _, next := range []string{"make: failed", "OK", "S3_BUCKET=shop", "2026-01-02 done"} {
		if got := Mask(lead + token + "\n" + next); got != lead+Masked+"\n"+next {
			t.Errorf("before %q: %q", next, got)
		}
	}
}

func TestMostRandomTokensAreMasked(t *testing.T) {
	const alphabet, trials = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", 2000
	chance := rand.New(rand.NewPCG(1, 2))
	for size, floor := range map[int]float64{24: 0.9, 32: 0.95, 40: 0.97} {
		masked := 0
		for range trials {
			token := make([]byte, size)
			for i := range token {
				token[i] = alphabet[chance.IntN(len(alphabet))]
			}
			if Mask("refused "+string(token)) == "refused "+Masked {
				masked++
			}
		}
		share := float64(masked) / trials
		t.Logf("%d characters: %.3f", size, share)
		if share < floor {
			t.Errorf("of tokens of %d characters, %.3f are masked", size, share)
		}
	}
}

func TestKnownValuesAreMaskedWhereverTheyStand(t *testing.T) {
	known := Known{}.WithEnvironment([]string{
		"MY_API_TOKEN=plum42orchard", "DATABASE_URL=postgres://app:p%40ss-w0rd@db/shop", "POSTGRES_PASSWORD=postgres",
		"PWD=/srv/shop2026", "TERM_SESSION_ID=" + random, "BUILD=" + capitals, "KEY_FILE_SECRET=/run/secrets/db1",
	}).WithDotenv(".env", "export SMTP_PASS='two words' # mail\r\nTHING = 3f0c1b527a414d0e9c55\nNODE_ENV=development\n"+
		"HOST=db1.eu-west-1.internal\nPIN_PASS=hunter2 # old\n")
	for text, want := range map[string]string{
		"no plum42orchard, p@ss-w0rd, two words or two+words": "no §, §, § or §",
		"no 3f0c1b527a414d0e9c55 or hunter2, but hunter22":    "no § or §, but hunter22",
		"plum42o\r\nrchard \x1b[1mplum\x1b[0m42orchard":       "§ \x1b[1m§",
		"cut plum42or… and …42orchard, but plum42":            "cut §… and …§, but plum42",
	} {
		if got := known.Mask(text); got != strings.ReplaceAll(want, "§", Masked) {
			t.Errorf("%q became %q", text, got)
		}
	}
	harmless := "postgres in /srv/shop2026 /run/secrets/db1 development db1.eu-west-1.internal " + random + " " + capitals
	if got := known.Mask(harmless); got != harmless {
		t.Errorf("%q became %q", harmless, got)
	}
	if err := known.Refuse("the body", "a\ntwo words"); err == nil || !strings.Contains(err.Error(), "SMTP_PASS in .env") {
		t.Errorf("the refusal is %v", err)
	}
}

func TestOnlyProseIsRefusedForRandomText(t *testing.T) {
	text := filled(`const table = "§§"`)
	if (Known{}).Refuse("it", text) == nil || (Known{}).RefuseCode("it", text) != nil || Find(text)[0].IsCertain() {
		t.Errorf("found %v", Find(text))
	}
}

func TestJSONKeepsItsShape(t *testing.T) {
	form := `{"a":[{"password":"§","n":1}],"b":"x\nDB_PASS=§\n\"y\"","api_key":["§"]}`
	got, err := Known{}.MaskJSON([]byte(strings.ReplaceAll(form, "§", "swordfish")))
	if err != nil || string(got) != strings.ReplaceAll(form, "§", Masked) {
		t.Errorf("got %s, %v", got, err)
	}
}
